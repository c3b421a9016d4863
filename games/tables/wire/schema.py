"""Types each registered game's options, moves, views and events in the OpenAPI document."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import msgspec

from games.engine import registry
from games.tables.decide import events
from games.tables.wire import messages
from games.web.schema import describe, reference

Schemas = dict[str, dict[str, Any]]


def add_games(result: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
    schemas: Schemas = result["components"]["schemas"]
    for name in ("ServerMessage", "ClientMessage"):
        kinds = getattr(messages, name).__args__
        schemas.update(describe(kinds))
        schemas[name] = {"oneOf": [reference(kind.__name__) for kind in kinds]}

    choices: defaultdict[str, list[str]] = defaultdict(list)
    schemas.update(describe(events.ALL, prefix="Table"))
    choices["Event"] += _names("Table", events.ALL)
    for game in registry.all_games():
        prefix = "".join(word.title() for word in re.split(r"\W|_", game.slug))
        kinds_by_choice: dict[str, tuple[type, ...]] = {
            "Options": (game.options_type,),
            "View": (game.view_type,),
            "Move": game.move_types,
            "Event": game.event_types,
        }
        every_kind = [kind for kinds in kinds_by_choice.values() for kind in kinds]
        schemas.update(describe([*every_kind, game.private_type], prefix=prefix))
        for choice, kinds in kinds_by_choice.items():
            choices[choice] += _names(prefix, kinds)
        # Answers spell every option out, which is how a generated client tells whose they are.
        options, chosen = schemas[prefix + game.options_type.__name__], f"{prefix}ChosenOptions"
        schemas[chosen] = {**options, "title": chosen, "required": list(options["properties"])}
        choices["ChosenOptions"].append(chosen)
        private = schemas.pop(prefix + game.private_type.__name__)
        schemas["You"]["properties"].update(private["properties"])

    for name in choices["Event"]:
        schemas[name]["properties"]["version"] = {"type": "integer"}
        schemas[name]["required"] = [*schemas[name]["required"], "version"]
    schemas["NoView"] = {
        "description": "The view of a table that waits or has closed.",
        "type": "object",
        "maxProperties": 0,
    }
    choices["View"].append("NoView")
    choices["ChosenOptions"].sort(key=lambda name: -len(schemas[name]["required"]))
    for choice, names in choices.items():
        # Not oneOf: two games may each have a move or an event of the same shape.
        schemas[choice] = {"anyOf": [reference(name) for name in names]}
    result["components"]["schemas"] = msgspec.to_builtins(dict(sorted(schemas.items())))
    return result


def _names(prefix: str, kinds: Iterable[type]) -> list[str]:
    return [prefix + kind.__name__ for kind in kinds]
