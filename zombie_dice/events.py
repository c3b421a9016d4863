"""What happens in a match. Nothing here is secret."""

from typing import Literal

from games.engine import Event
from zombie_dice.dice import CupDie, RolledDie


class Rolled(Event, frozen=True, tag="rolled"):
    """`brains` and `shotgun_total` are the turn's, with this roll counted."""

    seat: int
    dice: tuple[RolledDie, ...]
    brains: int
    shotgun_total: int
    # How many of the first dice were footsteps, rolled again.
    rerolled: int = 0
    # The brain dice went back into the cup before this draw.
    refilled: bool = False
    rescued: tuple[CupDie, ...] = ()
    bus: Literal["boarded", "stayed", "got_off"] | None = None


class Banked(Event, frozen=True, tag="banked"):
    """A turn's brains joined the score. Without `forced_by`, the player chose to stop."""

    seat: int
    brains: int
    score: int
    forced_by: Literal["bus_stop", "roll_off"] | None = None


class Busted(Event, frozen=True, tag="busted"):
    """Too many shotguns: the turn's `brains` are lost."""

    seat: int
    brains: int


class Forfeited(Event, frozen=True, tag="forfeited"):
    """A player left during their turn, and its `brains` are lost."""

    seat: int
    brains: int


class LastRoundBegan(Event, frozen=True, tag="last_round"):
    """`seat` reached the goal, and the seats of `to_play` still get a turn."""

    seat: int
    score: int
    to_play: tuple[int, ...]


class LastRoundCalledOff(Event, frozen=True, tag="last_round_called_off"):
    """Everyone who had reached the goal has left, so the race is on again."""


class TiebreakBegan(Event, frozen=True, tag="tiebreak"):
    """The leaders are level on `score`, and `seats` play on, in that order."""

    seats: tuple[int, ...]
    score: int
    roll_off: bool = False


class MoveLimitReached(Event, frozen=True, tag="move_limit"):
    """The match ends as the scores stand."""


EVENT_TYPES = (
    Rolled,
    Banked,
    Busted,
    Forfeited,
    LastRoundBegan,
    LastRoundCalledOff,
    TiebreakBegan,
    MoveLimitReached,
)
