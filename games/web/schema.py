"""OpenAPI for routes that answer with msgspec structs as well as with serializers."""

import re
from collections.abc import Iterable
from typing import Any

import msgspec
from drf_spectacular.openapi import AutoSchema

from games.web import problems

REFERENCE = "#/components/schemas/"

_structs: dict[str, Any] = {}
_pages: dict[str, bool] = {}


def reference(name: str) -> dict[str, Any]:
    return {"$ref": REFERENCE + name}


def component(struct: type[msgspec.Struct]) -> dict[str, Any]:
    """For `extend_schema(responses={200: component(Snapshot)})`."""
    if _structs.setdefault(struct.__name__, struct) is not struct:
        raise ValueError(f"Two components are named {struct.__name__}.")
    return reference(struct.__name__)


def page_of(item: type[msgspec.Struct] | str, *, of_game: bool = False) -> dict[str, Any]:
    """A list of a struct, or of the component with this name.

    With `of_game`, the page has a field `game`, which says how its items are to be read.
    """
    if not isinstance(item, str):
        component(item)
        item = item.__name__
    _pages[item] = of_game
    return reference(f"{item}Page")


def conflict() -> dict[Any, Any]:
    """For the `responses` of a GET that can be refused with 409, as any other method can."""
    return {(409, problems.CONTENT_TYPE): component(problems.ProblemDetails)}


def describe(types: Iterable[Any], *, prefix: str = "") -> dict[str, dict[str, Any]]:
    """Components for these types and all that they contain."""
    _, found = msgspec.json.schema_components(types, ref_template=f"{REFERENCE}{prefix}{{name}}")
    # Client generators name classes by title, and two games may use the same one.
    return {prefix + name: {**schema, "title": prefix + name} for name, schema in found.items()}


def add_components(result: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
    schemas = result["components"].setdefault("schemas", {})
    schemas.update(describe(_structs.values()))
    for item, of_game in _pages.items():
        game = {"game": {"type": "string"}} if of_game else {}
        schemas[f"{item}Page"] = {
            "type": "object",
            "required": ["results", "next", *game],
            "properties": {
                "results": {"type": "array", "items": reference(item)},
                "next": {"type": ["string", "null"], "format": "uri"},
                **game,
            },
        }
    return result


class Schema(AutoSchema):
    """Adds the problems that any route can answer with."""

    def get_operation(self, path: str, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(path, *args, **kwargs)
        if operation is None:
            return None
        statuses = [400, 401, 403, 413, 429, 503]
        if re.search(r"\{\w+\}", path):
            statuses.append(404)
        if self.method != "GET":
            statuses.append(409)
        content = {problems.CONTENT_TYPE: {"schema": component(problems.ProblemDetails)}}
        for status in sorted(statuses):
            operation["responses"].setdefault(
                str(status), {"description": "Refused; see `code`.", "content": content}
            )
        return operation
