"""What a rule of the contract is, and what it may ask of a game's author."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any, Literal

from games.engine import Event


class Kit:
    """What the checks cannot learn from a game itself. Its package has one as `kit.KIT`.

    Write it from the printed rules, and read the state directly. A mistake in the game's own view
    functions then cannot hide in the kit too. Every part is optional.
    """

    # Events of a step that shows everyone a secret and leaves no trace of it in the view.
    revealing_events: tuple[type[Event], ...] = ()

    def pieces(self, state: Any) -> object:
        """Every piece, wherever it is. It must come to the same in every state of a match."""
        raise NotImplementedError

    def disguise(self, state: Any, reader: int | None, random: Random) -> Any:
        """The state, with all that this seat may not know dealt anew. None is a spectator."""
        raise NotImplementedError

    def equipment(self, random: Random) -> Mapping[str, int]:
        """One of the boxes that a store may have."""
        return {}

    def has(self, method: str) -> bool:
        return getattr(type(self), method) is not getattr(Kit, method)


class Broken(Exception):
    """Its text says what was seen."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Broken(otherwise)


@dataclass(frozen=True)
class Rule:
    name: str
    words: str
    # Takes a `Trial`, and raises Broken.
    test: Callable[[Any], None]
    # How many random matches it is tried on.
    matches: int = 1
    needs: Literal["pieces", "disguise"] | None = None
    # The site can host a game that does not follow advice, only less well.
    is_advice: bool = False


RULES: list[Rule] = []


def rule(name: str, **details: Any) -> Callable[[Callable[[Any], None]], Rule]:
    """Adds a rule to the contract. The function's docstring says it in plain words."""

    def add(test: Callable[[Any], None]) -> Rule:
        RULES.append(Rule(name, " ".join((test.__doc__ or name).split()), test, **details))
        return RULES[-1]

    return add
