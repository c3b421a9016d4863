"""What a turn is played for: the one thing that passes from the match to the turn."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# What banking 0, 1, 2... brains is worth. A bust is worth the same as banking none, and the
# last entry stands for every larger number.
Stakes = tuple[float, ...]

# How far past the best score the stakes go. Nobody makes up that many brains in one turn.
LONGEST_LEAD = 48


def banked(stakes: Stakes, brains: int) -> float:
    return stakes[min(brains, len(stakes) - 1)]


def gains(stakes: Stakes, start: int, count: int) -> Stakes:
    """What banking `start` brains and each of the next numbers is worth above a bust."""
    part = stakes[start : start + count]
    part += stakes[-1:] * (count - len(part))
    bust = stakes[0]
    return tuple([worth - bust for worth in part])
