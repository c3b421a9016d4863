"""The base game: each rule and each ruling."""

from collections import Counter

import pytest
from msgspec.structs import replace

from games.engine import MOVE_LIMIT, Chance
from tests.zombie_dice.scripted import Match
from zombie_dice.dice import SIDES
from zombie_dice.game import GAME
from zombie_dice.moves import ROLL, STOP

THREE_GREEN_BRAINS = "green brain, green brain, green brain"


def with_nine_brains():
    match = Match().roll(THREE_GREEN_BRAINS).roll(THREE_GREEN_BRAINS)
    match.roll("yellow brain, yellow brain, yellow brain")
    return match


@pytest.mark.parametrize(
    ("die", "brains", "footsteps", "shotguns"),
    [("green", 3, 2, 1), ("yellow", 2, 2, 2), ("red", 1, 2, 3)],
)
def test_rule_the_sides_of_each_colour(die, brains, footsteps, shotguns):
    assert Counter(SIDES[die]) == {"brain": brains, "footsteps": footsteps, "shotgun": shotguns}


def test_rule_every_turn_opens_with_13_dice_in_the_cup():
    match = Match()
    assert match.view["cup"] == {"green": 6, "yellow": 4, "red": 3}
    match.roll("green brain, yellow footsteps, red shotgun").stop()
    assert match.view["cup"] == {"green": 6, "yellow": 4, "red": 3}
    assert match.view["footsteps"] == match.view["shotguns"] == {"green": 0, "yellow": 0, "red": 0}


def test_rule_a_roll_draws_three_dice():
    match = Match().roll("green brain, yellow footsteps, red shotgun")
    assert match.view["cup"] == {"green": 5, "yellow": 3, "red": 2}
    assert match.events == [
        {
            "type": "rolled",
            "seat": 0,
            "dice": [
                {"die": "green", "face": "brain"},
                {"die": "yellow", "face": "footsteps"},
                {"die": "red", "face": "shotgun"},
            ],
            "brains": 1,
            "shotgun_total": 1,
        }
    ]


def test_rule_brains_and_shotguns_add_up_over_the_turn():
    match = Match().roll("green brain, green brain, red shotgun")
    match.roll("yellow brain, green brain, yellow shotgun")
    assert (match.view["brains"], match.view["shotgun_total"]) == (4, 2)
    assert match.heap("shotguns") == {"yellow": 1, "red": 1}
    assert match.heap("brain_dice") == {"green": 3, "yellow": 1}


@pytest.mark.parametrize("last_face", ["brain", "shotgun"])
def test_rule_three_or_more_shotguns_bust_and_banked_brains_are_safe(last_face):
    match = Match(scores=[5, 0]).roll("green brain, red shotgun, red shotgun")
    match.roll(f"green brain, yellow shotgun, yellow {last_face}")
    assert match.events[-1] == {"type": "busted", "seat": 0, "brains": 2 + (last_face == "brain")}
    assert (match.view["scores"], match.to_act) == ([5, 0], 1)


def test_rule_stopping_banks_the_turn():
    match = Match(scores=[5, 0]).bank(2)
    assert match.events == [{"type": "banked", "seat": 0, "brains": 2, "score": 7}]
    assert (match.view["scores"], match.view["brains"], match.to_act) == ([7, 0], 0, 1)


def test_rule_footsteps_are_rolled_again_with_new_dice_to_make_three():
    for step in range(30):
        match = Match().roll("green brain, green brain, red footsteps")
        match.move(ROLL, Chance("footsteps", step))
        rolled = match.events[0]
        assert (rolled["dice"][0]["die"], len(rolled["dice"]), rolled["rerolled"]) == ("red", 3, 1)
        assert match.to_act == 1 or sum(match.view["cup"].values()) == 8


def test_rule_three_footsteps_draw_nothing():
    match = Match().roll("green footsteps, yellow footsteps, red footsteps")
    match.roll("green brain, yellow brain, red brain")
    assert match.view["cup"] == {"green": 5, "yellow": 3, "red": 2}


def test_rule_a_cup_of_one_die_takes_back_the_brain_dice_but_not_the_shotguns():
    match = with_nine_brains().roll("yellow brain, red shotgun, red shotgun")
    assert (match.heap("cup"), match.view["cup_short"]) == ({"red": 1}, True)
    match.roll(THREE_GREEN_BRAINS)
    assert match.events[0]["refilled"]
    assert match.heap("cup") == {"green": 3, "yellow": 4, "red": 1}
    assert match.heap("shotguns") == {"red": 2}
    assert match.stop().view["scores"] == [13, 0]


def test_rule_returned_brains_are_still_lost_on_a_bust():
    match = with_nine_brains().roll("yellow brain, red shotgun, red shotgun")
    match.roll("green shotgun, green footsteps, green footsteps")
    assert match.events[-1] == {"type": "busted", "seat": 0, "brains": 10}
    assert match.view["scores"] == [0, 0]


def test_rule_banking_13_makes_this_round_the_last_and_most_brains_wins():
    match = Match(3, scores=[11, 12, 4]).bank(2)
    assert match.events[-1] == {"type": "last_round", "seat": 0, "score": 13, "to_play": [1, 2]}
    assert (match.view["phase"], match.view["needs"]) == ("last_round", [None, 2, 10])
    match.bank(3)
    assert (match.result, match.view["needs"]) == (None, [None, None, 12])
    assert match.bust().result == (2, 1, 3)
    assert (match.to_act, match.moves, match.view["phase"]) == (None, [], "over")


def test_rule_13_brains_that_are_not_banked_end_nothing():
    match = Match(scores=[12, 0]).roll(THREE_GREEN_BRAINS).bust().bank(1)
    assert (match.view["phase"], match.view["round"], match.view["needs"]) == ("race", 2, [1, 12])


def test_rule_leaders_who_tie_play_a_tiebreak_among_themselves():
    match = Match(3, scores=[12, 3, 11]).bank(1).bank(1).bank(2)
    assert match.events[-1] == {"type": "tiebreak", "seats": [0, 2], "score": 13}
    assert (match.view["phase"], match.view["to_play"]) == ("tiebreak", [0, 2])
    assert match.bank(1).view["needs"] == [None, None, 2]
    assert match.bank(2).result == (2, 3, 1)


def test_ruling_1_a_turn_starts_with_a_roll_and_may_stop_with_no_brains():
    match = Match()
    assert match.moves == ["roll"]
    match.roll("green footsteps, green footsteps, red shotgun")
    assert match.moves == ["roll", "stop"]
    assert (match.stop().view["scores"], match.moves) == ([0, 0], ["roll"])


def test_ruling_2_the_game_ends_at_once_when_the_last_seat_reaches_13():
    match = Match(3, first_seat=1, scores=[12, 12, 12]).bust().bust()
    assert match.to_act == 0
    assert match.bank(1).result == (1, 2, 2)
    assert [event["type"] for event in match.events] == ["banked"]


def test_ruling_2_players_earlier_in_the_round_get_no_further_turn():
    match = Match(3, first_seat=2, scores=[12, 0, 12]).bust().bank(1)
    assert match.view["to_play"] == [1]
    assert match.bust().result == (1, 3, 2)


def test_ruling_3_brain_dice_stay_out_while_the_cup_is_just_enough():
    match = with_nine_brains().roll("yellow brain, red footsteps, red footsteps")
    assert not match.view["cup_short"]
    match.roll("red footsteps, red footsteps, red footsteps")
    match.roll("red footsteps, red footsteps, red brain")
    assert "refilled" not in match.events[0]
    assert (match.heap("cup"), match.view["cup_short"]) == ({}, True)


def test_ruling_4_a_second_tie_brings_another_tiebreak_among_those_still_tied():
    match = Match(3, first_seat=1, scores=[12, 12, 12]).bank(1).bank(1).bank(1)
    assert match.view["to_play"] == [1, 2, 0]
    match.bank(2).bank(1).bank(2)
    assert match.events[-1] == {"type": "tiebreak", "seats": [1, 0], "score": 15}
    match.bust().bank(1)
    assert (match.view["scores"], match.result) == ([16, 15, 14], (1, 2, 3))


def test_ruling_5_equal_scores_share_a_rank():
    assert Match(4, scores=[12, 7, 7, 1]).bank(1).bust().bust().bust().result == (1, 2, 2, 4)


def test_ruling_5_a_leaver_forfeits_the_turn_in_progress():
    match = Match(3).roll(THREE_GREEN_BRAINS).leave(0)
    assert match.events == [{"type": "forfeited", "seat": 0, "brains": 3}]
    assert (match.view["scores"], match.to_act, match.moves) == ([0, 0, 0], 1, ["roll"])


def test_ruling_5_leaving_out_of_turn_does_not_disturb_the_turn():
    match = Match(3).roll(THREE_GREEN_BRAINS).leave(1)
    assert (match.view["brains"], match.view["to_play"], match.view["left"]) == (3, [0, 2], [1])


def test_ruling_5_leavers_rank_below_all_who_stay_and_above_earlier_leavers():
    match = Match(4, scores=[0, 12, 9, 1]).leave(1).leave(3).leave(2)
    assert match.result == (1, 4, 2, 3)


@pytest.mark.parametrize("ending", ["finish_round", "last_chance"])
def test_ruling_5_a_leavers_score_no_longer_counts_for_the_goal(ending):
    match = Match(4, scores=[0, 12, 0, 0], ending=ending).bust().bank(1).leave(1)
    assert match.events == [{"type": "last_round_called_off"}]
    assert (match.view["phase"], match.view["to_play"]) == ("race", [2, 3])
    assert match.bust().bust().view["to_play"] == [0, 2, 3]


def test_ruling_5_a_leavers_score_no_longer_counts_for_a_tie():
    match = Match(3, scores=[12, 12, 0]).bank(1).bank(1).leave(0).bust()
    assert match.result == (3, 1, 2)


def test_ruling_5_the_round_keeps_its_boundary_when_the_starting_player_leaves():
    match = Match(3, scores=[0, 0, 12]).bust().leave(0).bust().bank(1)
    assert match.result == (3, 2, 1)


def test_ruling_5_the_last_round_ends_when_its_last_player_leaves():
    assert Match(3, scores=[12, 0, 5]).bank(1).bust().leave(2).result == (1, 2, 3)


def test_ruling_5_the_last_tied_leader_left_wins():
    match = Match(3, scores=[12, 12, 0]).bank(1).bank(1).bust().bank(3)
    assert match.leave(0).result == (3, 1, 2)


def test_ruling_6_the_round_starts_with_the_seat_that_the_table_picked():
    match = Match(4, first_seat=2)
    assert (match.view["first_seat"], match.view["to_play"]) == (2, [2, 3, 0, 1])


def test_ruling_7_a_table_seats_2_to_12():
    assert (GAME.min_players, GAME.max_players) == (2, 12)


def test_ruling_7_a_match_ends_at_5000_moves_ranked_by_score():
    match = Match(3, scores=[1, 4, 1])
    match.state = replace(match.state, moves=MOVE_LIMIT - 2)
    assert match.roll(THREE_GREEN_BRAINS).result is None
    assert match.roll(THREE_GREEN_BRAINS).result == (2, 1, 2)
    assert (match.state.moves, match.events[-1]) == (5000, {"type": "move_limit"})


def test_ruling_8_a_clock_stops_where_that_is_legal_and_otherwise_rolls():
    match = Match()
    assert GAME.default_move(match.state) == ROLL
    assert GAME.default_move(match.roll(THREE_GREEN_BRAINS).state) == STOP


def test_the_roll_that_ended_a_turn_stays_in_the_view_until_the_next_roll():
    match = Match().roll(THREE_GREEN_BRAINS).bust()
    assert match.view["last_roll"] == {
        "seat": 0,
        "dice": [{"die": "red", "face": "shotgun"}] * 3,
        "brains": 3,
        "shotgun_total": 3,
        "ended": "busted",
    }
    assert match.roll(THREE_GREEN_BRAINS).view["last_roll"]["ended"] is None


def test_tally_counts_one_seats_turns():
    match = Match().bank(2).bank(3).roll(THREE_GREEN_BRAINS).bust().bust().bank(1)
    tally = GAME.tally(match.log, 0)
    assert tally == {
        "turns": 3, "busts": 1, "brains": 3, "best_turn": 2, "worst_bust": 3, "rolls": 4,
    }  # fmt: skip
    assert {statistic.key for statistic in GAME.statistics} <= set(tally)


def test_when_time_is_called_only_banked_brains_count():
    match = Match(3, scores=[2, 4, 9]).leave(2).roll(THREE_GREEN_BRAINS)
    assert GAME.standing(match.state) == (2, 1, 3)
