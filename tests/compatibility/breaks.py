"""Finds the changes between two OpenAPI schemas that would break a client of the older one.

Anything may be added to an answer but a new JSON type, such as null. A request may be allowed
more, and never less. Nothing may be removed or renamed.

An answer may be split into one shape for each game. Each of them is then held to the old shape,
less only what belonged to the other games.
"""

import math

SOCKET_MESSAGES = {"ServerMessage": "answer", "ClientMessage": "request"}
# How the names of each game's components begin, and whose are the fields that games add to `You`.
GAME_PREFIXES = {"zombie-dice": "ZombieDice", "not-another-zombie-game": "NotAnotherZombieGame"}
PRIVATE_FIELDS = {"hand": "not-another-zombie-game"}
UNLESS_EMPTY = {"minProperties": 1}
LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")


def breaking_changes(old, new):
    return sorted(set(Comparison(old, new).of_documents()))


class Comparison:
    def __init__(self, old, new):
        self.old, self.new = old, new
        self.compared = {}

    def of_documents(self):
        for path, operations in self.old["paths"].items():
            for method, old in operations.items():
                new = self.new["paths"].get(path, {}).get(method)
                found = self.of_operations(old, new) if new else [" is gone"]
                yield from (f"{method.upper()} {path}{what}" for what in found)
        for name, role in SOCKET_MESSAGES.items():
            schema = {"$ref": f"#/components/schemas/{name}"}
            yield from (f"{name}{what}" for what in self.of_schemas(schema, schema, role))

    def of_operations(self, old, new):
        if old["operationId"] != new["operationId"]:
            yield " has another operationId"
        ways_in = new.get("security", [{}])
        if {} not in ways_in and any(way not in ways_in for way in old.get("security", [{}])):
            yield " no longer takes a way of signing in"
        for what in self.of_schemas(_parameters(old), _parameters(new), "request"):
            yield f" parameters{what}"
        old_body, new_body = old.get("requestBody", {}), new.get("requestBody", {})
        if new_body.get("required") and not old_body.get("required"):
            yield " now needs a body"
        yield from self.of_contents(old_body, new_body, "request")
        for status, answer in old["responses"].items():
            if status in new["responses"]:
                yield from self.of_contents(answer, new["responses"][status], "answer")
            else:
                yield f" no longer answers {status}"

    def of_contents(self, old, new, role):
        for media, content in old.get("content", {}).items():
            if (now := new.get("content", {}).get(media)) is None:
                yield f" {role} is no longer {media}"
            else:
                found = self.of_schemas(content["schema"], now["schema"], role)
                yield from (f" {role}{what}" for what in found)

    def of_schemas(self, old, new, role, game=None):
        if "$ref" not in old or "$ref" not in new:
            return list(self.of_unions(old, new, role, game))
        if (key := (old["$ref"], new["$ref"], role, game)) not in self.compared:
            self.compared[key] = []  # For a schema that holds itself.
            self.compared[key] = list(self.of_unions(old, new, role, game))
        return self.compared[key]

    def of_unions(self, old, new, role, game):
        were, are = list(_shapes(old, self.old, game)), list(_shapes(new, self.new))
        old_types, new_types = ({shape.get("type") for shape in s} for s in (were, are))
        if role == "answer" and were and None not in old_types:
            yield from (f" may now be {kind or 'anything'}" for kind in new_types - old_types)
            if any("if" in shape for shape in are) and not any(map(_may_be_empty, were)):
                yield " may now be empty"
        for was in were:
            tag = _tag(was, self.old)
            heirs = [
                shape
                for shape in are
                if _holds(shape.get("type"), was.get("type"))
                if tag is None or _tag(shape, self.new) == tag
            ]
            if heirs:
                found = self.of_heirs(was, heirs, role, game)
                yield from (f"<{tag}>{what}" if tag else what for what in found)
            elif (role, was.get("type")) != ("answer", "null"):
                yield f" can no longer be {tag or was.get('type')}"

    def of_heirs(self, was, heirs, role, game):
        """The closest heir counts. Where the heirs are by game, that of each game counts."""
        games = [_tag(heir, self.new, "game") for heir in heirs]
        own = _tag(was, self.old, "game") or game
        wanted = {*GAME_PREFIXES, *games} - {None} if any(games) and not own else {own}
        for slug in wanted:
            found = [
                list(self.of_shapes(was, heir, role, slug))
                for heir, its_game in zip(heirs, games, strict=True)
                if its_game in (slug, None)
            ]
            yield from min(found, key=len, default=[f" can no longer be of {slug}"])

    def of_shapes(self, old, new, role, game):
        if _values(new) is not None:
            gone = [value for value in _values(old) or [] if value not in _values(new)]
            yield from (f" can no longer be {value!r}" for value in gone)
        old_required, new_required = (set(shape.get("required", [])) for shape in (old, new))
        if role == "request":
            yield from (f".{name} is now required" for name in new_required - old_required)
            yield from (f" has a stricter {rule}" for rule in _stricter_rules(old, new))
        else:
            yield from (f".{name} may now be absent" for name in old_required - new_required)
            if "format" in old and old["format"] != new.get("format"):
                yield " has another format"
        for name, was in old.get("properties", {}).items():
            now = new.get("properties", {}).get(name)
            if game and old.get("title") == "You" and PRIVATE_FIELDS.get(name, game) != game:
                continue
            found = [" is gone"] if now is None else self.of_schemas(was, now, role, game)
            yield from (f".{name}{what}" for what in found)
        for part in ("items", "additionalProperties"):
            if isinstance(old.get(part), dict) and isinstance(now := new.get(part, {}), dict):
                yield from (f"[]{what}" for what in self.of_schemas(old[part], now, role, game))


def _parameters(operation):
    """As one object, so that they are compared as a body is."""
    named = {f"{each['in']}:{each['name']}": each for each in operation.get("parameters", [])}
    return {
        "type": "object",
        "properties": {name: each["schema"] for name, each in named.items()},
        "required": [name for name, each in named.items() if each.get("required")],
    }


def _shapes(schema, document, game=None):
    """The alternatives that a schema allows, each with one type at most and no reference.

    With a game, those of the other games are left out.
    """
    others = tuple(prefix for slug, prefix in GAME_PREFIXES.items() if game and slug != game)
    if "$ref" in schema:
        yield from _shapes(document["components"]["schemas"][_name(schema)], document, game)
    elif members := schema.get("oneOf") or schema.get("anyOf") or schema.get("allOf"):
        for member in members:
            if not _name(member).startswith(others):
                yield from _shapes(member, document, game)
    elif isinstance(schema.get("type"), list):
        yield from (schema | {"type": kind} for kind in schema["type"])
    elif schema.get("if") == UNLESS_EMPTY:
        yield schema | schema["then"]
    else:
        yield schema


def _name(schema):
    return schema.get("$ref", "").rpartition("/")[2]


def _holds(new_type, old_type):
    if None in (new_type, old_type):
        return True
    return new_type == old_type or (old_type, new_type) == ("integer", "number")


def _may_be_empty(shape):
    return "if" in shape or not shape.get("required")


def _values(shape):
    return [shape["const"]] if "const" in shape else shape.get("enum")


def _tag(shape, document, field="type"):
    """What tells one message, move or event from another."""
    values = _values(next(_shapes(shape.get("properties", {}).get(field, {}), document)))
    return values[0] if values and len(values) == 1 else None


def _stricter_rules(old, new):
    yield from (r for r in LOWER_BOUNDS if new.get(r, -math.inf) > old.get(r, -math.inf))
    yield from (r for r in UPPER_BOUNDS if new.get(r, math.inf) < old.get(r, math.inf))
    yield from (r for r in ("pattern", "format") if r in new and new[r] != old.get(r))
    if _values(old) is None and _values(new) is not None:
        yield "enum"
    if new.get("additionalProperties") is False and old.get("additionalProperties") is not False:
        yield "additionalProperties"
