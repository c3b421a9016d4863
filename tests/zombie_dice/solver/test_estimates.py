"""Where nothing is solved: estimates are close to the truth where that is known, and coherent."""

import io
import re
from itertools import product
from random import Random

import pytest
from django.core.management import call_command
from msgspec.structs import replace

from tests.zombie_dice.wandering import turns
from zombie_dice.odds import outcomes
from zombie_dice.options import DiceOptions
from zombie_dice.solver import Standing, assess, duel, race, tables, turn_graph, win_chances
from zombie_dice.solver.build import DICE_SETS
from zombie_dice.solver.stakes import banked
from zombie_dice.turn import new_turn

BASE = DiceOptions()
ENDINGS = ("finish_round", "last_chance", "sudden_death")


def test_the_race_model_is_near_the_solved_game():
    errors = [
        abs(banked(race.stakes(standing), brains) - banked(duel.stakes(standing), brains))
        for first, second, place in product(range(0, 13, 2), range(0, 13, 2), (0, 1))
        for standing in [Standing(BASE, (first, second), place)]
        for brains in range(10)
    ]
    assert sum(errors) / len(errors) < 0.01
    assert max(errors) < 0.07


def test_the_turn_model_is_near_the_solved_turn():
    stakes, model = duel.stakes(Standing(BASE, (4, 6), 0)), tables.turn_model(())
    early = [turn for turn in turns(BASE, 300) if turn.brains < 9]
    errors = [abs(model.roll_value(stakes, t) - turn_graph.roll_value(stakes, t)) for t in early]
    assert sum(errors) / len(errors) < 0.004


@pytest.mark.parametrize("expansions", DICE_SETS, ids="+".join)
def test_the_turn_model_counts_the_next_roll_exactly(expansions):
    # So little is gained by a brain that going on after one more roll never pays.
    stakes = (0.0, *(1 + brains / 1e4 for brains in range(80)))
    model = tables.turn_model(expansions)
    rich = [turn for turn in turns(DiceOptions(expansions=expansions), 300) if turn.brains > 5]
    assert len(rich) > 30
    for turn in rich[:30]:
        for bus in {False, turn.can_take_bus}:
            expected = sum(
                float(chance) * stakes[after.brains]
                for after, chance in outcomes(turn, bus).items()
                if not after.busted
            )
            assert model.roll_value(stakes, turn, bus) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("scores", [(0, 0), (3, 9, 12), (5, 0, 11, 7, 7, 2), (12,) * 12])
def test_somebody_wins_the_race(ending, scores):
    standing = Standing(DiceOptions(ending=ending), scores, 1)
    chances = race.chances_after_a_bust(standing)
    assert sum(chances) == pytest.approx(1, abs=1e-3)
    assert chances[1] == pytest.approx(race.stakes(standing)[0])


@pytest.mark.parametrize("phase", ["last_round", "roll_off"])
def test_somebody_wins_the_last_round(phase):
    chances = race.chances_after_a_bust(Standing(BASE, (14, 3, 12, 13, 9), 2, phase, (3, 4)))
    assert sum(chances) == pytest.approx(1)
    assert chances[1] == chances[2] == 0
    assert chances[3] > chances[4]


def test_each_ending_gives_a_turn_to_those_whom_the_rules_give_one():
    def banking_the_goal(ending, place):
        return race.stakes(Standing(DiceOptions(ending=ending), (12, 12, 12), place))[1]

    assert banking_the_goal("sudden_death", 0) == banking_the_goal("finish_round", 2) == 1
    assert banking_the_goal("finish_round", 0) < banking_the_goal("finish_round", 1) < 1
    assert banking_the_goal("last_chance", 2) == banking_the_goal("finish_round", 0)


def test_a_roll_off_between_two_is_even():
    standing = Standing(DiceOptions(tiebreak="roll_off"), (13, 13), 0, "roll_off", (1,))
    assert assess(standing, new_turn()).roll == pytest.approx(0.5)


def test_the_rivals_share_the_rest_by_their_prospects():
    chances = win_chances(Standing(BASE, (2, 5, 11), 1), 0.25)
    assert sum(chances) == pytest.approx(1)
    assert chances[0] < chances[1] == 0.25 < chances[2]


def test_the_measuring_command_reports_small_errors():
    out = io.StringIO()
    call_command("measure_solver", positions=3, games=6, stdout=out)
    errors = [float(found) for found in re.findall(r"error (\S+) on average", out.getvalue())]
    assert len(errors) == 3
    assert 0 < max(errors) < 0.03
    assert out.getvalue().count("p50") == 4
    assert out.getvalue().count("worst band") == 2


def test_extreme_tables_still_get_chances():
    random = Random(0)
    for expansions in DICE_SETS:
        for turn in turns(DiceOptions(expansions=expansions), 400)[::20]:
            goal, players = random.choice((5, 21, 50)), random.choice((2, 3, 12))
            options = DiceOptions(goal, random.choice(ENDINGS), expansions=expansions)
            scores = tuple(random.choice((0, goal - 1)) for _ in range(players))
            standing = Standing(options, scores, random.randrange(players))
            if random.random() < 0.3:
                scores = (random.choice((goal, 999)), *scores[1:])
                standing = Standing(options, scores, 1, "last_round", tuple(range(2, players)))
            found = assess(standing, replace(turn, brains=turn.brains + random.choice((0, 900))))
            chances = win_chances(standing, found.of(found.best))
            assert all(-1e-7 <= chance <= 1 + 1e-7 for chance in [found.roll, *chances]), standing
            assert sum(chances) == pytest.approx(1)
