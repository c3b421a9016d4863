"""Goals, endings, tiebreaks, teams and hidden odds."""

import msgspec
import pytest

from games.engine import codec
from tests.zombie_dice.scripted import HORDE, Match
from zombie_dice.game import GAME
from zombie_dice.options import DiceOptions


def test_the_defaults_are_the_printed_game():
    assert codec.to_json_value(codec.parse_options(GAME, {})) == {
        "goal": 13,
        "ending": "finish_round",
        "tiebreak": "extra_round",
        "teams": False,
        "expansions": [],
        "show_odds": True,
    }


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        ({"goal": 4}, "goal"),
        ({"goal": 51}, "goal"),
        ({"goal": True}, "goal"),
        ({"ending": "never"}, "ending"),
        ({"expansions": ["sequel"]}, "expansions"),
        ({"expansions": ["school_bus"] * 9}, "expansions"),
        ({"colour": "red"}, "colour"),
    ],
)
def test_bad_options_are_refused_by_name(raw, cause):
    with pytest.raises(msgspec.ValidationError, match=cause):
        codec.parse_options(GAME, raw)


def test_expansions_may_repeat_and_come_in_any_order():
    raw = {"expansions": ["school_bus", "double_feature", "school_bus"]}
    assert codec.parse_options(GAME, raw).expansions == HORDE


def test_the_schema_has_a_title_and_labels_for_the_form():
    for field in msgspec.json.schema(DiceOptions)["$defs"]["DiceOptions"]["properties"].values():
        assert field["title"]
        assert field["description"]
        assert set(field.get("x-labels", ())) == set(field.get("items", field).get("enum", ()))


def test_goal_moves_the_finish_line():
    match = Match(scores=[12, 17], goal=20).bank(3)
    assert (match.view["phase"], match.view["needs"]) == ("race", [5, 3])
    assert match.bank(3).result == (2, 1)


def test_last_chance_gives_every_other_player_exactly_one_more_turn():
    match = Match(3, scores=[12, 12, 12], ending="last_chance").bust().bank(1)
    assert match.events[-1]["to_play"] == [2, 0]
    assert match.bank(2).view["to_play"] == [0]
    assert match.bank(3).result == (1, 3, 2)


def test_a_tiebreak_after_a_last_chance_keeps_the_seat_order():
    match = Match(scores=[12, 12], ending="last_chance").bust().bank(1).bank(1)
    assert (match.view["phase"], match.view["to_play"]) == ("tiebreak", [0, 1])


def test_sudden_death_is_won_by_the_first_to_bank_the_goal():
    assert Match(3, scores=[12, 12, 0], ending="sudden_death").bank(1).result == (1, 2, 3)


def test_shared_tiebreak_lets_all_the_leaders_win():
    match = Match(3, scores=[12, 12, 0], tiebreak="shared").bank(1).bank(1).bust()
    assert match.result == (1, 1, 3)


def test_a_roll_off_is_one_roll_of_base_dice_with_no_bust_repeated_while_tied():
    match = Match(3, scores=[12, 12, 12], tiebreak="roll_off", expansions=HORDE)
    match.bank(1).bank(1).bank(1)
    assert match.events[-1]["roll_off"]
    assert match.heap("cup") == {"green": 6, "yellow": 4, "red": 3}
    assert (match.moves, match.view["bust_chance"]) == (["roll"], 0)

    match.bust()
    assert [event["type"] for event in match.events] == ["rolled", "banked"]
    match.roll("green brain, red shotgun, red shotgun").roll("red brain, red shotgun, red shotgun")
    assert (match.view["phase"], match.view["to_play"]) == ("roll_off", [1, 2])
    match.bust().roll("green brain, green brain, green footsteps")
    assert (match.view["scores"], match.result) == ([13, 14, 16], (3, 2, 1))
    assert GAME.tally(match.log, 2)["turns"] == 1


@pytest.mark.parametrize("players", range(2, 13))
def test_teams_need_an_even_number_of_four_or_more(players):
    fits = GAME.seating_problem(DiceOptions(teams=True), players) is None
    assert fits == (players in {4, 6, 8, 10, 12})
    assert GAME.seating_problem(DiceOptions(), players) is None


def test_ratings_are_told_who_partners_whom():
    assert GAME.teams(DiceOptions(teams=True), 6) == [0, 1, 2, 0, 1, 2]
    assert GAME.teams(DiceOptions(), 6) is None


def test_teams_share_a_score_and_partners_alternate():
    match = Match(6, first_seat=4, teams=True)
    order = []
    for brains in (1, 2, 3, 1, 0, 0, 0):
        order.append(match.to_act)
        match.bank(brains)
    assert order == [4, 5, 0, 1, 2, 3, 4]
    assert match.view["scores"] == [3, 2, 2, 3, 2, 2]


def test_a_team_round_is_one_turn_for_each_team_and_both_partners_are_ranked():
    match = Match(4, scores=[12, 3], teams=True).bank(1)
    assert (match.view["to_play"], match.view["needs"]) == ([1], [None, 11, None, 11])
    assert match.bust().result == (1, 2, 1, 2)


def test_partners_keep_alternating_in_a_tiebreak():
    match = Match(4, scores=[12, 12], teams=True).bank(1).bank(1)
    assert match.view["to_play"] == [2, 3]


def test_a_leavers_partner_plays_on_alone():
    match = Match(4, scores=[10, 0], teams=True).leave(2)
    order = []
    for _ in range(6):
        order.append(match.to_act)
        match.bank(1)
    assert order == [0, 1, 0, 3, 0, 1]
    assert match.result == (1, 2, 3, 2)


def test_the_last_team_left_wins():
    match = Match(4, scores=[9, 0], teams=True).leave(0)
    assert (match.result, match.to_act) == (None, 1)
    assert match.leave(2).result == (3, 1, 2, 1)


def test_show_odds_off_hides_both_bust_chances():
    match = Match(show_odds=False, expansions=HORDE).roll("green brain, red shotgun, red shotgun")
    assert "bus" in match.moves
    assert (match.view["bust_chance"], match.view["bus_bust_chance"]) == (None, None)
