"""Well-known ways to play that ignore the scores, to measure bots against in the arena."""

from functools import lru_cache
from random import Random

from games.engine import Move, Observation
from zombie_dice.moves import ROLL, STOP
from zombie_dice.solver import expected_brains
from zombie_dice.turn import Turn


def two_shotguns(observation: Observation, random: Random) -> Move:
    """Rolls until it has two shotguns."""
    return STOP if observation.view.shotgun_total >= 2 else ROLL


def most_brains(observation: Observation, random: Random) -> Move:
    """Plays each turn for the most brains on average: exactly so with the base dice."""
    if STOP not in observation.legal_moves:
        return ROLL
    return _most_brains(observation.view.turn, observation.options.expansions)


@lru_cache(maxsize=65_536)
def _most_brains(turn: Turn, expansions: tuple[str, ...]) -> Move:
    return expected_brains(turn, expansions).best
