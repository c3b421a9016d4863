"""The two-player base game: against published values, and against the rules themselves."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from games.engine import Setup
from tests.zombie_dice.wandering import turns
from zombie_dice import rules
from zombie_dice.game import GAME
from zombie_dice.moves import ROLL, STOP
from zombie_dice.odds import outcomes
from zombie_dice.options import DiceOptions
from zombie_dice.solver import Standing, assess, expected_brains, standing_of, turn_graph
from zombie_dice.turn import Turn, new_turn, prepare

BASE = DiceOptions()
STANDINGS = [
    *(Standing(BASE, scores, place) for scores in [(0, 0), (12, 3), (2, 12)] for place in (0, 1)),
    Standing(BASE, (13, 0), 1, "last_round"),
    Standing(BASE, (31, 4), 1, "last_round"),
    Standing(BASE, (15, 15), 0, "tiebreak", (1,)),
    Standing(BASE, (204, 201), 1, "tiebreak"),
]
TURNS = turns(BASE, 1_500)
LATE = [turn for turn in TURNS if turn.brains > sum(turn.brain_dice)]
SHORT = [turn for turn in TURNS if prepare(turn).refilled]


def value(standing, turn):
    assessment = assess(standing, turn)
    return assessment.of(assessment.best)


def test_the_starting_player_wins_the_known_shares():
    assert value(Standing(BASE, (0, 0), 0), new_turn()) == pytest.approx(0.464792, abs=2e-6)
    tiebreak = Standing(BASE, (14, 14), 0, "tiebreak", (1,))
    assert value(tiebreak, new_turn()) == pytest.approx(0.404424, abs=2e-6)


def test_the_most_brains_a_turn_is_the_known_figure():
    assert expected_brains(new_turn()).roll == pytest.approx(2.2591, abs=1e-4)


@pytest.mark.parametrize("standing", STANDINGS, ids=lambda s: f"{s.scores}-{s.place}")
def test_a_roll_is_worth_the_average_of_where_the_rules_lead(standing):
    random = Random(str(standing))
    for turn in [new_turn(), *(random.choice(pool) for pool in (TURNS, LATE, SHORT) * 4)]:
        here = assess(standing, turn)
        average = sum(
            float(chance) * (here.after_banking(0) if after.busted else value(standing, after))
            for after, chance in outcomes(turn).items()
        )
        assert here.roll == pytest.approx(average, abs=2e-6), turn


@pytest.mark.parametrize("standing", STANDINGS, ids=lambda s: f"{s.scores}-{s.place}")
def test_stopping_is_worth_what_the_rules_leave_the_opponent(standing):
    start = replace(
        rules.setup(Setup(BASE, 2)),
        scores=standing.scores,
        queue=(0, 1)[standing.place :],
        phase=standing.phase,
    )
    for brains in [*range(32), 60, 900]:
        turn = replace(new_turn(), brains=brains, rolled=True)
        after = rules.apply(replace(start, turn=turn), STOP, None).state
        if ranks := GAME.result(after):
            expected = float(ranks[standing.place] == 1)
        else:
            expected = 1 - value(standing_of(GAME.view(after), BASE), after.turn)
        assert assess(standing, turn).stop == pytest.approx(expected, abs=2e-6), brains


def test_looking_past_more_refills_changes_no_position():
    for needed in (34, 36, 38, 40, 42):
        stakes = (0.0,) * needed + (1.0,) * (100 - needed)
        looked = turn_graph.solve(stakes, turn_graph.ALL_REFILLS)
        further = turn_graph.solve(stakes, turn_graph.ALL_REFILLS + 2)
        rollable = np.isfinite(looked)
        assert np.abs(further[rollable] - looked[rollable]).max() < 1e-5


def test_out_of_all_hope_it_still_rolls():
    turn = Turn(cup=(3, 4, 3, 0, 0, 0), brain_dice=(3, 0, 0, 0, 0, 0), brains=3, rolled=True)
    assert assess(Standing(BASE, (900, 0), 1, "last_round"), turn).best == ROLL


@pytest.mark.parametrize(
    ("options", "scores", "exact"),
    [
        (DiceOptions(), (0, 0), True),
        (DiceOptions(show_odds=False), (0, 0), True),
        (DiceOptions(), (0, 0, 0), False),
        (DiceOptions(goal=20), (0, 0), False),
        (DiceOptions(teams=True), (0, 0), False),
        (DiceOptions(ending="last_chance"), (0, 0), False),
        (DiceOptions(tiebreak="shared"), (0, 0), False),
        (DiceOptions(expansions=("school_bus",)), (0, 0), False),
    ],
)
def test_only_the_two_player_base_game_is_called_exact(options, scores, exact):
    assert assess(Standing(options, scores, 0), new_turn()).exact is exact


def test_threads_get_the_same_answers_and_the_cache_stays_bounded():
    asked = [(Standing(BASE, (n % 13, n % 11), n % 2), TURNS[n]) for n in range(60)]
    alone = [assess(*question) for question in asked]
    turn_graph.solve.cache_clear()
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda question: assess(*question), asked)) == alone
    assert turn_graph.solve.cache_info().maxsize is not None
