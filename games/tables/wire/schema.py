"""Types each registered game's options, moves, views and events in the OpenAPI document.

The structs refer to the components in `PARTS`, which stand for "this game's". An answer that holds
one, and has a field `game`, becomes a union of one copy for each game.
"""

import copy
import json
import re
from collections.abc import Iterable
from typing import Any

import msgspec

from games.engine import registry
from games.engine.game import AnyGame
from games.tables.decide import events
from games.tables.wire import messages, unions
from games.tables.wire.unions import Schema, Schemas
from games.web.schema import REFERENCE, describe, reference

PARTS = ("ChosenOptions", "View", "Move", "Event")


def add_games(result: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
    schemas: Schemas = result["components"]["schemas"]
    for name in ("ServerMessage", "ClientMessage"):
        kinds = getattr(messages, name).__args__
        schemas.update(describe(kinds))
        schemas[name] = unions.by_type([kind.__name__ for kind in kinds], schemas, shared=name)
    schemas.update(describe(events.ALL, prefix="Table"))
    table_events = [f"Table{kind.__name__}" for kind in events.ALL]
    _make_events(schemas, table_events)

    answers, inner = _holders_of_parts(schemas)
    for name in answers:
        _name_enums(schemas, name)
    games = [GameSchemas(game, schemas, table_events, inner) for game in registry.all_games()]
    copies = {name: {each.game.slug: each.copy_of(name) for each in games} for name in answers}
    schemas.update({name: unions.one_of("game", copies[name]) for name in answers})

    # For requests, which need not name their game.
    moves = [name for each in games for name in each.moves]
    schemas["Move"] = unions.by_type(moves, schemas, shared="SharedMove")
    schemas["Options"] = {
        **unions.merged([schemas[each.options] for each in games]),
        "description": "The options of all games. Send only those of the game in question.",
    }
    # What is left of these are the originals of the copies.
    while unused := (inner & schemas.keys()) - unions.references(result) - _messages(schemas):
        for name in unused:
            del schemas[name]

    result["components"]["schemas"] = msgspec.to_builtins(dict(sorted(schemas.items())))
    unions.mend(result)
    return result


class GameSchemas:
    """Adds one game's components, and makes its copies of those that all games have."""

    def __init__(
        self, game: AnyGame, schemas: Schemas, table_events: list[str], inner: set[str]
    ) -> None:
        self.game, self.schemas, self.inner = game, schemas, inner
        kinds: list[type] = [game.options_type, game.view_type, game.private_type]
        kinds += [*game.move_types, *game.event_types]
        self.prefix = "".join(word.title() for word in re.split(r"\W|_", game.slug))
        while (own := describe(kinds, prefix=self.prefix)).keys() & schemas.keys():
            self.prefix += "Game"
        schemas.update(own)
        found, _ = msgspec.json.schema_components(kinds, ref_template=self.prefix + "{name}")
        self.options, view, private, *rest = (each["$ref"] for each in found)
        self.moves, own_events = rest[: len(game.move_types)], rest[len(game.move_types) :]

        self.private = schemas[private]["properties"]
        if private not in {view, *unions.references(own)}:
            del schemas[private]
        _leave_out_defaults(schemas[name] for name in self.moves)
        _make_events(schemas, own_events)
        options = schemas[self.options]
        self.copies = {"View": view}
        self._add("ChosenOptions", {**options, "required": list(options["properties"])})
        self._add("Move", unions.by_type(self.moves, schemas, shared=self.prefix))
        self._add("Event", unions.by_type(table_events + own_events, schemas, shared=self.prefix))

    def copy_of(self, name: str) -> str:
        if name in self.copies:
            return self.copies[name]
        schema = copy.deepcopy(self.schemas[name])
        for node in unions.nodes(schema):
            target = str(node.get("$ref")).removeprefix(REFERENCE)
            if target in (*PARTS, *self.inner):
                node.update(reference(self.copy_of(target)))
        properties = schema["properties"]
        if "game" in properties:
            properties["game"] = {"type": "string", "enum": [self.game.slug]}
            schema["required"] = list(dict.fromkeys([*schema["required"], "game"]))
        if name == "You":
            properties.update(self.private)
        elif name == "Snapshot":
            properties["view"] = reference(self._view_or_nothing())
        elif name == "UpdateMessage":
            properties["table"] = reference(self.copy_of("Snapshot"))
        return self._add(name, schema)

    def _view_or_nothing(self) -> str:
        """No union, since an empty object has no field to tell it by."""
        view = self.schemas[self.copies["View"]]
        return self._add(
            "TableView",
            {
                "type": "object",
                "description": "Empty while the table waits, and once it has closed.",
                "properties": {
                    name: {key: value for key, value in field.items() if key != "default"}
                    for name, field in view["properties"].items()
                },
                "if": {"minProperties": 1},
                "then": {"required": view["required"]},
            },
        )

    def _add(self, name: str, schema: Schema) -> str:
        own = self.prefix + name
        while own in self.schemas:  # The game has a struct of this name.
            own += "Copy"
        self.schemas[own] = {**schema, "title": own}
        self.copies[name] = own
        return own


def _holders_of_parts(schemas: Schemas) -> tuple[list[str], set[str]]:
    """The components that hold a game's parts: those that name the game, and those that do not."""
    refers_to = {name: unions.references(schema) for name, schema in schemas.items()}
    answers: list[str] = []
    inner: set[str] = set()
    newest = set(PARTS)
    while newest:
        holders = [name for name in schemas if refers_to[name] & newest and name not in inner]
        answers += [name for name in holders if "game" in schemas[name].get("properties", ())]
        newest = set(holders) - set(answers)
        inner |= newest
    return list(dict.fromkeys(answers)), inner


def _name_enums(schemas: Schemas, name: str) -> None:
    """So that a client has one type for a `status`, rather than one for each game."""
    properties = schemas[name]["properties"]
    for field, shape in properties.items():
        if len(shape.get("enum", ())) > 1:
            own = name + field.title().replace("_", "")
            schemas[own], properties[field] = shape, reference(own)


def _messages(schemas: Schemas) -> set[str]:
    """No route refers to what the sockets carry."""
    return {name for name in schemas if name.endswith("Message")}


def _make_events(schemas: Schemas, names: list[str]) -> None:
    _leave_out_defaults(schemas[name] for name in names)
    for name in names:
        schemas[name]["properties"]["version"] = {"type": "integer"}
        schemas[name]["required"] = [*schemas[name]["required"], "version"]


def _leave_out_defaults(objects: Iterable[Schema]) -> None:
    """Generators take a field with a default for one that is always there."""
    for each in objects:
        for field in each["properties"].values():
            if (default := field.pop("default", None)) is not None:
                note = f"Left out when it is {json.dumps(msgspec.to_builtins(default))}."
                field["description"] = f"{field.get('description', '')} {note}".strip()
