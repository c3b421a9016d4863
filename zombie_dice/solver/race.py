"""Estimated win chances for any number of sides, ending, goal and dice.

Until somebody reaches the goal, every side is taken to play for its own brains, with a bonus for
getting there, so that their races are independent. From then on, each side that still has a turn
plays to beat the mark, which is the best score so far. A tie with the mark counts as half a lead.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from zombie_dice.odds import outcomes
from zombie_dice.solver import tables
from zombie_dice.solver.stakes import LONGEST_LEAD, Floats, Stakes
from zombie_dice.solver.standing import Standing
from zombie_dice.solver.turn_model import TurnModel
from zombie_dice.turn import DICE_IN_A_ROLL, Turn, new_turn

# Distances run up to the largest goal, and marks this far past it; larger ones are clipped.
_DISTANCES = 51
_MARKS = 16
# Cycles of turns to look ahead, on top of one for each brain that the leader lacks.
_SPARE_CYCLES = 8
# What reaching the goal is worth in the race, in brains. Fitted to the solved two-player game.
_FINISH = 2.0
# For a chaser with others still to come: the chance to be caught when level with the old mark,
# and its fall for each brain more. Rounded from the solved two-player game.
_CAUGHT, _CAUGHT_FALL = 0.55, 0.75


class _Habits(NamedTuple):
    """How sides play with one set of dice. The first axis of two tells if it is the last turn."""

    # [turns taken, distance at first, distance now], for those still short of the goal.
    progress: Floats
    # [distance, 0, mark]: reaching the goal first, and with what score.
    finishes: Floats
    # [2, distance, mark before, mark after]: taking the lead.
    leads: Floats
    # [2, brains behind the mark]: not taking it.
    fails: Floats


class _Bid(NamedTuple):
    """One way for a side to win: it takes the lead in a turn of some cycle, and keeps it."""

    place: int
    # 1 if its turn in the cycle is already behind it when the goal is reached.
    later: int
    # [cycle, mark]: the chance that the turn comes, with that mark to beat.
    marks: Floats
    leads: Floats
    # [cycle, mark]: the chance that a mark holds to the end.
    holds: Floats

    def by_distance(self) -> Floats:
        """`[cycle, distance]`."""
        return np.einsum("dcm,cm->cd", self.marks @ self.leads, self.holds)


def stakes(standing: Standing) -> Stakes:
    scores, place = standing.scores, standing.place
    habits = _habits_in(standing)
    if standing.phase == "race":
        mark = standing.options.goal
        chasers = _chasers(standing, place)
        short = _race(standing, habits, [place])[0, mark - scores[place] : 0 : -1]
        level = 1
    else:
        mark, chasers = max(scores), standing.waiting
        short = np.zeros(mark - scores[place])
        level = 1 + len([other for other in _leaders(standing) if other != place])
    holds = _holds(habits, [mark - scores[other] for other in chasers], LONGEST_LEAD)
    holds[0] /= level
    return (*short.tolist(), *holds.tolist())


def chances_after_a_bust(standing: Standing) -> list[float]:
    """Each place's win chance if the turn in progress banks nothing."""
    scores, habits = standing.scores, _habits_in(standing)
    if standing.phase == "race":
        places = range(len(scores))
        by_distance = _race(standing, habits, places)
        return by_distance[places, standing.options.goal - np.array(scores)].tolist()

    behind = [min(max(scores) - scores[place], _DISTANCES - 1) for place in standing.waiting]
    chances = np.zeros(len(scores))
    leaders = _leaders(standing)
    chances[leaders] = _holds(habits, behind, 1)[0] / len(leaders)
    marks = np.eye(_MARKS)[0]
    for turn, (place, gap) in enumerate(zip(standing.waiting, behind, strict=True), 1):
        last = int(turn == len(behind))
        ahead = marks @ habits.leads[last, gap]
        chances[place] = ahead @ _holds(habits, behind[turn:], _MARKS)
        marks = ahead + marks * habits.fails[last, gap : gap + _MARKS]
    return chances.tolist()


@cache
def roll_off_brains() -> Floats:
    """The chance of each number of brains in a roll-off."""
    chances = np.zeros(DICE_IN_A_ROLL + 1)
    for turn, chance in outcomes(new_turn()).items():
        chances[turn.brains] += float(chance)
    return chances


def measure_habits(model: TurnModel, first: Turn) -> tuple[Floats, Floats]:
    """The brains that a turn banks: `[distance]` in the race, `[last or not, behind]` after it."""
    brains = np.arange(LONGEST_LEAD)
    pace = [
        model.outcomes(tuple((brains + _FINISH * (brains >= distance)).tolist()), first)
        for distance in range(_MARKS)
    ]
    ahead = 1 - _CAUGHT * _CAUGHT_FALL ** np.arange(_MARKS)
    chases = [
        [
            model.outcomes((0.0,) * behind + (worth[0] / 2, *worth[1:]), first)
            for behind in range(2 * _MARKS)
        ]
        for worth in (ahead.tolist(), [1.0, 1.0])
    ]
    return np.array(pace), np.array(chases)


def _leaders(standing: Standing) -> list[int]:
    """Those who hold the mark and have no turn left after the one in progress."""
    best = max(standing.scores)
    return [
        place
        for place, score in enumerate(standing.scores)
        if score == best and place not in standing.waiting
    ]


def _chasers(standing: Standing, finisher: int) -> Sequence[int]:
    """Who still gets a turn when this place is the first to reach the goal."""
    if standing.options.ending == "sudden_death":
        return ()
    rest_of_round = range(finisher + 1, len(standing.scores))
    if standing.options.ending == "last_chance":
        return (*rest_of_round, *range(finisher))
    return rest_of_round


def _holds(habits: _Habits, behind: Sequence[int], marks: int) -> Floats:
    """The chance that none of these chasers takes the lead, as the mark rises from 0."""
    holds = np.ones(marks)
    for turn, gap in enumerate(behind, 1):
        start = min(gap, _DISTANCES)
        holds *= habits.fails[int(turn == len(behind)), start : start + marks]
    return holds


def _race(standing: Standing, habits: _Habits, places: Sequence[int]) -> Floats:
    """`[place asked for, its distance]`: its win chance once the turn in progress is over."""
    distances = standing.options.goal - np.array(standing.scores)
    cycles, size = distances.min() + _SPARE_CYCLES, distances.max() + 1
    progress = habits.progress[: cycles + 1, :size, :size]
    wins = np.zeros((len(distances), cycles + 1, size))
    for bid in _bids(standing, habits, progress[:, distances].transpose(1, 0, 2)):
        if bid.place in places:
            wins[bid.place, bid.later : bid.later + cycles] += bid.by_distance()
    return np.einsum("cfd,pcd->pf", progress, wins[list(places)])


def _bids(standing: Standing, habits: _Habits, progress: Floats) -> Iterator[_Bid]:
    """`progress[place, turns taken, distance]`. A cycle begins with the next side to play."""
    sides, cycles, size = progress.shape
    cycles -= 1
    order = (np.arange(sides) - standing.place - 1) % sides
    racing = progress.sum(2)
    finishes, leads = habits.finishes[:size], habits.leads[:, :size]
    fails = habits.fails[:, np.arange(size)[:, None] + np.arange(_MARKS)]

    @cache
    def chase(place: int, last: int) -> tuple[Floats, Floats]:
        """By turns taken: how this side's chase raises the mark, and how it fails."""
        raises = progress[place] @ leads[last].transpose(1, 0, 2)
        return raises.transpose(1, 0, 2), progress[place] @ fails[last]

    for finisher in range(sides):
        chasers = _chasers(standing, finisher)
        later = (order < order[finisher]).astype(int).tolist()
        when = [slice(shift, shift + cycles) for shift in later]
        comes = np.ones((cycles, 1))
        for place in set(range(sides)) - {finisher, *chasers}:
            comes[:, 0] *= racing[place, when[place]]
        holds = [np.ones((cycles, _MARKS))]
        for place in reversed(chasers):
            holds.append(holds[-1] * chase(place, int(place == chasers[-1]))[1][when[place]])

        yield _Bid(finisher, 0, comes, finishes, holds.pop())
        marks = comes * (progress[finisher, :cycles] @ finishes[:, 0])
        for place in chasers:
            last = int(place == chasers[-1])
            yield _Bid(place, later[place], marks, leads[last], holds.pop())
            raises, stays = chase(place, last)
            marks = (marks[:, None] @ raises[when[place]])[:, 0] + marks * stays[when[place]]


def _habits_in(standing: Standing) -> _Habits:
    return _habits(None if standing.phase == "roll_off" else standing.options.expansions)


@cache
def _habits(expansions: tuple[str, ...] | None) -> _Habits:
    """None stands for a roll-off, in which there is no choice."""
    if expansions is None:
        pace = roll_off_brains()[None]
        chases = np.tile(pace, (2, pace.size, 1))
    else:
        pace, chases = tables.load("pace", expansions), tables.load("chases", expansions)

    distances = np.arange(_DISTANCES)
    banks = np.pad(pace[np.minimum(distances, len(pace) - 1)], [(0, 0), (0, 2 * _DISTANCES)])
    step = np.tril(np.take_along_axis(banks, distances[:, None] - distances, 1))
    step[:, 0] = 0
    progress = [np.eye(_DISTANCES)]
    for _ in range(_DISTANCES + _SPARE_CYCLES):
        progress.append(progress[-1] @ step)

    ahead = np.zeros((2, _DISTANCES + LONGEST_LEAD, LONGEST_LEAD))
    for behind in range(chases.shape[1]):
        ahead[:, behind, : chases.shape[2] - behind] = chases[:, behind, behind:]
    ahead[..., 0] /= 2
    leads = np.zeros((2, _DISTANCES, _MARKS, _MARKS))
    for mark in range(_MARKS):
        leads[:, :, mark, mark:] = _clipped(ahead[:, mark : mark + _DISTANCES], _MARKS - mark)
    past_goal = np.take_along_axis(banks, distances[:, None] + np.arange(LONGEST_LEAD), 1)
    finishes = _clipped(past_goal, _MARKS)[:, None]
    return _Habits(np.array(progress), finishes, leads, 1 - ahead.sum(2))


def _clipped(chances: Floats, size: int) -> Floats:
    """Cuts the last axis to size. Its last entry takes in all that is cut off."""
    return np.add.reduceat(chances, np.arange(size), axis=-1)
