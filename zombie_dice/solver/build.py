"""Computes the shipped tables from the dice."""

from collections.abc import Callable

import numpy as np

from zombie_dice.options import DiceOptions, Expansion
from zombie_dice.solver import duel, race
from zombie_dice.solver.stakes import Floats
from zombie_dice.solver.tables import name
from zombie_dice.solver.turn_model import TurnModel, sample_chances
from zombie_dice.turn import new_turn

DICE_SETS: tuple[tuple[Expansion, ...], ...] = (
    (),
    ("double_feature",),
    ("school_bus",),
    ("double_feature", "school_bus"),
)
SAMPLED_TURNS = 1_500
# How often `build` reports progress.
STEPS = duel.FARTHEST**2 + len(DICE_SETS)


def build(progress: Callable[[], object]) -> dict[str, Floats]:
    solved = duel.solve(duel.FARTHEST, progress)
    tables = {"duel": solved.race, "chase": solved.chase, "tiebreak": np.array(solved.tiebreak)}
    for expansions in DICE_SETS:
        tables |= estimates(expansions)
        progress()
    return tables


def estimates(expansions: tuple[Expansion, ...]) -> dict[str, Floats]:
    options = DiceOptions(expansions=expansions)
    first = new_turn(double_feature=options.double_feature, school_bus=options.school_bus)
    chances = sample_chances(first, SAMPLED_TURNS)
    pace, chases = race.measure_habits(TurnModel(chances), first)
    tables = {"turn": chances, "pace": pace, "chases": chases}
    return {name(table, expansions): values for table, values in tables.items()}
