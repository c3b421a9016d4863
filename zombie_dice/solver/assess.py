"""Joins the two halves: what banking is worth in the match, and how to play a turn for that."""

from functools import lru_cache
from typing import NamedTuple

from games.engine import Move
from zombie_dice.moves import BUS, ROLL, STOP
from zombie_dice.options import DiceOptions
from zombie_dice.solver import duel, race, tables, turn_graph
from zombie_dice.solver.stakes import Stakes, banked
from zombie_dice.solver.standing import Standing
from zombie_dice.turn import Turn

_STANDARD_GOAL = DiceOptions().goal
_EVERY_BRAIN_COUNTS = tuple(map(float, range(200)))
# An estimate looks past a refill of the cup only when it is within this many brains.
_NEAR = 5


class Assessment(NamedTuple):
    """What each move is worth to the side whose turn it is, with the best play after it."""

    roll: float
    # Before a turn's first roll, when stopping is not allowed: the worth of banking nothing.
    stop: float
    bus: float | None
    best: Move
    exact: bool
    stakes: Stakes

    def of(self, move: Move) -> float:
        if move == BUS and self.bus is not None:
            return self.bus
        return self.stop if move == STOP else self.roll

    def rather_stop_than(self, going_on: float) -> bool:
        # Where the figures see no hope either way, rolling is the only way to have any.
        return self.stop >= going_on and self.stop > 0

    def after_banking(self, brains: int) -> float:
        return banked(self.stakes, brains)


def assess(standing: Standing, turn: Turn) -> Assessment:
    """Win chances. A shared win counts as its share."""
    stakes, options = _stakes(standing), standing.options
    if standing.phase == "roll_off":
        chances = enumerate(race.roll_off_brains().tolist())
        roll = sum(chance * banked(stakes, brains) for brains, chance in chances)
        return Assessment(roll, stakes[0], None, ROLL, False, stakes)
    solved = duel.covers(standing)
    refills = turn_graph.ALL_REFILLS if solved else _refills_that_matter(stakes, turn)
    exact = solved and options.goal == _STANDARD_GOAL and not options.teams
    return _play_for(stakes, turn, options.expansions, refills, exact)


def expected_brains(turn: Turn, expansions: tuple[str, ...] = ()) -> Assessment:
    """The brains that the turn banks on average, played for nothing else."""
    return _play_for(_EVERY_BRAIN_COUNTS, turn, expansions, turn_graph.ALL_REFILLS, not expansions)


def win_chances(standing: Standing, own: float) -> list[float]:
    """By place, given the win chance of the side whose turn it is. The others share the rest."""
    weights = list(_rivals(standing))
    chances = [(1 - own) * weight / sum(weights) for weight in weights]
    chances[standing.place] = own
    return chances


@lru_cache(maxsize=512)
def _stakes(standing: Standing) -> Stakes:
    return duel.stakes(standing) if duel.covers(standing) else race.stakes(standing)


@lru_cache(maxsize=64)
def _rivals(standing: Standing) -> tuple[float, ...]:
    chances = [1.0, 1.0] if len(standing.scores) == 2 else race.chances_after_a_bust(standing)
    # Rivals who are all past hope share what is left equally.
    chances = [max(chance, 1e-30) for chance in chances]
    chances[standing.place] = 0.0
    return tuple(chances)


def _play_for(
    stakes: Stakes, turn: Turn, expansions: tuple[str, ...], refills: int, exact: bool
) -> Assessment:
    bus = None
    if expansions:
        model = tables.turn_model(expansions)
        roll = model.roll_value(stakes, turn)
        if turn.can_take_bus:
            bus = model.roll_value(stakes, turn, bus=True)
    else:
        roll = turn_graph.roll_value(stakes, turn, refills)
    stop = banked(stakes, turn.brains)

    best, going_on = (BUS, bus) if bus is not None and bus > roll else (ROLL, roll)
    assessment = Assessment(roll, stop, bus, best, exact, stakes)
    if turn.rolled and assessment.rather_stop_than(going_on):
        return assessment._replace(best=STOP)
    return assessment


def _refills_that_matter(stakes: Stakes, turn: Turn) -> int:
    """Later laps are most of the work, and add little unless the turn is near or needs them."""
    needed = next((brains for brains, worth in enumerate(stakes) if worth > stakes[0]), 0)
    in_this_lap = sum(turn.brain_dice) + max(needed - turn.brains, 0)
    return min((in_this_lap + _NEAR) // turn_graph.SHORTEST_LAP, turn_graph.ALL_REFILLS)
