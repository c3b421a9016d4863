"""Good play of one turn with any dice, where there are too many arrangements to solve.

The next roll is counted exactly. What follows it is solved in a small model that knows only the
brains and the kind of situation: shotguns, helmet or drink, and the bus. The model's chances are
averages of the exact ones over sampled turns.
"""

from functools import cache, lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from games.engine import Chance
from zombie_dice.dice import CUP_DICE, HEROES, NO_DICE, PLACE, Counts
from zombie_dice.odds import Hand, hands, throws
from zombie_dice.solver.stakes import Floats, Stakes, gains
from zombie_dice.turn import SHOTGUNS_TO_BUST, Bus, Draw, Turn, prepare, resolve, throw

Ints = NDArray[np.intp]

# A kind of situation is a number made of shotguns, gear and the bus. Santa gives one gear only.
_NO_GEAR, _DRINK, _HELMET = range(3)
_BUS: dict[Bus, int] = {"none": 0, "gone": 0, "waiting": 1, "riding": 2, "stopped": 3}
_KINDS_OFF_THE_BUS = 3 * SHOTGUNS_TO_BUST + 1
_STOPPED = _BUS["stopped"] * _KINDS_OFF_THE_BUS
KINDS = _STOPPED + 1

# The most brains that one roll can take away, and bring.
_WORST, _BEST = 4, 7
_CHANGES = _WORST + 1 + _BEST
# The model is solved for this many brain counts, from a multiple of _STRIDE on.
_SPAN, _STRIDE = 48, 16

# All that a roll does: brains, shotguns, gear, whether a hero fired, and the bus.
_EFFECTS = (_CHANGES, 2 * SHOTGUNS_TO_BUST + 1, 3, 2, len(_BUS))


class TurnModel:
    def __init__(self, chances: Floats) -> None:
        """`chances[change of brains, bus or not, kind before, kind after]`, without busts."""
        self.kinds = np.flatnonzero(chances.any((0, 1, 2)) | chances.any((0, 1, 3)))
        chances = chances[:, chances.any((0, 2, 3))][:, :, self.kinds][..., self.kinds]
        self._chances = chances.reshape(_CHANGES, -1, len(self.kinds))
        self._row = np.zeros(KINDS, np.intp)
        self._row[self.kinds] = range(len(self.kinds))
        self._solve = lru_cache(maxsize=64)(self._best_values)

    def roll_value(self, stakes: Stakes, turn: Turn, bus: bool = False) -> float:
        """What going on and then playing well is worth."""
        start = max(turn.brains - _WORST, 0) // _STRIDE * _STRIDE
        values = self._solve(gains(stakes, start, _SPAN))
        kinds, changes, chances = _next_roll(turn, bus)
        columns = np.maximum(turn.brains - start + changes, 0)
        return stakes[0] + float(chances @ values[self._row[kinds], columns])

    def outcomes(self, stakes: Stakes, turn: Turn) -> Floats:
        """The chance of each number of brains that a new turn banks, played for these stakes."""
        worth = gains(stakes, 0, _SPAN)
        going_on = self._going_on(self._solve(worth))
        goes_on = (going_on.max(0) > worth) & (self.kinds != _STOPPED)[:, None]
        plays = goes_on & (going_on.argmax(0) == np.arange(len(going_on))[:, None, None])

        kinds, changes, chances = _next_roll(turn, False)
        alive = np.zeros(goes_on.shape)
        np.add.at(alive, (self._row[kinds], np.maximum(changes, 0)), chances)
        banked = np.zeros(_SPAN)
        while alive.sum() > 1e-12:
            banked += (alive * ~goes_on).sum(0)
            moved = self._chances.transpose(0, 2, 1) @ (alive * plays).reshape(-1, _SPAN)
            alive = np.zeros(goes_on.shape)
            for change, part in enumerate(moved, -_WORST):
                np.add.at(alive.T, np.clip(np.arange(_SPAN) + change, 0, _SPAN - 1), part.T)
        banked[0] = 1 - banked[1:].sum()
        return banked

    def _best_values(self, worth: Stakes) -> Floats:
        """Value iteration, which looks one roll further each time."""
        stop = np.tile(worth, (len(self.kinds), 1))
        may_go_on = (self.kinds != _STOPPED)[:, None]
        values, tolerance = stop, 1e-5 * np.ptp(stop[0]) + 1e-30
        while True:
            better = np.maximum(
                stop, self._going_on(values).max(0), out=stop.copy(), where=may_go_on
            )
            if (better - values).max() <= tolerance:
                return better
            values = better

    def _going_on(self, values: Floats) -> Floats:
        """`[bus or not, kind, brains]`. Many small products keep BLAS from starting threads."""
        return (
            (self._chances @ values[:, _after_change()].transpose(1, 0, 2))
            .sum(0)
            .reshape(-1, *values.shape)
        )


def sample_chances(first: Turn, turns: int) -> Floats:
    """Plays seeded turns on to their end, and averages the next rolls of each kind of situation."""
    totals = np.zeros((_CHANGES, 2, KINDS, KINDS))
    visits = np.zeros((2, KINDS, 1))
    for number in range(turns):
        chance, turn, bus = Chance("turn model", number), first, False
        while True:
            draw = prepare(turn, bus)
            turn = resolve(draw.turn, throw(draw, chance)).turn
            if turn.busted or turn.bus == "stopped":
                break
            kind = _kind(turn.shotgun_total, _gear(turn), _BUS[turn.bus])
            for by_bus in range(1 + turn.can_take_bus):
                kinds, changes, chances = _next_roll(turn, bool(by_bus))
                np.add.at(totals[:, by_bus, int(kind)], (changes + _WORST, kinds), chances)
                visits[by_bus, kind] += 1
            bus = turn.can_take_bus and bool(chance.below(2))
    return totals / np.maximum(visits, 1)


@cache
def _after_change() -> Ints:
    """`[change, brains]`: the brains after a roll, kept within the span."""
    return sliding_window_view(np.clip(np.arange(-_WORST, _SPAN + _BEST), 0, _SPAN - 1), _SPAN)


def _gear(turn: Turn) -> int:
    return _HELMET if turn.helmet else _DRINK if turn.drink else _NO_GEAR


def _kind(shotguns: "int | Ints", gear: "int | Ints", bus: "int | Ints") -> Ints:
    return np.minimum(bus * _KINDS_OFF_THE_BUS + gear * SHOTGUNS_TO_BUST + shotguns, _STOPPED)


def _next_roll(turn: Turn, bus: bool) -> tuple[Ints, Ints, Floats]:
    """The kind, change of brains and chance of each way to survive the next roll."""
    draw = prepare(turn, bus)
    turn = draw.turn
    effects, chances = _draw_effects(turn.cup, turn.footsteps, draw.count, bus, turn.drink)
    changes, shotguns, gear, fired, riding = np.unravel_index(effects, _EFFECTS)
    changes = changes - _WORST - fired * sum(turn.rescuable)
    shotguns = shotguns + turn.shotgun_total
    gear = np.maximum(gear, _gear(turn))
    alive = shotguns < SHOTGUNS_TO_BUST + (gear == _HELMET)
    kinds = _kind(shotguns, gear, riding if bus else _BUS[turn.bus])
    return kinds[alive], changes[alive], chances[alive]


@lru_cache(maxsize=8_192)
def _draw_effects(
    cup: Counts, footsteps: Counts, count: int, bus: bool, drink: bool
) -> tuple[NDArray[np.int16], Floats]:
    totals = np.zeros(np.prod(_EFFECTS))
    for hand, chance in hands(Draw(Turn(cup, footsteps), count, bus, False)):
        effects, chances = _hand_effects(hand, drink)
        totals[effects] += float(chance) * chances
    possible = np.flatnonzero(totals)
    return possible.astype(np.int16), totals[possible]


@cache
def _hand_effects(hand: Hand, drink: bool) -> tuple[Ints, Floats]:
    """What the game's rules make of each throw of a hand. Brains to lose are lent for it."""
    held = tuple(hand.count(die) for die in CUP_DICE)
    before = Turn(cup=NO_DICE, footsteps=held, brains=_WORST, drink=drink, bus="riding")
    ways = np.zeros(_EFFECTS)
    for dice, count in throws(hand):
        after = resolve(before, dice).turn
        fired = int(any(after.shotguns[PLACE[hero]] for hero in HEROES))
        ways[after.brains, after.shotgun_total, _gear(after), fired, _BUS[after.bus]] += count
    possible = np.flatnonzero(ways)
    return possible, ways.flat[possible] / ways.sum()
