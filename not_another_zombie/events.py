"""What happens in a match, and how much of it each reader is told."""

from typing import Literal

from games.engine import Event
from not_another_zombie.cards import ZOMBIE, Card


class Dealt(Event, frozen=True, tag="dealt"):
    """A first card. Only its seat sees `card`."""

    seat: int
    card: Card | None = None


class TurnBegan(Event, frozen=True, tag="turn_began"):
    seat: int


class Drew(Event, frozen=True, tag="drew"):
    """Only its seat sees `card`, unless that is a zombie. A forced draw has `cause` and `by`."""

    seat: int
    card: Card | None = None
    cause: Card | None = None
    by: int | None = None


class Played(Event, frozen=True, tag="played"):
    seat: int
    card: Card
    target: int | None = None


class Discarded(Event, frozen=True, tag="discarded"):
    seat: int
    card: Card


class Reversed(Event, frozen=True, tag="reversed"):
    direction: int


class Traded(Event, frozen=True, tag="traded"):
    """Only the two traders see the cards that `seat` gave and got."""

    seat: int
    target: int
    gave: Card | None = None
    got: Card | None = None


class Searched(Event, frozen=True, tag="searched"):
    """No Weapons Allowed took effect. If a weapon was `found`, `target` discarded it."""

    seat: int
    target: int
    found: bool


class Defended(Event, frozen=True, tag="defended"):
    """A weapon and then a zombie went to the discards."""

    seat: int


class Eliminated(Event, frozen=True, tag="eliminated"):
    """`cards` went to the discards in this order: the hand, then the zombie if there was one."""

    seat: int
    reason: Literal["zombie", "left"]
    cards: tuple[Card, ...]


class Reshuffled(Event, frozen=True, tag="reshuffled"):
    count: int


class MoveLimitReached(Event, frozen=True, tag="move_limit_reached"):
    pass


EVENT_TYPES = (
    Dealt,
    TurnBegan,
    Drew,
    Played,
    Discarded,
    Reversed,
    Traded,
    Searched,
    Defended,
    Eliminated,
    Reshuffled,
    MoveLimitReached,
)


def as_seen_by(event: Event, reader: int | None) -> Event:
    match event:
        case Dealt() if event.seat != reader:
            return Dealt(event.seat)
        case Drew() if event.seat != reader and event.card != ZOMBIE:
            return Drew(event.seat, cause=event.cause, by=event.by)
        case Traded() if reader not in (event.seat, event.target):
            return Traded(event.seat, event.target)
    return event
