"""Unions in the one form that client generators read: `oneOf` with a discriminator.

From a bare `anyOf`, those for Kotlin and Swift make one class that demands every member's fields.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from games.web.schema import REFERENCE, reference

Schema = dict[str, Any]
Schemas = dict[str, Schema]

NULL = {"type": "null"}
JSON_TYPES = {str: "string", int: "integer"}


def one_of(field: str, names: Mapping[str, str]) -> Schema:
    """`names` gives the component for each value of the field."""
    return {
        "oneOf": [reference(name) for name in names.values()],
        "discriminator": {
            "propertyName": field,
            "mapping": {value: REFERENCE + name for value, name in names.items()},
        },
    }


def tag(schema: Schema) -> str:
    return str(schema["properties"]["type"]["enum"][0])


def by_type(names: Iterable[str], schemas: Schemas, *, shared: str) -> Schema:
    """Members with the same tag become one new component, whose name begins with `shared`."""
    namesakes = defaultdict(list)
    for name in names:
        namesakes[tag(schemas[name])].append(name)
    members = {value: found[0] for value, found in namesakes.items()}
    for value, found in namesakes.items():
        if len(found) > 1:
            members[value] = shared + "".join(filter(str.isalnum, value.title()))
            schemas[members[value]] = merged([schemas[name] for name in found])
    return one_of("type", members)


def merged(objects: list[Schema]) -> Schema:
    """One object that any of these fits. A field that they disagree on may hold anything."""
    properties: Schemas = {}
    for each in objects:
        for name, field in each["properties"].items():
            # A client that sent a default would send it to the other games too.
            plain = {key: value for key, value in field.items() if key != "default"}
            properties[name] = plain if properties.get(name, plain) == plain else {}
    required = [name for name in properties if all(name in o.get("required", ()) for o in objects)]
    return {"type": "object", "properties": properties, "required": required}


def nodes(document: Any) -> Iterator[Schema]:
    """Every object in a piece of JSON, innermost first."""
    if isinstance(document, dict):
        for value in document.values():
            yield from nodes(value)
        yield document
    elif isinstance(document, list | tuple):
        for value in document:
            yield from nodes(value)


def references(document: Any) -> set[str]:
    found = (node.get("$ref") for node in nodes(document))
    return {target.removeprefix(REFERENCE) for target in found if isinstance(target, str)}


def mend(document: Any) -> None:
    """Rewrites what msgspec and the serializers made. A value that may be null is no union."""
    for node in nodes(document):
        if isinstance(node.get("enum"), list) and "type" not in node:
            kinds = {JSON_TYPES.get(type(value)) for value in node["enum"]}
            if len(kinds) == 1 and None not in kinds:
                node["type"] = kinds.pop()
        if isinstance(node.get("prefixItems"), list):
            # Generated clients read a tuple as a list, and TypeScript's then needs a cast.
            first, *others = node.pop("prefixItems")
            node["items"] = first if all(other == first for other in others) else {}
        for keyword in ("anyOf", "oneOf"):
            if isinstance(node.get(keyword), list):
                _mend_union(node, keyword)


def _mend_union(node: Schema, keyword: str) -> None:
    members = [member for member in node[keyword] if member != NULL]
    if "discriminator" in node:
        node["oneOf"] = node.pop(keyword)
    elif len(members) > 1:
        may_be_null = NULL in node.pop(keyword)
        if widest := _widest(members):
            node.update({"anyOf": [widest, NULL]} if may_be_null else widest)


def _widest(members: list[Schema]) -> Schema:
    """A plain type that holds them all, or nothing if there is none."""
    kinds = {str(member.get("type")) for member in members}
    if kinds <= {"integer", "number"}:
        return {"type": "number"}
    if kinds == {"string"}:
        lengths = [member["maxLength"] for member in members if "maxLength" in member]
        bounded = len(lengths) == len(members)
        return {"type": "string", **({"maxLength": max(lengths)} if bounded else {})}
    return {}
