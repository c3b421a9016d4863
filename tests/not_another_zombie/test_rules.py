"""The publisher's rules, one test each. Our rulings are in test_rulings.py."""

import pytest

from games.engine import IllegalMove
from not_another_zombie.cards import CARDS, DEFAULT_BOX
from not_another_zombie.game import GAME
from not_another_zombie.state import Discard, Draw, Play
from tests.not_another_zombie.scene import Scene, new_match


def test_rule_the_last_player_alive_wins():
    scene = Scene(["skip", "skip"], "zombie").draw()
    assert scene.result == (2, 1)
    assert scene.to_act is None
    assert scene.legal == set()


def test_rule_the_box_holds_18_cards_with_3_weapons_and_seven_kinds_of_action():
    box = DEFAULT_BOX.cards()
    assert len(box) == 18
    assert box.count("weapon") == 3
    assert len(set(box) - {"zombie", "weapon"}) == 7
    assert set(box) == set(CARDS)


@pytest.mark.parametrize(("players", "weapons"), [(2, 1), (3, 2), (4, 3), (5, 3), (6, 3)])
def test_rule_weapons_in_play_follow_the_number_of_players(players, weapons):
    state = new_match(players).state
    assert [*state.pile, *(card for (card,) in state.hands)].count("weapon") == weapons
    assert GAME.view(state).deck.weapon == weapons


def test_rule_shuffle_deal_one_card_each_and_pick_who_starts():
    match = new_match(4, first_seat=2)
    view = GAME.view(match.state)
    assert (view.hand_sizes, view.draw_pile, view.discards) == ((1, 1, 1, 1), 14, ())
    assert match.to_act == view.turn_seat == 2
    assert match.state.pile != new_match(4, seed="another").state.pile


def test_rule_a_hand_is_two_cards_only_between_a_draw_and_its_choice():
    scene = Scene(["trade", "skip"], "reverse").draw()
    assert scene.hands == ["trade reverse", "skip"]
    assert scene.discard("reverse").view.hand_sizes == (1, 1)


def test_rule_a_turn_is_a_draw_and_then_exactly_one_card():
    scene = Scene(["skip", "skip", "skip"], "reverse")
    assert scene.legal == {Draw()}
    assert Draw() not in scene.draw().legal
    scene.discard("skip")
    assert (scene.view.turn_seat, scene.to_act, scene.legal) == (1, 1, {Draw()})


def test_rule_a_player_with_no_card_draws_one_and_carries_on():
    scene = Scene(["", "skip"], "trade reverse").draw()
    assert (scene.hands[0], scene.to_act) == ("trade reverse", 0)


def test_rule_a_zombie_without_a_weapon_eliminates_and_the_cards_are_discarded():
    scene = Scene(["trade", "skip", "skip"], "zombie").draw()
    assert scene.view.alive == (False, True, True)
    assert scene.view.discards == ("trade", "zombie")
    assert (scene.hands[0], scene.to_act) == ("", 1)


def test_rule_a_zombie_with_a_weapon_discards_both_and_ends_the_turn():
    scene = Scene(["weapon", "skip"], "zombie").draw()
    assert scene.view.alive == (True, True)
    assert scene.view.discards == ("weapon", "zombie")
    assert (scene.hands[0], scene.view.turn_seat) == ("", 1)


def test_rule_a_weapon_can_never_be_played():
    scene = Scene(["weapon", "skip"], "weapon").draw()
    assert GAME.legal_moves(scene.state) == [Discard("weapon")]
    with pytest.raises(IllegalMove):
        scene.play("weapon")


@pytest.mark.parametrize(("held", "survives"), [("weapon", True), ("skip", False)])
def test_rule_a_forced_zombie_is_resolved_at_once(held, survives):
    scene = Scene(["special_delivery", "skip", held], "skip zombie").draw()
    scene.play("special_delivery", 2)
    assert scene.view.alive == (True, True, survives)
    assert (scene.hands[2], scene.to_act) == ("", 1)


def test_rule_any_other_forced_card_is_played_or_discarded_at_once():
    scene = Scene(["special_delivery", "skip", "trade"], "skip reverse").draw()
    scene.play("special_delivery", 2)
    assert (scene.to_act, scene.view.turn_seat) == (2, 0)
    scene.discard("reverse")
    assert (scene.hands[2], scene.view.turn_seat) == ("trade", 1)


def test_rule_skip_ends_your_turn():
    scene = Scene(["skip", "trade", "trade"], "reverse").draw().play("skip")
    assert (scene.view.turn_seat, scene.hands[0]) == (1, "reverse")


def test_rule_reverse_changes_the_direction():
    scene = Scene(["reverse", "skip", "skip", "skip"], "skip reverse").draw().play("reverse")
    assert (scene.view.direction, scene.to_act) == (-1, 3)
    scene.draw().play("reverse")
    assert (scene.view.direction, scene.to_act) == (1, 0)


def test_rule_trade_swaps_hands():
    scene = Scene(["trade", "skip", "weapon"], "reverse").draw().play("trade", 2)
    assert scene.hands == ["weapon", "skip", "reverse"]


def test_rule_special_delivery_makes_an_opponent_of_your_choice_draw():
    scene = Scene(["weapon", "skip", "skip"], "special_delivery reverse").draw()
    plays = {move for move in scene.legal if isinstance(move, Play)}
    assert plays == {Play("special_delivery", 1), Play("special_delivery", 2)}
    scene.play("special_delivery", 2)
    assert scene.seen("drew", reader=2)[-1] == {
        "seat": 2,
        "card": "reverse",
        "cause": "special_delivery",
        "by": 0,
    }


def test_rule_take_a_chance_draws_another_card():
    scene = Scene(["take_a_chance", "skip"], "skip weapon").draw().play("take_a_chance")
    assert (scene.hands[0], scene.to_act) == ("skip weapon", 0)


def test_rule_all_together_now_makes_every_player_draw():
    scene = Scene(["all_together_now", "trade", "trade"], "trade skip skip skip").draw()
    scene.play("all_together_now").discard("skip").discard("skip").discard("skip")
    assert scene.drawers == [0, 0, 1, 2]
    assert (scene.view.turn_seat, scene.view.phase) == (1, "draw")


def test_rule_no_weapons_allowed_makes_a_player_discard_a_weapon():
    scene = Scene(["no_weapons_allowed", "weapon"], "skip").draw().play("no_weapons_allowed", 1)
    assert scene.view.discards == ("no_weapons_allowed", "weapon")
    assert scene.seen("searched") == [{"seat": 0, "target": 1, "found": True}]


class TestSkipBeforeDraw:
    def test_is_off_by_default(self):
        assert Scene(["skip", "trade"], "zombie").legal == {Draw()}

    def test_a_held_skip_may_be_played_in_place_of_the_draw(self):
        scene = Scene(["skip", "trade"], "zombie", skip_before_draw=True)
        assert scene.legal == {Draw(), Play("skip")}
        scene.play("skip")
        assert (scene.drawers, scene.hands[0], scene.to_act) == ([], "", 1)

    def test_needs_a_skip(self):
        assert Scene(["trade", "skip"], "zombie", skip_before_draw=True).legal == {Draw()}

    def test_does_not_stop_a_forced_draw(self):
        scene = Scene(["special_delivery", "skip"], "trade zombie", skip_before_draw=True)
        assert scene.draw().play("special_delivery", 1).result == (1, 2)
