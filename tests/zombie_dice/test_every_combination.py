"""Seeded random play under every combination of options, with and without leavers."""

from itertools import product
from random import Random
from typing import get_args

import msgspec
import pytest

from games.engine import MOVE_LIMIT, Playthrough, Setup
from tests.zombie_dice.scripted import DOUBLE_FEATURE, HORDE, SCHOOL_BUS
from zombie_dice.dice import BASE_CUP, DOUBLE_FEATURE_CUP, together
from zombie_dice.game import GAME
from zombie_dice.options import DiceOptions, Ending, Tiebreak

EXPANSIONS = [(), DOUBLE_FEATURE, SCHOOL_BUS, HORDE]


def check_state(state):
    turn, view = state.turn, GAME.view(state)
    santa_aside = (0, 0, 0, 0, 0, turn.helmet + turn.drink)
    heaps = (turn.cup, turn.footsteps, turn.brain_dice, turn.shotguns, turn.set_aside, santa_aside)
    with_heroes = state.options.double_feature and state.phase != "roll_off"
    assert together(*heaps) == (DOUBLE_FEATURE_CUP if with_heroes else BASE_CUP)
    assert min(map(min, heaps)) >= 0
    assert view.turn == turn
    assert not set(view.to_play) & set(view.left)
    assert all(view.needs[seat] >= 1 for seat in view.to_play)
    assert (view.bust_chance is not None) == state.options.show_odds
    assert len(msgspec.json.encode(state)) < 800, "State must not grow through a match."


def play(options, players, random, leave_chance):
    setup = Setup(options, players, random.randrange(players))
    match = Playthrough(GAME, setup, str(random.random()))
    while match.result is None:
        if random.random() < leave_chance:
            match.leave(random.randrange(players))
        else:
            match.move(random.choice(GAME.legal_moves(match.state)))
        check_state(match.state)
    assert match.steps < MOVE_LIMIT
    return match


@pytest.mark.parametrize("expansions", EXPANSIONS, ids=lambda names: "+".join(names) or "base")
@pytest.mark.parametrize("ending", get_args(Ending))
def test_dice_are_conserved_and_every_combination_plays_to_an_end(ending, expansions):
    random = Random(f"{ending}{expansions}")
    rest = product(get_args(Tiebreak), [False, True], [False, True], [0, 0.02, 0.1])
    for tiebreak, teams, show_odds, leave_chance in rest:
        players = random.randrange(4, 13, 2) if teams else random.randint(2, 12)
        goal = random.choice([5, 5, 5, 13])
        options = DiceOptions(goal, ending, tiebreak, teams, expansions, show_odds)
        match = play(options, players, random, leave_chance)

        view = GAME.view(match.state)
        stayed = [seat for seat in range(players) if seat not in view.left]
        best = max(view.scores[seat] for seat in stayed)
        winners = [seat for seat in range(players) if match.result[seat] == 1]
        assert winners == [seat for seat in stayed if view.scores[seat] == best]
        assert tiebreak == "shared" or len({match.state.side_of(seat) for seat in winners}) == 1
        assert best >= goal or len(match.state.sides_in_play()) == 1


def test_finishing_the_round_gives_everyone_the_same_number_of_turns():
    random = Random(7)
    for players in range(2, 13):
        match = play(DiceOptions(goal=5, tiebreak="shared"), players, random, leave_chance=0)
        turns = {GAME.tally(match.events, seat)["turns"] for seat in range(players)}
        assert turns == {match.state.round}


def test_the_longest_race_at_the_fullest_table_ends_by_the_rules():
    match = play(DiceOptions(goal=50, expansions=HORDE), 12, Random(1), leave_chance=0)
    assert max(match.state.scores) >= 50
