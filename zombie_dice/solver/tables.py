"""The figures that take too long to compute on request. `manage.py solve_dice` rebuilds them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from zombie_dice.solver.stakes import Floats
from zombie_dice.solver.turn_model import TurnModel

PATH = Path(__file__).with_name("tables.npz")


def name(table: str, expansions: tuple[str, ...]) -> str:
    """Most tables are kept once for each set of dice."""
    return "+".join((table, *expansions))


@cache
def load(table: str, expansions: tuple[str, ...] = ()) -> Floats:
    with np.load(PATH) as file:
        values = file[name(table, expansions)]
    values.flags.writeable = False
    return values


def save(tables: Mapping[str, Floats], path: Path) -> None:
    with path.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **tables)


@cache
def turn_model(expansions: tuple[str, ...]) -> TurnModel:
    return TurnModel(load("turn", expansions))
