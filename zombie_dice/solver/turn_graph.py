"""The best play of one turn with the base dice, solved over every arrangement of them.

Between two refills of the cup, which is a lap, each roll sets dice aside or changes nothing.
So a lap is solved in one pass from its last arrangement to its first. The turn's brains are
the brain dice on the table plus those of earlier laps, the lap's offset.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import product
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zombie_dice.dice import BASE_CUP, NO_DICE, Counts, spread
from zombie_dice.odds import throws
from zombie_dice.solver.stakes import Floats, Stakes, gains
from zombie_dice.turn import DICE_IN_A_ROLL, SHOTGUNS_TO_BUST, Turn, prepare, resolve

Ints = NDArray[np.intp]

_COLOURS = sum(map(bool, BASE_CUP))
_BOX = np.array(BASE_CUP[:_COLOURS])
# The fewest and the most brain dice that a refill returns.
SHORTEST_LAP = sum(BASE_CUP) - (DICE_IN_A_ROLL - 1) - (SHOTGUNS_TO_BUST - 1)
LONGEST_LAP = sum(BASE_CUP)
# A turn outlasts this many more refills less than once in 100,000 times, from any position.
ALL_REFILLS = 3

# An arrangement is brain dice, footsteps and shotguns by colour, as the digits of one number.
_DIGITS = (*(_BOX + 1), *[DICE_IN_A_ROLL + 1] * _COLOURS, *[SHOTGUNS_TO_BUST] * _COLOURS)
_WEIGHTS = np.cumprod((1, *_DIGITS[:-1]))


class _Sums(NamedTuple):
    """A sparse matrix: row i adds up `chances * values[targets]` from `starts[i]` on."""

    targets: Ints
    chances: Floats
    starts: Ints

    def of(self, values: Floats) -> Floats:
        terms = values.take(self.targets, axis=1)
        terms *= self.chances
        return np.add.reduceat(terms, self.starts, axis=1)


class _Level(NamedTuple):
    """The arrangements with one number of dice set aside."""

    # Those with three footsteps, which are also the hands that the others can draw.
    hands: slice
    throws: _Sums
    # The chance of three footsteps again, which leads back to the same hand.
    repeat: Floats
    others: slice
    draws: _Sums


class _Graph(NamedTuple):
    # From an arrangement's code to its column.
    columns: NDArray[np.int32]
    brain_dice: Ints
    levels: list[_Level]
    # The arrangements whose cup is too short, and what a refill makes of each.
    short: slice
    refilled: Ints
    least_risk: float


def roll_value(stakes: Stakes, turn: Turn, refills: int = ALL_REFILLS) -> float:
    """What rolling now and playing on at best is worth, looking `refills` laps ahead."""
    turn = prepare(turn).turn
    offset = turn.brains - sum(turn.brain_dice)
    values = solve(gains(stakes, offset, (refills + 1) * LONGEST_LAP + 1), refills)
    return stakes[0] + float(values[_graph().columns[_code(turn)]])


@lru_cache(maxsize=512)
def solve(stakes: Stakes, refills: int) -> NDArray[np.float32]:
    """The value of rolling in each arrangement of the present lap, above that of a bust."""
    graph = _graph()
    worth = np.array(stakes)
    # Where the most there is to gain cannot pay for the least risk, a later lap is never played.
    most = np.maximum.accumulate(np.maximum(worth, 0)[::-1])[::-1]
    tempting = np.flatnonzero(worth < (1 - graph.least_risk) * most)
    last_offset = tempting[-1] if len(tempting) else 0

    rolls = np.empty((0, len(graph.brain_dice)))
    for lap in range(min(refills, last_offset // SHORTEST_LAP), -1, -1):
        offsets = np.arange(lap * SHORTEST_LAP, min(lap * LONGEST_LAP, last_offset) + 1)
        rolls = _sweep(graph, worth[offsets[:, None] + graph.brain_dice], rolls)
    return rolls[0].astype(np.float32)


def _sweep(graph: _Graph, values: Floats, next_lap: Floats) -> Floats:
    """One lap, with a row for each of its offsets. `values` comes in as the worth of stopping."""
    rolls = np.empty_like(values)
    rolls[:, graph.short] = -np.inf
    if len(next_lap):
        rows = np.arange(len(values))[:, None] + graph.brain_dice[graph.short] - SHORTEST_LAP
        solved = next_lap[np.minimum(rows, len(next_lap) - 1), graph.refilled]
        rolls[:, graph.short] = np.where(rows < len(next_lap), solved, -np.inf)
        np.maximum(values[:, graph.short], rolls[:, graph.short], out=values[:, graph.short])

    for hands, throw, repeat, others, draw in graph.levels:
        moved_on = throw.of(values)
        values[:, hands] = best = np.maximum(values[:, hands], moved_on / (1 - repeat))
        rolls[:, hands] = moved_on + repeat * best
        rolls[:, others] = drawn = draw.of(rolls)
        np.maximum(values[:, others], drawn, out=values[:, others])
    return rolls


def _code(turn: Turn) -> int:
    heaps = (turn.brain_dice, turn.footsteps, turn.shotguns)
    return int(_WEIGHTS @ [count for heap in heaps for count in heap[:_COLOURS]])


def _heaps(most: Iterable[int], size: int) -> list[Counts]:
    return [heap for heap in product(*(range(count + 1) for count in most)) if sum(heap) <= size]


@cache
def _graph() -> _Graph:
    kinds = [_heaps(_BOX, size) for size in (LONGEST_LAP, DICE_IN_A_ROLL, SHOTGUNS_TO_BUST - 1)]
    picks = np.indices([len(kind) for kind in kinds]).reshape(3, -1)
    table = np.stack([np.array(kind)[pick] for kind, pick in zip(kinds, picks, strict=True)], 1)
    table = table[(table.sum(1) <= _BOX).all(1)]

    # Sorted so that the hands of each level, its other arrangements and the short ones are slices.
    brains, feet, shots = table.sum(2).T
    short = LONGEST_LAP - DICE_IN_A_ROLL + 1
    groups = np.minimum(2 * (brains + shots) + (feet < DICE_IN_A_ROLL), 2 * short)
    order = np.argsort(groups, kind="stable")
    table = table[order]
    bounds = np.searchsorted(groups[order], range(2 * short + 1)).tolist()

    codes = table.reshape(len(table), -1) @ _WEIGHTS
    index = np.full(np.prod(_DIGITS), -1, np.int32)
    index[codes] = np.arange(len(table))
    throw, repeat = _throws(table, codes, index)
    draw = _draws(table, codes, index)

    levels = []
    for level in reversed(range(short)):
        hands, others = (slice(*bounds[at : at + 2]) for at in (2 * level, 2 * level + 1))
        levels.append(
            _Level(hands, _rows(throw, hands), repeat[hands], others, _rows(draw, others))
        )
    survival = np.bincount(throw[0], throw[2], len(table)) + repeat
    last = slice(bounds[-1], None)
    refilled = index[codes[last] - table[last, 0] @ _WEIGHTS[:_COLOURS]].astype(np.intp)
    return _Graph(index, brains[order], levels, last, refilled, float(1 - survival.max()))


# Sources, targets and chances, sorted by source.
_Edges = tuple[Ints, Ints, Floats]


def _throws(table: Ints, codes: Ints, index: NDArray[np.int32]) -> tuple[_Edges, Floats]:
    """Where each hand can fall without a bust, by the game's own rules."""
    edges, repeat = [], np.zeros(len(table))
    for heap in _heaps(_BOX, DICE_IN_A_ROLL):
        if sum(heap) < DICE_IN_A_ROLL:
            continue
        hand = Turn(cup=NO_DICE, footsteps=heap + NO_DICE[_COLOURS:])
        falls: Counter[Turn] = Counter()
        for dice, ways in throws(tuple(spread(hand.footsteps))):
            falls[resolve(hand, dice).turn] += ways
        holders = np.flatnonzero((table[:, 1] == heap).all(1))
        spare = SHOTGUNS_TO_BUST - table[holders, 2].sum(1)
        for fall, ways in falls.items():
            chance, step = ways / falls.total(), _code(fall) - _code(hand)
            sources = holders[spare > fall.shotgun_total]
            if step:
                edges.append((sources, index[codes[sources] + step], np.full(len(sources), chance)))
            else:
                repeat[holders] = chance
    return _sorted(edges), repeat


def _draws(table: Ints, codes: Ints, index: NDArray[np.int32]) -> _Edges:
    """The hands that each arrangement can draw."""
    cups, missing = _BOX - table.sum(1), DICE_IN_A_ROLL - table[:, 1].sum(1)
    choose = np.array(
        [[comb(n, k) for k in range(DICE_IN_A_ROLL + 1)] for n in range(LONGEST_LAP + 1)]
    )
    edges = []
    for heap in _heaps(_BOX, DICE_IN_A_ROLL)[1:]:
        sources = np.flatnonzero((missing == sum(heap)) & (cups >= heap).all(1))
        chances = choose[cups[sources], heap].prod(1) / choose[cups[sources].sum(1), sum(heap)]
        step = _WEIGHTS[_COLOURS : 2 * _COLOURS] @ heap
        edges.append((sources, index[codes[sources] + step], chances))
    return _sorted(edges)


def _sorted(edges: list[tuple[Ints, NDArray[np.int32], Floats]]) -> _Edges:
    sources, targets, chances = (np.concatenate(part) for part in zip(*edges, strict=True))
    order = np.argsort(sources, kind="stable")
    return sources[order], targets[order].astype(np.intp), chances[order]


def _rows(edges: _Edges, rows: slice) -> _Sums:
    sources, targets, chances = edges
    starts = np.searchsorted(sources, range(rows.start, rows.stop + 1))
    part = slice(starts[0], starts[-1])
    return _Sums(targets[part], chances[part], starts[:-1] - starts[0])
