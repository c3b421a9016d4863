from fractions import Fraction

import pytest

from not_another_zombie.cards import deck_in_play
from not_another_zombie.game import GAME
from not_another_zombie.odds import opening_odds
from not_another_zombie.state import Draw
from tests.not_another_zombie.scene import new_match


def test_the_views_zombie_chance_is_the_true_share_of_what_will_be_drawn_from():
    saw_an_empty_pile = False
    for seed in range(20):
        match = new_match(4, seed)
        while match.result is None:
            source = match.state.pile or match.state.discards
            saw_an_empty_pile |= not match.state.pile
            assert GAME.view(match.state).zombie_chance == source.count("zombie") / len(source)
            match.move(GAME.default_move(match.state))
    assert saw_an_empty_pile


def test_opening_odds_of_the_default_deck():
    opening = opening_odds(deck_in_play({}, 2), 2)
    assert opening == (2, 16, 1, Fraction(1, 14), Fraction(1, 7), Fraction(13, 98))


def test_opening_odds_agree_with_real_deals():
    box, deals = {"zombie": 6, "weapon": 3, "skip": 9}, 2_000
    armed = out = 0
    for seed in range(deals):
        match = new_match(4, seed, equipment=box)
        armed += match.state.hands[0] == ("weapon",)
        out += match.move(Draw()).state.eliminated == (0,)
    opening = opening_odds(deck_in_play(box, 4), 4)
    assert armed / deals == pytest.approx(float(opening.dealt_a_weapon), abs=0.03)
    assert out / deals == pytest.approx(float(opening.out_at_once), abs=0.03)
