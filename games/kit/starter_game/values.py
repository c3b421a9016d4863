"""What the game stores and sends. All of it is immutable, so use tuples."""

from typing import Annotated

from games.engine import Event, Meta, Move, Options, Value, gettext_noop

CARDS = range(1, 25)


class TrickOptions(Options, frozen=True):
    rounds: Annotated[
        int,
        Meta(
            ge=1,
            le=5,
            title=gettext_noop("Rounds"),
            description=gettext_noop("How many cards each player is dealt."),
        ),
    ] = 3


class View(Value, frozen=True):
    """What everyone may know."""

    # By seat: the card played in this round, and the rounds won.
    played: tuple[int | None, ...]
    points: tuple[int, ...]
    playing: tuple[int, ...]
    turn: int | None


class State(Value, frozen=True):
    public: View
    hands: tuple[tuple[int, ...], ...]
    undealt: tuple[int, ...]
    spent: tuple[int, ...] = ()


class Hand(Value, frozen=True):
    """What only one seat may know."""

    cards: tuple[int, ...]


class Play(Move, frozen=True, tag="play"):
    card: int


class Dealt(Event, frozen=True, tag="dealt"):
    seat: int
    # A field at its default is left out of the JSON. That is how it is hidden.
    cards: tuple[int, ...] = ()


class Played(Event, frozen=True, tag="played"):
    seat: int
    card: int


class Scored(Event, frozen=True, tag="scored"):
    seat: int
    card: int
