import json

import pytest
from msgspec.structs import replace

from games.tables import public, scheduler, selectors
from games.tables.decide import outcomes
from games.tables.decide.outcomes import Part
from games.tables.models import Step
from tests.support.players import CARDS, ok, play_out, seated, started

PLAYED = Part(own_moves=5, other_moves=5)
PLAYED_FOR = Part(own_moves=1, other_moves=2)
FORFEITED = Part(own_moves=5, left_after=2)
PAIRS = (0, 1, 0, 1)


@pytest.mark.parametrize(
    ("ranks", "parts", "teams", "expected"),
    [
        ((2, 1), [PLAYED] * 2, None, "lost 2, won 1"),
        ((1, 1), [PLAYED] * 2, None, "drew 1, drew 1"),
        ((1, 1, 3), [PLAYED] * 3, None, "won 1, won 1, lost 3"),
        ((1, 1, 3), [PLAYED, PLAYED, FORFEITED], None, "drew 1, drew 1, left 3"),
        ((1, 2), [FORFEITED, PLAYED], None, "left 2, won 1"),
        ((1, 2), [PLAYED_FOR, PLAYED], None, "lost 2, won 1"),
        ((1, 2), [PLAYED_FOR, FORFEITED], None, "lost 2, left 2"),
        ((1, 3, 1, 3), [PLAYED] * 4, PAIRS, "won 1, lost 2, won 1, lost 2"),
        ((3, 1, 2, 1), [FORFEITED, PLAYED] * 2, PAIRS, "left 2, won 1, left 2, won 1"),
        ((1, 2, 1, 2), [PLAYED_FOR, *[PLAYED] * 3], PAIRS, "lost 3, lost 2, won 1, lost 2"),
        (None, [FORFEITED, PLAYED], None, "None None, None None"),
    ],
)
def test_outcomes_and_places(ranks, parts, teams, expected):
    found = outcomes.decide(ranks, parts, teams)
    assert ", ".join(f"{finish.outcome} {finish.place}" for finish in found) == expected


def outcomes_at(table):
    return [seat["outcome"] for seat in table["seats"]]


def play_bots(code):
    while (table := selectors.get_table(code)).bot_due:
        scheduler.run_due(table.bot_due)
    return table


def logged_parts(table):
    steps = Step.objects.filter(table_id=table.code).order_by("version")
    bots = [number for number, seat in enumerate(table.seats) if seat.bot_level]
    records = (json.loads(step.record) for step in steps)
    return outcomes.parts_from_log(records, players=len(table.seats), bots=bots)


@pytest.mark.parametrize("companions", [None, True, False])
def test_a_parent_who_leaves_has_not_won(api, companions):
    ana = api.guest()
    code = ana.create()
    ana.do(code, "companions", name="Mo")
    ana.do(code, "start", first_seat=0)
    body = {} if companions is None else {"companions": companions}
    assert outcomes_at(ana.do(code, "leave", **body)) == ["left", "won"]


def test_the_child_plays_on_however_often_the_parent_taps_leave(api):
    ana, ben = api.guests(2)
    code = seated([ana, ben], options={"goal": 5})
    ana.do(code, "companions", name="Mo")
    ana.do(code, "start", first_seat=0)
    left = ana.do(code, "leave")
    assert (left["status"], left["you"]["seats"], left["host"]) == ("playing", [2], 1)
    assert ana.do(code, "leave")["version"] == left["version"]
    assert outcomes_at(play_out([ana, ben, ana], code))[0] == "left"


def test_an_eaten_player_who_goes_has_lost_and_the_bots_play_on(api, settings):
    settings.THROTTLE = False
    ana = api.guest()
    while True:
        code = ana.create(CARDS)
        for _ in range(5):
            ana.do(code, "bots", level="random")
        ana.do(code, "start")
        while (table := selectors.get_table(code)).status == "playing" and 0 not in table.beaten:
            scheduler.run_due(table.bot_due) if table.bot_due else ana.move(code)
        if table.status == "playing":
            break
    assert ok(ana.get("me/tables/"))["results"][0]["beaten"]
    assert ana.do(code, "leave")["seats"][0]["beaten"]
    assert code not in [table["code"] for table in ok(ana.get("me/tables/"))["results"]]
    table = play_bots(code)
    assert (table.status, outcomes_at(ana.table(code))[0]) == ("finished", "lost")
    assert logged_parts(table) == list(table.parts)


def test_a_stand_ins_win_is_not_its_owners(api):
    ana, ben, cy = players = api.guests(3)
    code = started(players)
    public.hand_to_bot(code=code, seat=0)
    play_bots(code)
    ben.do(code, "leave")
    table = cy.do(code, "leave")
    assert table["result"]["ranks"][0] == 1
    assert outcomes_at(table) == ["lost", "left", "left"]
    assert ana.table(code)["seats"][0]["played_for"]
    stored = selectors.get_table(code)
    assert logged_parts(stored) == [replace(p, last_by_bot=False) for p in stored.parts]


def test_partners_are_shown_and_the_losers_are_second(api):
    players = api.guests(4)
    code = started(players, options={"teams": True, "goal": 5})
    table = play_out(players, code)
    assert [seat["team"] for seat in table["seats"]] == [0, 1, 0, 1]
    assert sorted(table["result"]["ranks"]) == [1, 1, 2, 2]
    assert [seat["place"] for seat in table["seats"]] == table["result"]["ranks"]


@pytest.mark.parametrize(("turns", "rated"), [(3, False), (4, True)])
def test_leaving_before_everyone_had_two_turns_is_unrated(api, turns, rated):
    players = api.guests(2)
    code = started(players, options={"goal": 30})
    table = selectors.get_table(code)
    while sum(part.turns for part in table.parts) < turns:
        players[table.to_act].move(code)
        table = selectors.get_table(code)
    players[0].do(code, "leave")
    assert selectors.get_table(code).rated == rated


@pytest.mark.parametrize("moved", [False, True])
def test_a_match_that_time_ends_before_anyone_moved_is_unrated(api, moved):
    players = api.guests(2)
    code = started(players)
    if moved:
        players[0].move(code)
    table = public.call_time(code=code)
    assert ok(players[0].get(f"matches/{table.match_id}/"))["rated"] == moved


def test_a_match_in_which_one_person_saw_two_hands_is_unrated(api):
    ana, ben, helper = api.guests(3)
    code = started([ana, ben], CARDS)
    assert public.give_seat(code=code, seat=0, holder_id=helper.user["id"]).rated
    assert public.give_seat(code=code, seat=0, holder_id=ana.user["id"]).rated
    assert not public.give_seat(code=code, seat=1, holder_id=helper.user["id"]).rated
