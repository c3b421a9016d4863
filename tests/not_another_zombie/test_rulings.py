"""Our answers where the publisher is silent, numbered as on the rules page."""

from collections import Counter
from random import Random

import pytest

from not_another_zombie.cards import DEFAULT_BOX, box_problem
from not_another_zombie.game import GAME
from not_another_zombie.state import Discard, Draw, ForcedDraws, Play
from tests.not_another_zombie.scene import Scene, new_match


def test_ruling_1_the_default_deck():
    counts = DEFAULT_BOX.counts()
    assert [counts.pop(card) for card in ("zombie", "weapon", "all_together_now")] == [2, 3, 1]
    assert list(counts.values()) == [2] * 6


@pytest.mark.parametrize(("players", "cards"), [(2, 16), (3, 17), (4, 18), (6, 18)])
def test_ruling_1_weapons_not_in_play_leave_the_game(players, cards):
    assert len(new_match(players).state.pile) + players == cards


@pytest.mark.parametrize(
    ("box", "complaint"),
    [
        ({"zombie": 2, "weapon": 3, "skip": 12}, "18 cards"),
        ({"zombie": 2, "weapon": 4, "skip": 12}, "3 weapons"),
        ({"weapon": 3, "skip": 15}, "1 to 12 zombies"),
        ({"zombie": 13, "weapon": 3, "skip": 2}, "1 to 12 zombies"),
        ({"zombie": 2, "weapon": 3, "skip": 14, "trade": -1}, "negative"),
        ({"zombie": 2, "weapon": 3, "joker": 13}, "does not have"),
    ],
)
def test_ruling_1_a_box_is_18_cards_with_3_weapons_and_1_to_12_zombies(box, complaint):
    assert complaint in box_problem(box)
    with pytest.raises(ValueError, match=complaint):
        new_match(2, equipment=box)


@pytest.mark.parametrize("action", sorted(set(DEFAULT_BOX.cards()) - {"zombie", "weapon"}))
def test_ruling_1_even_the_most_lopsided_boxes_play_with_2_to_6(action):
    random = Random(action)
    for zombies in (1, 6, 12):
        for players in range(2, 7):
            box = {"zombie": zombies, "weapon": 3, action: 15 - zombies}
            match = new_match(players, seed=zombies, equipment=box)
            assert GAME.view(match.state).deck.zombie == zombies
            while match.result is None:
                match.move(random.choice(GAME.legal_moves(match.state)))
            assert sorted(match.result) == list(range(1, players + 1))


def test_ruling_2_nobody_is_dealt_a_zombie_and_they_may_lie_anywhere_in_the_pile():
    places = set()
    for seed in range(100):
        state = new_match(6, seed).state
        assert ("zombie",) not in state.hands
        places |= {place for place, card in enumerate(state.pile) if card == "zombie"}
    assert places == set(range(12))


def test_ruling_3_a_draw_from_an_empty_pile_shuffles_all_the_discards():
    scene = Scene(["weapon", "weapon"], "skip", under="", discards="zombie weapon trade")
    scene.draw().discard("skip")
    assert (scene.view.draw_pile, scene.seen("reshuffled")) == (0, [])
    scene.draw()
    assert scene.seen("reshuffled") == [{"count": 4}]
    drawn = scene.seen("drew", reader=1)[-1]["card"]
    assert sorted([drawn, *scene.state.pile]) == ["skip", "trade", "weapon", "zombie"]


def test_ruling_4_a_turn_begins_with_the_players_own_draw_move():
    scene = Scene(["skip", "skip"], "skip").draw().discard("skip")
    assert (scene.drawers, scene.to_act, scene.legal) == ([0], 1, {Draw()})


@pytest.mark.parametrize(
    ("pile", "draws", "alive"),
    [("zombie weapon", 1, False), ("trade zombie", 2, False), ("weapon zombie", 2, True)],
)
def test_ruling_4_with_an_empty_hand_either_card_may_be_a_zombie(pile, draws, alive):
    scene = Scene(["", "skip", "skip"], pile).draw()
    assert (len(scene.drawers), scene.view.alive[0], scene.to_act) == (draws, alive, 1)


def test_ruling_5_a_forced_draw_into_an_empty_hand_is_kept():
    scene = Scene(["special_delivery", "skip", ""], "skip trade").draw()
    scene.play("special_delivery", 2)
    assert (scene.hands[2], scene.to_act, scene.view.phase) == ("trade", 1, "draw")


@pytest.mark.parametrize("card", ["take_a_chance", "all_together_now"])
def test_ruling_6_on_your_turn_either_card_may_go_also_after_an_extra_draw(card):
    scene = Scene([card, "skip"], "reverse skip").draw()
    assert scene.legal == {Play(card), Discard(card), Play("reverse"), Discard("reverse")}
    scene.play(card)
    assert scene.legal == {Play("reverse"), Discard("reverse"), Play("skip"), Discard("skip")}


@pytest.mark.parametrize(
    ("drawn", "legal"),
    [("skip", {Play("skip"), Discard("skip")}), ("weapon", {Discard("weapon")})],
)
def test_ruling_6_anyone_else_may_use_only_the_card_just_drawn(drawn, legal):
    scene = Scene(["special_delivery", "reverse"], f"skip {drawn}").draw()
    assert scene.play("special_delivery", 1).legal == legal


def test_ruling_7_a_held_weapon_is_used_without_asking():
    scene = Scene(["weapon", "skip"], "zombie").draw()
    assert (scene.seen("defended"), scene.to_act) == ([{"seat": 0}], 1)


def test_ruling_8_playing_skip_equals_discarding_it():
    def after_the_draw():
        return Scene(["skip", "trade", "trade"], "reverse").draw()

    assert after_the_draw().play("skip").state == after_the_draw().discard("skip").state


def test_ruling_8_skip_out_of_turn_does_nothing():
    scene = Scene(["special_delivery", "trade", "trade"], "trade skip").draw()
    scene.play("special_delivery", 1).play("skip")
    assert (scene.view.turn_seat, scene.legal) == (1, {Draw()})


@pytest.mark.parametrize(
    ("held", "drawn"), [("trade", "skip"), ("trade", "zombie"), ("weapon", "zombie")]
)
def test_ruling_8_owed_draws_outlast_a_skip_a_death_and_a_spent_weapon(held, drawn):
    scene = Scene([held, "trade", "trade"], f"all_together_now {drawn}").draw()
    scene.play("all_together_now")
    if drawn == "skip":
        scene.play("skip")
    scene.discard("skip").discard("skip")
    assert scene.drawers == [0, 0, 1, 2]


def test_ruling_9_all_together_now_starts_with_its_player_in_the_direction_of_that_moment():
    scene = Scene(["reverse", "trade", "trade", "all_together_now"], "trade trade reverse skip")
    scene.draw().play("reverse").draw().play("all_together_now")
    scene.play("reverse").discard("skip").discard("skip").discard("skip")
    assert scene.drawers[2:] == [3, 2, 1, 0]
    assert scene.view.turn_seat == 0


def test_ruling_9_players_who_are_out_by_then_are_passed_over():
    scene = Scene(["all_together_now", "trade", "trade"], "trade special_delivery zombie").draw()
    scene.play("all_together_now").play("special_delivery", 1).discard("skip")
    assert scene.drawers == [0, 0, 1, 2]


def test_ruling_10_nested_effects_resolve_depth_first_and_the_view_says_why():
    pile = "trade skip special_delivery take_a_chance reverse"
    scene = Scene(["all_together_now", "trade", "trade", "trade"], pile).draw()
    scene.play("all_together_now").discard("skip").play("special_delivery", 3)
    scene.play("take_a_chance")
    assert (scene.to_act, scene.view.to_act, scene.view.turn_seat) == (3, 3, 0)
    assert scene.view.chain == (
        ForcedDraws(0, "all_together_now", drawer=1, owed=(2, 3)),
        ForcedDraws(1, "special_delivery", drawer=3, owed=()),
        ForcedDraws(3, "take_a_chance", drawer=3, owed=()),
    )
    scene.discard("reverse").discard("skip").discard("skip")
    assert scene.drawers == [0, 0, 1, 3, 3, 2, 3]
    assert (scene.view.chain, scene.view.turn_seat) == ((), 1)


def test_ruling_10_a_played_card_reaches_the_discards_before_its_effect():
    scene = Scene(["weapon", "skip"], "take_a_chance", under="", discards="zombie").draw()
    assert scene.play("take_a_chance").seen("reshuffled") == [{"count": 2}]


def test_ruling_10_the_turn_stays_with_a_player_who_is_out_until_owed_draws_are_settled():
    scene = Scene(["all_together_now", "trade", "trade"], "trade zombie").draw()
    scene.play("all_together_now")
    assert (scene.view.alive[0], scene.view.turn_seat, scene.to_act) == (False, 0, 1)


def test_ruling_10_the_turns_seat_chooses_freely_even_in_a_draw_forced_by_another():
    scene = Scene(["special_delivery", "trade"], "reverse special_delivery weapon").draw()
    scene.play("special_delivery", 1).play("special_delivery", 0)
    assert scene.legal == {Play("reverse"), Discard("reverse"), Discard("weapon")}


def test_ruling_11_the_game_ends_when_one_is_left_even_with_draws_owed():
    scene = Scene(["all_together_now", "trade"], "trade zombie zombie").draw()
    scene.play("all_together_now")
    assert (scene.result, scene.drawers, scene.view.chain) == ((2, 1), [0, 0], ())


def test_ruling_12_trade_needs_a_target_who_holds_a_card():
    scene = Scene(["trade", "", "skip"], "weapon").draw()
    assert {move for move in scene.legal if isinstance(move, Play)} == {Play("trade", 2)}
    assert Scene(["trade", ""], "trade").draw().legal == {Discard("trade")}


def test_ruling_12_only_the_two_traders_learn_the_cards():
    scene = Scene(["trade", "skip", "weapon"], "reverse").draw().play("trade", 2)
    public = {"seat": 0, "target": 2}
    for reader in (0, 2):
        assert scene.seen("traded", reader) == [public | {"gave": "reverse", "got": "weapon"}]
    for reader in (1, None):
        assert scene.seen("traded", reader) == [public]


def test_ruling_13_any_living_opponent_may_be_searched_whatever_they_hold():
    scene = Scene(["trade", "no_weapons_allowed", "weapon", "skip", ""], "zombie weapon")
    scene.draw().draw()
    assert {move.target for move in scene.legal if isinstance(move, Play)} == {2, 3, 4}


@pytest.mark.parametrize(("held", "left"), [("trade", "trade"), ("weapon", "")])
def test_ruling_13_a_search_takes_only_a_weapon_and_shows_nothing_else(held, left):
    scene = Scene(["no_weapons_allowed", held], "skip").draw().play("no_weapons_allowed", 1)
    assert scene.hands[1] == left
    assert scene.seen("searched", 0) == [{"seat": 0, "target": 1, "found": held == "weapon"}]
    assert "trade" not in scene.view.discards


def test_ruling_14_reverse_works_out_of_turn():
    scene = Scene(["special_delivery", "skip", "skip"], "skip reverse").draw()
    assert scene.play("special_delivery", 1).play("reverse").view.turn_seat == 2


def test_ruling_14_with_two_players_reverse_changes_nothing():
    scene = Scene(["reverse", "skip"], "skip").draw().play("reverse")
    assert scene.view.turn_seat == 1
    assert scene.draw().discard("skip").view.turn_seat == 0


def test_ruling_15_discards_are_face_up_a_zombie_is_shown_and_other_draws_are_private():
    scene = Scene(["skip", "weapon"], "trade zombie").draw().discard("skip").draw()
    assert scene.view.discards == ("skip", "weapon", "zombie")
    assert scene.seen("drew", 0) == [{"seat": 0, "card": "trade"}, {"seat": 1, "card": "zombie"}]
    for reader in (1, None):
        assert scene.seen("drew", reader) == [{"seat": 0}, {"seat": 1, "card": "zombie"}]


def test_ruling_16_ranks_follow_the_order_of_elimination_and_leaving_counts():
    scene = Scene(["skip"] * 4, "zombie zombie").draw()
    scene.leave(3)
    assert GAME.standing(scene.state) == (4, 1, 1, 3)
    assert scene.draw().result == (4, 2, 1, 3)


def test_ruling_16_a_leavers_pending_choice_is_dropped_and_owed_draws_go_on():
    scene = Scene(["all_together_now", "trade", "trade"], "trade skip reverse").draw()
    scene.play("all_together_now").discard("skip").leave(1)
    assert scene.view.discards[-2:] == ("trade", "reverse")
    assert (scene.to_act, scene.view.phase, scene.view.turn_seat) == (2, "choose", 0)


def test_ruling_16_leaving_passes_on_the_turn_but_does_not_disturb_anothers_choice():
    scene = Scene(["skip"] * 4, "trade")
    scene.leave(0)
    scene.draw().leave(2)
    assert (scene.to_act, scene.view.phase, scene.hands[1]) == (1, "choose", "skip trade")


def test_ruling_16_an_eliminated_player_keeps_their_rank_and_learns_no_more_than_a_spectator():
    scene = Scene(["skip", "trade", "weapon"], "zombie").draw()
    before = scene.state
    assert scene.leave(0).state == before
    scene.draw().play("trade", 2)
    assert GAME.private(scene.state, 0).hand == ()
    for kind in ("drew", "traded"):
        assert scene.seen(kind, 0) == scene.seen(kind, None)


def test_ruling_17_a_match_of_5000_moves_is_a_shared_win_of_those_alive():
    scene = Scene(["skip"] * 3, "zombie", moves=4_997).draw().draw()
    assert scene.result is None
    assert scene.discard("skip").result == (3, 1, 1)
    assert scene.seen("move_limit_reached") == [{}]


@pytest.mark.parametrize(
    ("held", "drawn", "discarded"),
    [("weapon", "trade", "trade"), ("trade", "weapon", "trade"), ("weapon", "weapon", "weapon")],
)
def test_ruling_18_a_clock_draws_or_discards_and_keeps_a_weapon(held, drawn, discarded):
    scene = Scene([held, "skip"], drawn)
    assert GAME.default_move(scene.state) == Draw()
    assert GAME.default_move(scene.draw().state) == Discard(discarded)


def test_ruling_18_out_of_turn_a_drawn_weapon_cannot_be_kept():
    scene = Scene(["special_delivery", "skip"], "skip weapon").draw().play("special_delivery", 1)
    assert GAME.default_move(scene.state) == Discard("weapon")


def test_tally_counts_one_seats_deeds():
    pile = "special_delivery zombie zombie no_weapons_allowed"
    scene = Scene(["skip", "skip", "weapon", "weapon", "weapon"], pile)
    scene.draw().play("special_delivery", 1).draw().draw().play("no_weapons_allowed", 4)
    tallies = [+Counter(GAME.tally(scene.events, seat)) for seat in range(4)]
    assert tallies == [
        {"turns": 1, "knockouts": 1},
        {"zombies": 1},
        {"turns": 1, "zombies": 1, "defended": 1},
        {"turns": 1, "confiscated": 1},
    ]
