"""Every position that a match reaches is accepted as it is; one that cannot occur is refused."""

from itertools import product

import msgspec
import pytest

from games.engine import codec
from games.web.problems import Problem
from tests.zombie_dice.wandering import steps, turns
from zombie_dice.coach.positions import DiceHeap, DicePosition, read_standing, read_turn
from zombie_dice.game import GAME
from zombie_dice.options import DiceOptions
from zombie_dice.solver import standing_of
from zombie_dice.solver.build import DICE_SETS
from zombie_dice.turn import new_turn


def stated(turn, scores=(0, 0), seat=0):
    heaps = ("cup", "footsteps", "shotguns", "rescuable", "set_aside")
    return DicePosition(
        scores=scores,
        seat=seat,
        brains=turn.brains,
        shotgun_total=turn.shotgun_total,
        helmet=turn.helmet,
        drink=turn.drink,
        bus=None if turn.bus == "none" else turn.bus,
        **{name: DiceHeap(*getattr(turn, name)) for name in heaps},
    )


@pytest.mark.parametrize("expansions", DICE_SETS, ids="+".join)
def test_every_turn_that_the_rules_reach_is_read_back_unchanged(expansions):
    options = DiceOptions(expansions=expansions)
    for turn in turns(options, 1_500):
        position = msgspec.convert(codec.to_json_value(stated(turn)), DicePosition)
        assert read_turn(position, options) == turn


@pytest.mark.parametrize("ending", ["finish_round", "last_chance", "sudden_death"])
def test_the_scores_alone_tell_who_still_has_a_turn(ending):
    options, phases = DiceOptions(goal=5, ending=ending), set()
    for seed in range(60):
        for match, _ in steps(options, 2 + seed % 4, seed):
            if match.result is None:
                truth = standing_of(GAME.view(match.state), options)
                position = stated(new_turn(), truth.scores, truth.place)
                assert read_standing(position, options) == truth
                phases.add(truth.phase)
    assert len(phases) == (1 if ending == "sudden_death" else 3)


def test_the_base_game_accepts_just_the_brain_counts_that_refills_can_leave():
    def accepted(cup, shotguns):
        found = []
        for brains in range(40):
            heaps = DiceHeap(*cup), DiceHeap(), DiceHeap(*shotguns)
            try:
                read_turn(DicePosition((0, 0), 0, brains, *heaps), DiceOptions())
            except Problem:
                continue
            found.append(brains - (13 - sum(cup) - sum(shotguns)))
        return found

    def refills(least, up_to):
        sums = {sum(laps) for n in range(5) for laps in product(range(least, 14), repeat=n)}
        return sorted(total for total in sums if total <= up_to)

    assert accepted((3, 4, 3), (0, 0, 0)) == refills(11, 36)
    # Both shotguns came with the last roll, so none was out at a refill.
    assert accepted((5, 4, 1), (0, 0, 2)) == refills(11, 38)
    assert accepted((3, 4, 1), (0, 0, 2)) == refills(9, 36)
