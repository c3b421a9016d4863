"""Double Feature, the School Bus, and the two together."""

from collections import Counter

import pytest

from tests.zombie_dice.scripted import DOUBLE_FEATURE, HORDE, SCHOOL_BUS, Match
from zombie_dice.dice import SIDES

GREEN_BRAINS = "green brain, green brain, green brain"


def double_feature():
    return Match(expansions=DOUBLE_FEATURE)


def at_the_bus_stop(first_roll=GREEN_BRAINS, expansions=SCHOOL_BUS):
    return Match(expansions=expansions).roll(first_roll)


def test_the_base_game_shows_nothing_of_the_expansions():
    match = Match().roll(GREEN_BRAINS)
    assert not {"helmet", "drink", "on_bus", "set_aside"} & set(match.view)
    assert match.moves == ["roll", "stop"]


def test_double_feature_swaps_three_dice_and_keeps_13():
    cup = {"green": 5, "yellow": 2, "red": 3, "hunk": 1, "hottie": 1, "santa": 1}
    assert double_feature().view["cup"] == cup


@pytest.mark.parametrize(
    ("die", "sides"),
    [
        ("hunk", "footsteps footsteps shotgun shotgun double_shotgun double_brain"),
        ("hottie", "footsteps footsteps footsteps shotgun shotgun brain"),
        ("santa", "brain shotgun footsteps double_brain energy_drink helmet"),
        (
            "bus",
            "brain brain double_brain triple_brain shotgun double_shotgun brain_shotgun "
            "double_brain_shotgun stop yield dead_end run_over",
        ),
    ],
)
def test_the_sides_of_the_expansion_dice(die, sides):
    assert Counter(SIDES[die]) == Counter(sides.split())


def test_a_double_shotgun_counts_twice():
    match = double_feature().roll("hunk double_shotgun, red shotgun, green brain")
    assert match.events[-1]["type"] == "busted"


def test_a_rescued_hunk_loses_two_brains_and_returns_to_the_cup():
    match = double_feature().roll("hunk double_brain, green brain, green brain")
    assert (match.view["brains"], match.heap("rescuable")) == (4, {"hunk": 2})
    match.roll("hottie shotgun, green footsteps, green footsteps")
    assert (match.view["brains"], match.events[0]["rescued"]) == (2, ["hunk"])
    assert (match.view["cup"]["hunk"], match.heap("brain_dice")) == (1, {"green": 2})


def test_one_shotgun_rescues_both_others_in_the_same_roll():
    match = double_feature().roll("hottie brain, santa brain, hunk double_shotgun")
    assert (match.view["brains"], match.events[0]["rescued"]) == (0, ["hottie", "santa"])
    assert sum(match.view["cup"].values()) == 12


def test_an_ordinary_or_an_earlier_shotgun_rescues_nobody():
    match = double_feature().roll("hunk shotgun, green brain, green brain")
    assert match.roll("hottie brain, red shotgun, green brain").view["brains"] == 4


def test_santas_double_brain_is_a_gift():
    match = double_feature().roll("santa double_brain, hunk shotgun, green brain")
    assert (match.view["brains"], match.view["cup"]["santa"]) == (3, 0)


def test_ruling_the_drink_turns_green_footsteps_into_brains_from_its_own_roll_on():
    match = double_feature().roll("green footsteps, red footsteps, santa energy_drink")
    assert match.events[0]["dice"][0] == {"die": "green", "face": "footsteps", "counts_as": "brain"}
    assert (match.view["brains"], match.heap("footsteps")) == (1, {"red": 1})
    match.roll("red footsteps, green footsteps, yellow footsteps")
    assert (match.view["brains"], match.heap("brain_dice")) == (2, {"green": 2})
    assert not match.stop().view["drink"]


def test_ruling_the_helmet_takes_four_shotguns_from_its_own_roll_on():
    match = double_feature().roll("red shotgun, red shotgun, green brain")
    match.roll("red shotgun, santa helmet, green brain")
    assert (match.to_act, match.view["shotgun_total"], match.view["shotgun_limit"]) == (0, 3, 4)
    match.roll("green shotgun, green brain, green brain")
    assert (match.events[-1]["type"], match.view["helmet"]) == ("busted", False)


@pytest.mark.parametrize(("face", "flag"), [("helmet", "helmet"), ("energy_drink", "drink")])
def test_ruling_a_short_cup_takes_back_heroes_for_good_but_not_a_drink_or_helmet(face, flag):
    match = double_feature().roll(f"hunk double_brain, santa {face}, green brain")
    match.roll(GREEN_BRAINS).roll("green brain, yellow brain, yellow brain")
    match.roll("red brain, red brain, red brain")
    match.roll("hottie shotgun, green brain, green brain")
    assert "rescued" not in match.events[0]
    assert (match.view["brains"], match.view[flag]) == (14, True)
    assert match.heap("cup") == {"green": 3, "yellow": 2, "red": 3, "hunk": 1}


def test_the_bus_takes_the_place_of_a_drawn_die_after_the_first_roll():
    assert Match(expansions=SCHOOL_BUS).moves == ["roll"]
    assert at_the_bus_stop("red footsteps, red footsteps, red footsteps").moves == ["roll", "stop"]
    match = at_the_bus_stop("green brain, red footsteps, red footsteps")
    match.bus("red brain, red brain, bus brain")
    assert (match.events[0]["bus"], match.view["on_bus"]) == ("boarded", True)
    assert sum(match.view["cup"].values()) == 10


def test_the_bus_waits_for_a_player_who_lets_it_pass():
    assert "bus" in at_the_bus_stop().roll(GREEN_BRAINS).moves


@pytest.mark.parametrize(
    ("face", "brains", "shotguns"),
    [
        ("brain", 1, 0),
        ("double_brain", 2, 0),
        ("triple_brain", 3, 0),
        ("shotgun", 0, 1),
        ("double_shotgun", 0, 2),
        ("brain_shotgun", 1, 1),
        ("double_brain_shotgun", 2, 1),
    ],
)
def test_the_buss_brains_and_shotguns_are_counted_and_it_can_roll_again(face, brains, shotguns):
    match = at_the_bus_stop().bus(f"red footsteps, red footsteps, bus {face}")
    assert (match.view["brains"], match.view["shotgun_total"]) == (3 + brains, shotguns)
    assert (match.heap("shotguns"), match.moves) == ({}, ["roll", "stop", "bus"])


def test_stop_ends_the_turn_and_banks_it():
    match = at_the_bus_stop().bus("green brain, red shotgun, bus stop")
    assert match.events[-1]["forced_by"] == "bus_stop"
    assert (match.view["scores"], match.to_act) == ([4, 0], 1)


def test_stop_does_not_save_a_roll_that_busts():
    match = at_the_bus_stop("green brain, red shotgun, red shotgun")
    assert match.bus("green brain, red shotgun, bus stop").events[-1]["type"] == "busted"


def test_yield_turns_only_this_rolls_shotguns_into_footsteps():
    match = at_the_bus_stop("green brain, red shotgun, red shotgun")
    match.bus("red shotgun, yellow shotgun, bus yield")
    assert (match.view["shotgun_total"], match.heap("footsteps")) == (2, {"yellow": 1, "red": 1})


def test_dead_end_turns_this_rolls_footsteps_into_brains():
    match = at_the_bus_stop().bus("red footsteps, yellow footsteps, bus dead_end")
    assert (match.view["brains"], match.heap("footsteps")) == (5, {})


def test_run_over_costs_a_brain_moves_no_die_and_ends_the_ride():
    match = at_the_bus_stop().bus("red footsteps, red shotgun, bus run_over")
    assert (match.view["brains"], match.heap("brain_dice")) == (2, {"green": 3})
    assert (match.heap("footsteps"), match.moves) == ({"red": 1}, ["roll", "stop"])


def test_ruling_a_turns_brains_never_fall_below_zero():
    match = at_the_bus_stop("green footsteps, green footsteps, red shotgun")
    assert match.bus("green footsteps, green footsteps, bus run_over").view["brains"] == 0


def test_staying_on_sets_the_footsteps_aside_and_draws_two():
    match = at_the_bus_stop().bus("red footsteps, red footsteps, bus brain")
    match.bus("green brain, yellow brain, bus brain")
    assert (match.events[0]["bus"], match.heap("set_aside")) == ("stayed", {"red": 2})


def test_getting_off_rolls_the_footsteps_again_and_the_bus_is_gone_for_the_turn():
    match = at_the_bus_stop().bus("red footsteps, yellow brain, bus brain")
    match.roll("red brain, green brain, green brain")
    assert (match.events[0]["bus"], match.moves) == ("got_off", ["roll", "stop"])
    assert "bus" in match.stop().roll(GREEN_BRAINS).moves


def test_ruling_one_may_get_off_with_no_footsteps():
    match = at_the_bus_stop().bus("yellow brain, yellow brain, bus brain").roll(GREEN_BRAINS)
    assert (match.view["brains"], match.view["on_bus"]) == (9, False)


def test_ruling_dice_set_aside_return_with_the_brain_dice():
    match = at_the_bus_stop().roll(GREEN_BRAINS)
    for die in ("yellow", "yellow", "red"):
        match.bus(f"{die} footsteps, {die} footsteps, bus brain")
    match.bus("green brain, green brain, bus brain")
    assert match.heap("cup") == {"green": 4, "yellow": 4, "red": 3}
    assert match.heap("set_aside") == {}


def test_ruling_a_shotgun_turned_by_yield_rescues_nobody():
    match = at_the_bus_stop("hottie brain, green brain, green brain", HORDE)
    match.bus("hunk double_shotgun, green brain, bus yield")
    assert (match.view["brains"], match.view["shotgun_total"]) == (4, 0)


def test_the_buss_own_shotgun_rescues_nobody():
    match = at_the_bus_stop("hottie brain, green brain, green brain", HORDE)
    assert match.bus("green brain, green brain, bus shotgun").view["brains"] == 5


def test_ruling_yield_applies_before_the_energy_drink():
    match = at_the_bus_stop("santa energy_drink, green brain, green brain", HORDE)
    match.bus("green shotgun, red shotgun, bus yield")
    assert (match.view["brains"], match.heap("footsteps")) == (3, {"red": 1})


def test_ruling_a_die_turned_into_a_brain_is_worth_one_and_can_be_rescued():
    match = at_the_bus_stop(expansions=HORDE).bus("hunk footsteps, santa footsteps, bus dead_end")
    assert match.view["brains"] == 5
    match.bus("hottie shotgun, red footsteps, bus brain")
    assert (match.view["brains"], match.events[0]["rescued"]) == (4, ["hunk", "santa"])
