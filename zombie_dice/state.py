"""The state of a match. A side is whoever owns a score: one player, or with teams a pair."""

from typing import Literal

from games.engine import Value
from zombie_dice.dice import RolledDie
from zombie_dice.options import DiceOptions
from zombie_dice.turn import Turn

Phase = Literal["race", "last_round", "tiebreak", "roll_off", "over"]


class LastRoll(Value, frozen=True):
    """The newest roll. It stays after its turn has ended, until the next player rolls."""

    seat: int
    dice: tuple[RolledDie, ...]
    brains: int
    shotgun_total: int
    ended: Literal["banked", "busted", "forfeited"] | None = None


class DiceState(Value, frozen=True):
    options: DiceOptions
    players: int
    first_seat: int
    # By side. A seat's side is its number modulo the number of sides.
    scores: tuple[int, ...]
    # By side: the seat that takes its present or next turn.
    up: tuple[int, ...]
    # The sides still to play in this round, beginning with the one whose turn it is.
    queue: tuple[int, ...]
    turn: Turn
    phase: Phase = "race"
    round: int = 1
    # In a tiebreak, the sides that were level when it began.
    tied: tuple[int, ...] = ()
    # Seats, earliest leaver first.
    left: tuple[int, ...] = ()
    moves: int = 0
    last_roll: LastRoll | None = None

    @property
    def to_act(self) -> int | None:
        return self.up[self.queue[0]] if self.queue else None

    def side_of(self, seat: int) -> int:
        return seat % len(self.scores)

    def partner_of(self, seat: int) -> int:
        """Without teams, the seat itself."""
        return (seat + len(self.scores)) % self.players

    def sides_in_play(self) -> tuple[int, ...]:
        """In the order of a round."""
        sides = (self.side_of(self.first_seat + place) for place in range(len(self.scores)))
        return tuple(side for side in sides if self.up[side] not in self.left)

    def seats_up(self, sides: tuple[int, ...]) -> tuple[int, ...]:
        return tuple([self.up[side] for side in sides])
