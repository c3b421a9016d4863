"""The bases of all that a game stores or sends."""

import msgspec


def gettext_noop(text: str) -> str:
    """Marks text for translation, which happens where it is shown."""
    return text


class Value(msgspec.Struct, frozen=True):
    """Base of states and views: immutable, and stored or sent as JSON."""


class Options(Value, frozen=True, forbid_unknown_fields=True):
    """Base of a table's options. Every field needs a default."""


class Move(Value, frozen=True, forbid_unknown_fields=True, omit_defaults=True, tag_field="type"):
    """Base of moves. Each kind names its `tag`, which is its `type` in JSON."""


class Event(Value, frozen=True, omit_defaults=True, tag_field="type"):
    """Base of events. Each kind names its `tag`. A field at its default is left out."""
