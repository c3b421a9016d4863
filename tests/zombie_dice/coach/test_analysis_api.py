import csv
from pathlib import Path

import pytest

from tests.support.players import ok, refusal, started
from zombie_dice.coach import api as coach_api

ROUTE = "games/zombie-dice/analysis/"
FULL_CUP = {"green": 6, "yellow": 4, "red": 3}
HEROES = {"green": 5, "yellow": 2, "red": 3, "hunk": 1, "hottie": 1, "santa": 1}
DOUBLE_FEATURE = {"expansions": ["double_feature"]}
SCHOOL_BUS = {"expansions": ["school_bus"]}


def heap(green=0, yellow=0, red=0, **heroes):
    return {"green": green, "yellow": yellow, "red": red, **heroes}


def position(**changes):
    """One green brain and two red shotguns."""
    dice = {"cup": heap(5, 4, 1), "footsteps": heap(), "shotguns": heap(red=2)}
    return {"scores": [4, 2], "seat": 0, "brains": 1, **dice, **changes}


def solved_positions():
    """Computed independently of this project."""
    with Path(__file__).with_name("solved_positions.csv").open() as file:
        for row in csv.DictReader(file):
            numbers = {name: [float(n) for n in text.split()] for name, text in row.items()}
            stated = {
                "scores": [int(score) for score in numbers["scores"]],
                **{name: int(row[name]) for name in ("seat", "brains")},
                **{n: heap(*map(int, numbers[n])) for n in ("cup", "footsteps", "shotguns")},
            }
            yield stated, float(row["bust_chance"]), float(row["roll"]), float(row["stop"])


def test_the_solved_positions_without_signing_in(api):
    anyone, rows = api.anonymous(), list(solved_positions())
    assert len(rows) == 40
    for stated, bust, roll, stop in rows:
        assert ok(anyone.post(ROUTE, position=stated)) == {
            "bust_chance": pytest.approx(bust, abs=1e-8),
            "win_chance": pytest.approx({"roll": roll, "stop": stop}, abs=2e-6),
            "best": "roll" if roll > stop else "stop",
            "best_move": "roll" if roll > stop else "stop",
            "exact": True,
            "can_stop": True,
        }


@pytest.mark.parametrize(("scores", "roll"), [([0, 0], 0.464792), ([998, 998], 0.404424)])
def test_the_start_of_a_game_and_of_a_tiebreak(api, scores, roll):
    start = position(scores=scores, brains=0, cup=FULL_CUP, shotguns={})
    answer = ok(api.anonymous().post(ROUTE, position=start, options=None))
    assert answer["win_chance"]["roll"] == pytest.approx(roll, abs=2e-6)
    assert (answer["best"], answer["can_stop"], answer["exact"]) == ("roll", False, True)


@pytest.mark.parametrize(
    ("stated", "options"),
    [
        (position(scores=[4, 2, 9]), {}),
        (position(), {"goal": 20}),
        (position(scores=[0] * 12), {"goal": 50, "ending": "last_chance"}),
        (position(scores=[999, 0, 3], seat=1, brains=991), {}),
        (position(scores=[15, 15, 2]), {}),
        (position(cup={**HEROES, "red": 1, "green": 4}), DOUBLE_FEATURE),
        (position(brains=999, on_bus=True, scores=[999, 0], seat=1), SCHOOL_BUS),
    ],
)
def test_any_other_table_gets_an_estimate(api, stated, options):
    answer = ok(api.guest().post(ROUTE, position=stated, options=options))
    assert answer["exact"] is False
    assert all(0 <= chance <= 1 for chance in answer["win_chance"].values())


def test_the_bus_competes_in_best_move_and_leaves_best_as_documented(api):
    answer = ok(api.guest().post(ROUTE, position=position(scores=[0, 9]), options=SCHOOL_BUS))
    chances = answer["win_chance"]
    assert (answer["best_move"], max(chances, key=chances.get)) == ("bus", "bus")
    assert answer["best"] == max(["roll", "stop"], key=chances.get)
    assert answer["bus_bust_chance"] != answer["bust_chance"]


@pytest.mark.parametrize(
    ("stated", "options", "cause"),
    [
        (position(seat=2), {}, "seat must be a place"),
        (position(scores=[0]), {}, "length >= 2"),
        (position(scores=[0] * 13), {}, "length <= 12"),
        (position(scores=[0] * 7), {"teams": True}, "one score for each team"),
        (position(scores=[0, -1]), {}, ">= 0"),
        (position(scores=[0, 10**30]), {}, "<= 999"),
        (position(brains=1.5), {}, "got `float`"),
        (position(brains=True), {}, "got `bool`"),
        (position(cup={"blue": 1}), {}, "unknown field `blue`"),
        ({"scores": [0, 0]}, {}, "missing required field `seat`"),
        (position(scores=[4, 13]), {}, "game is already over"),
        (position(scores=[13, 4]), {}, "only in a tiebreak"),
        (position(scores=[4, 13], seat=1), {}, "only in a tiebreak"),
        (position(scores=[14, 13]), {}, "only in a tiebreak"),
        (position(scores=[13, 14], seat=1), {}, "only in a tiebreak"),
        (position(scores=[13, 13]), {"tiebreak": "roll_off"}, "no decision"),
        (position(scores=[13, 4], seat=1), {"ending": "sudden_death"}, "sudden death"),
        (position(scores=[0, 13, 0, 14], seat=2), {}, "game is already over"),
        (position(cup=heap(7, 4, 1)), {}, "Too many green dice"),
        (position(cup=heap(5, 4, 2)), {}, "Too many red dice: the position has 4"),
        (position(cup=heap(5, 4, 1, santa=1)), {}, "Too many santa dice"),
        (position(cup=heap(5, 4, 0), shotguns=heap(red=3)), {}, "is a bust"),
        (position(cup=heap(1, 4, 1), footsteps=heap(4)), {}, "at most 3"),
        (position(brains=0), {}, "more than the turn's 0"),
        (position(brains=5), {}, "other 4 cannot have come"),
        (position(brains=0, cup=heap(6, 4, 1)), {}, "Too few dice"),
        (position(brains=3, cup=FULL_CUP, shotguns={}), {}, "Too few dice"),
        (position(shotgun_total=1), {}, "does not fit"),
        (position(shotgun_total=0), {}, "does not fit"),
        (position(helmet=True), {}, "need Double Feature"),
        (position(on_bus=True), {}, "needs the School Bus"),
        (position(on_bus=True, bus="gone"), SCHOOL_BUS, "contradict"),
        (position(cup=heap(4, 4, 1), set_aside=heap(1)), SCHOOL_BUS, "only by staying"),
        (position(cup={**HEROES, "red": 1}, helmet=True), DOUBLE_FEATURE, "Too many santa"),
        (position(rescuable=heap(1)), {}, "can be rescued"),
        (
            position(cup=heap(4, 2, 1, hunk=1, hottie=1), footsteps=heap(1), drink=True),
            DOUBLE_FEATURE,
            "green footsteps count as brains",
        ),
    ],
)
def test_a_position_that_cannot_occur_is_refused_with_the_cause(api, stated, options, cause):
    response = api.anonymous().post(ROUTE, position=stated, options=options)
    assert refusal(response) == (400, "invalid")
    assert cause in response.json()["errors"]["position"][0]


@pytest.mark.parametrize("options", [{"goal": 4}, {"speed": 2}, []])
def test_bad_options_are_refused_under_their_own_name(api, options):
    response = api.anonymous().post(ROUTE, position=position(), options=options)
    assert refusal(response) == (400, "invalid")
    assert list(response.json()["errors"]) == ["options"]


def test_an_empty_request_says_what_is_missing(api):
    response = api.anonymous().http.post(f"/api/v1/{ROUTE}")
    assert refusal(response) == (400, "invalid")


def test_one_users_flood_is_throttled_and_leaves_the_others_alone(api, monkeypatch):
    rate = coach_api.ANALYSES_PER_USER
    monkeypatch.setattr(coach_api, "ANALYSES_PER_USER", type(rate)(rate.name, 2, 10**9))
    eager, other = api.guests(2)
    answers = [eager.post(ROUTE, position=position()) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    ok(other.post(ROUTE, position=position()))


def test_a_practice_tables_hint_agrees_with_the_analysis_of_its_view(api):
    players = api.guests(2)
    code = started(players, practice=True)
    table = players[0].table(code)
    while len(players[table["to_act"]].table(code)["you"]["legal_moves"]) == 1:
        table = players[table["to_act"]].move(code)
    seat, view = table["to_act"], table["view"]
    stated = {name: view[name] for name in ("scores", "brains", "cup", "footsteps", "shotguns")}
    answer = ok(players[seat].post(ROUTE, position={**stated, "seat": seat}))
    hint = ok(players[seat].get(f"tables/{code}/hint/"))
    assert hint["move"] == {"type": answer["best"]}
    assert hint["figures"]["roll"] == pytest.approx(100 * answer["win_chance"]["roll"], abs=0.06)
    assert answer["bust_chance"] == view["bust_chance"]
