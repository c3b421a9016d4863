"""The two-player game with the standard dice, ending and tiebreak, solved exactly.

Only the distances to the goal matter, so one table serves every goal up to its size.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from zombie_dice.solver import tables
from zombie_dice.solver.stakes import LONGEST_LEAD, Floats, Stakes
from zombie_dice.solver.standing import Standing
from zombie_dice.solver.turn_graph import roll_value
from zombie_dice.turn import new_turn

FARTHEST = 20
_TOLERANCE = 1e-7


class Duel(NamedTuple):
    """Win chances of the player whose turn begins."""

    # [place, first player's distance to the goal, second player's], from distance 1.
    race: Floats
    # The second player's, by how far the first is ahead once the race is over.
    chase: Floats
    # The first player's in a tiebreak.
    tiebreak: float

    def stakes(self, place: int, first: int, second: int) -> Stakes:
        """For the player at `place`. The distances are zero or less at the goal and past it."""
        if place == 0:
            short = self.race[1, first:0:-1, second] if first > 0 else np.empty(0)
            beyond = self.chase[min(max(first, 0) + second - first, LONGEST_LEAD) :]
            return tuple((1 - np.concatenate([short, beyond])).tolist())
        if first > 0:
            return (*(1 - self.race[0, first, second:0:-1]).tolist(), 1.0)
        return (0.0,) * (second - first) + (1 - self.tiebreak, 1.0)

    def turn_value(self, place: int, first: int, second: int) -> float:
        return roll_value(self.stakes(place, first, second), new_turn())


def covers(standing: Standing) -> bool:
    options = standing.options
    return (
        len(standing.scores) == 2
        and (options.ending, options.tiebreak) == ("finish_round", "extra_round")
        and not options.expansions
        and (standing.phase != "race" or options.goal - min(standing.scores) <= FARTHEST)
    )


def stakes(standing: Standing) -> Stakes:
    first, second = (standing.options.goal - score for score in standing.scores)
    return shipped().stakes(standing.place, first, second)


def shipped() -> Duel:
    return Duel(tables.load("duel"), tables.load("chase"), float(tables.load("tiebreak")))


def solve(farthest: int, progress: Callable[[], object]) -> Duel:
    """Backward induction: the tiebreak, then each pair of scores from the goal down."""
    duel = Duel(np.zeros((2, farthest + 1, farthest + 1)), np.zeros(LONGEST_LEAD + 1), 0.5)

    def tiebreak(guess: float) -> float:
        trial = duel._replace(tiebreak=guess)
        duel.chase[:-1] = [trial.turn_value(1, -lead, 0) for lead in range(LONGEST_LEAD)]
        return trial.turn_value(0, 0, 0)

    duel = duel._replace(tiebreak=_fixed_point(tiebreak, 0.5))
    for first, second in pairs(farthest):
        _solve_pair(duel, first, second)
        progress()
    return duel


def pairs(farthest: int) -> Iterator[tuple[int, int]]:
    distances = range(1, farthest + 1)
    return ((first, second) for first in distances for second in distances)


def _solve_pair(duel: Duel, first: int, second: int) -> None:
    """A bust hands the same scores to the other player, so the two values depend on each other."""

    def after_a_round(guess: float) -> float:
        duel.race[0, first, second] = guess
        duel.race[1, first, second] = duel.turn_value(1, first, second)
        return duel.turn_value(0, first, second)

    _fixed_point(after_a_round, duel.race[0, first - 1, second - 1] or 0.5)


def _fixed_point(step: Callable[[float], float], guess: float) -> float:
    """The secant method. `step` is linear between changes of policy, so a few tries do."""
    before, miss_before = guess, step(guess) - guess
    guess += miss_before
    while abs(miss := step(guess) - guess) > _TOLERANCE:
        slope = (miss - miss_before) / (guess - before)
        before, miss_before, guess = guess, miss, guess - miss / slope
    return guess
