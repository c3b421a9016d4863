import csv
import io
import re
from datetime import datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.accounts.models import User
from games.history.models import Match
from games.nights import api_urls, selectors
from games.nights.decide import attendance
from games.nights.wire import console, readings, snapshots
from games.people import staff as accounts
from games.store.models import Store
from games.tables import public
from games.web import limits
from tests.support.nights import SHORT, Evening, bank_early
from tests.support.players import CARDS, DICE, ok, refusal


def routes(patterns, prefix=""):
    for each in patterns:
        path = prefix + str(each.pattern)
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, path)
        else:
            yield from ((m, path) for m in ("get", "post") if hasattr(each.callback.cls, m))


def sheet(night, name):
    response = night.host.get(f"nights/{night.code}/exports/{name}/")
    assert response.headers["content-type"] == "text/csv; charset=utf-8"
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def test_anyone_with_the_code_sees_a_night_and_checking_in_twice_changes_nothing(api, night):
    night.arrive("Ana")
    again = ok(night.people["Ana"].post(f"nights/{night.code.lower()}/check-in/"))
    seen = ok(api.anonymous().get(f"nights/{night.code}/"))
    assert (seen["code"], seen["name"], seen["your_table"]) == (night.code, "Fright Friday", None)
    assert [(r["name"], r["points"], r["rank"]) for r in seen["standings"]] == [("Ana", 0, 1)]
    assert (seen["you"], again["you"]["name"]) == (None, "Ana")


def test_all_but_the_players_own_routes_are_for_hosts_only(api, night):
    player, stranger, open_to_players = api.guest(), api.anonymous(), []
    for method, route in routes(api_urls.urlpatterns):
        path = re.sub("<.*?>", "1", route.replace("<str:code>", night.code))
        response = getattr(player, method)(path)
        if response.status_code in (200, 400, 404):
            open_to_players.append(route.removeprefix("nights/<str:code>/"))
        else:
            assert refusal(response) == (403, "not_staff")
            assert refusal(getattr(stranger, method)(path)) == (401, "not_authenticated")
    assert open_to_players == [
        "me/nights/",
        "",
        "check-in/",
        "check-out/",
        "sign-up/",
        "withdraw/",
        "place-request/",
        "real-tables/",
        "real-games/",
        "free-players/",
        "tables/<str:table>/result/",
        "tables/<str:table>/leave/",
    ]


def test_wrong_codes_are_throttled(api, night):
    guesser = api.guest()
    answers = [
        guesser.get("nights/ZZZZZZ/") for _ in range(2 * limits.WRONG_CODES_PER_USER.count + 1)
    ]
    assert {refusal(answer) for answer in answers} == {(404, "not_found"), (429, "throttled")}
    ok(api.guest().get(f"nights/{night.code}/"))


def test_a_start_without_an_offset_is_in_the_stores_time_zone(helper):
    Store.objects.create(time_zone="America/Denver")
    made = ok(helper.post("nights/", name="Late", starts_at="2040-12-25T19:00"), 201)
    assert datetime.fromisoformat(made["starts_at"]) == datetime.fromisoformat("2040-12-26T02:00Z")
    assert [row["code"] for row in ok(helper.get("nights/"))["results"]] == [made["code"]]
    for start in ("0001-01-01T00:00+14:00", "9999-12-31T23:59", "soon"):
        assert refusal(helper.post("nights/", name="X", starts_at=start)) == (400, "invalid")
    assert refusal(helper.post("nights/", name=" ")) == (400, "invalid")


def test_people_with_one_name_are_told_apart(night):
    longest = "x" * limits.NAME_LENGTH
    night.arrive("Sam", "sam", longest, longest)
    assert list(night.people) == ["Sam", "sam 2", longest, longest[:-2] + " 2"]


def test_a_full_night_refuses_newcomers_only(api, night, monkeypatch):
    monkeypatch.setattr(attendance, "MOST_PLAYERS", 1)
    night.arrive("Ana")
    assert refusal(api.guest().post(f"nights/{night.code}/check-in/")) == (409, "night_full")
    ok(night.people["Ana"].post(f"nights/{night.code}/check-in/"))


def test_a_host_checks_in_a_member_by_username(api, night):
    api.member("bea", display_name="Bea")
    assert night.act("players", username=" BEA ")["players"][0]["has_phone"] is False
    for body in ({"username": "nobody"}, {}, {"name": "A", "username": "bea"}):
        assert refusal(night.post("players", **body)) == (400, "invalid")


def test_pausing_stops_every_clock_also_of_a_round_that_starts_meanwhile(night):
    def running(codes):
        return [night.host.table(code)["deadline"] is not None for code in codes]

    codes = night.crowd(6).round()
    assert night.act("pause")["night"]["paused"]
    assert running(codes) == [False, False]
    codes = night.round(unfinished="call_time")
    assert running(codes) == [False, False]
    night.act("resume")
    assert running(codes) == [True, True]


def test_renaming_reaches_the_table_the_standings_and_a_guests_account(night):
    (code,) = night.arrive("Rude", "Bo").round()
    night.act_on("Rude", "rename", name="Polite")
    assert set(night.names_at(code)) == set(night.points()) == {"Polite", "Bo"}
    assert ok(night.people["Rude"].get("me/"))["display_name"] == "Polite"
    night.act_on("Polite", "rename", name="Bo")
    assert set(night.names_at(code)) == {"Bo 2", "Bo"}


def test_a_member_is_renamed_for_the_night_only(api, night):
    member = api.member("bea", display_name="Bea")
    ok(member.post(f"nights/{night.code}/check-in/"))
    night.act_on("Bea", "rename", name="Big Bea")
    assert (list(night.points()), ok(member.get("me/"))["display_name"]) == (["Big Bea"], "Bea")


def test_the_removed_stay_out_until_a_host_lets_them_back(night):
    (code,) = night.crowd(3).round()
    night.act_on("P0", "remove")
    removed = night.people["P0"]
    assert removed.table(code)["you"] is None
    assert list(night.points()) == ["P1", "P2"]
    ok(removed.post(f"nights/{night.code}/check-out/"))
    assert refusal(removed.post(f"nights/{night.code}/check-in/")) == (403, "removed")
    night.act_on("P0", "check-in")
    assert "P0" in night.points()


def test_a_seat_moves_to_another_phone_and_the_points_stay_with_its_person(night):
    (code,) = night.crowd(3).round(options=SHORT)
    night.act_on("P0", "move-seat", holder=night.people["P1"].id)
    night.act_on("P2", "move-seat")
    assert night.people["P0"].table(code)["you"] is None
    assert night.seen_by()["your_table"] == code
    night.people |= {"P0": night.people["P1"], "P2": night.host}
    table = night.play_out(code)
    assert night.points()[table["seats"][table["result"]["ranks"].index(1)]["name"]] == 120


def test_two_hidden_hands_never_share_a_phone_but_a_spare_one_can_sign_in(api, night):
    (code,) = night.crowd(2).round(CARDS)
    route = f"players/{night.people['P0'].id}"
    shared = night.post(f"{route}/move-seat", holder=night.people["P1"].id)
    assert refusal(shared) == (409, "not_shareable")
    night.act(f"{route}/move-seat")
    link = ok(night.post(f"{route}/sign-in-link"), 201)
    spare = api.anonymous()
    spare.signed_in(ok(spare.post("auth/link/", token=link["url"].split("/")[-2])))
    assert spare.table(code)["you"]["seat"] == night.names_at(code).index("P0")
    assert night.host.table(code)["you"] is None


def test_a_helper_cannot_sign_in_as_staff_who_play(api, night):
    boss = api.member("boss", is_staff=True)
    player = ok(boss.post(f"nights/{night.code}/check-in/"))["you"]["player"]
    assert refusal(night.post(f"players/{player}/sign-in-link")) == (403, "not_staff")


def test_a_bot_finishes_for_someone_until_they_move_again(night):
    night.crowd(2)
    assert refusal(night.post(f"players/{night.people['P0'].id}/bot")) == (409, "not_playing")
    (code,) = night.round()
    seat = night.host.table(code)["to_act"]
    name = night.names_at(code)[seat]
    assert night.act_on(name, "bot")["tables"][0]["seats"][seat]["stand_in"]
    assert not night.people[name].move(code, bank_early)["seats"][seat]["stand_in"]


def test_voided_and_abandoned_matches_do_not_count(night):
    done, playing = night.crowd(6).round()
    night.finish(done)
    assert max(night.points().values()) == 120
    night.act(f"tables/{done.lower()}/void", reason="Peeking")
    tables = night.act(f"tables/{playing}/void")["tables"]
    assert [table["status"] for table in tables] == ["voided", "voided"]
    assert night.host.table(playing)["status"] == "closed"
    assert {(row["points"], row["played"]) for row in night.seen_by()["standings"]} == {(0, 0)}
    assert Match.objects.filter(voided=True).count() == 2

    (first, _) = night.round()
    public.close(code=first)
    assert night.seen_by()["tables"][0]["status"] == "abandoned"
    assert set(night.points().values()) == {0}


def test_one_nights_console_cannot_reach_anothers_tables_or_people(api, night):
    other = Evening(night.host, api.guest).crowd(2)
    (code,) = other.round()
    for route in (f"tables/{code}/void", f"players/{other.people['P0'].id}/remove"):
        assert refusal(night.post(route)) == (404, "not_found")


def test_ending_the_night_calls_time_and_closes_the_door_until_it_is_reopened(api, night):
    (code,) = night.crowd(2).round()
    assert night.act("end")["night"]["status"] == "ended"
    assert night.host.table(code)["status"] == "finished"
    assert refusal(api.guest().post(f"nights/{night.code}/check-in/")) == (409, "night_ended")
    assert refusal(night.post("rounds", game=DICE)) == (409, "night_ended")
    night.act("reopen")
    night.round()


def test_every_act_is_logged_with_who_did_it(api, night):
    (code,) = night.crowd(3).round(start=False)
    night.act("rounds/1/start")
    night.host = api.member("olga", is_staff=True, display_name="Olga")
    for route in ("pause", "pause", "resume"):
        night.act(route)
    night.act_on("P0", "rename", name="Zed")
    for name, route in (("P1", "bot"), ("P1", "move-seat"), ("P2", "remove")):
        night.act_on(name, route)
    for route in ("rounds/1/end", f"tables/{code}/void", "end"):
        night.act(route)
    log = ok(night.host.get(f"nights/{night.code}/log/"))["results"][::-1]
    assert [f"{act['by']}: {act['text']} {act['note']}".strip() for act in log] == [
        "Hana: Set up the night",
        "Hana: Drafted round 1",
        "Hana: Started round 1",
        "Olga: Paused the clocks",
        "Olga: Resumed the clocks",
        "Olga: Renamed Zed P0 → Zed",
        "Olga: Let a bot finish for P1",
        "Olga: Moved the seat of P1 to the phone of Olga",
        "Olga: Removed P2",
        "Olga: Called time on round 1",
        "Olga: Voided table 1 of round 1",
        "Olga: Ended the night",
    ]


def test_exports_keep_a_formula_as_text(night):
    (code,) = night.arrive("=1+1", "Zoë", family="@home").round()
    night.finish(code, ["=1+1", "Zoë"])
    night.act_on("Zoë", "check-out")
    standings, present = sheet(night, "standings"), sheet(night, "attendance")
    assert [(row["Rank"], row["Name"], row["Points"], row["Round 1"]) for row in standings] == [
        ("1", "'=1+1", "120", "120"),
        ("2", "Zoë", "0", "0"),
    ]
    assert [(row["Family"], row["Status"], bool(row["Left"])) for row in present] == [
        ("'@home", "here", False),
        ("'@home", "left", True),
    ]


@pytest.mark.parametrize("ended", [False, True])
def test_erasing_someone_leaves_no_name_and_the_others_points(api, night, ended):
    (code,) = night.arrive("Secret", family="Secretson").crowd(2).round()
    night.rank(code, ["P1", "Secret", "P2"])
    night.act_on("Secret", "rename", name="Secret Agent")
    night.act_on("Secret Agent", "adjust", points=5, reason="Secret was kind")
    night.round(start=False)
    if ended:
        night.act("end")
    owner = User.objects.create_superuser("owner")
    person = User.objects.get(pk=night.people["Secret"].user["id"])
    (exported,) = accounts.export_data(by=owner, user=person)["nights"]
    assert (exported["family"], exported["rounds"][0]["points"]) == ("Secretson", 60)

    accounts.erase(by=owner, user=person)
    assert "Secret" not in str([night.console(), sheet(night, "attendance")])
    assert night.points() == {"P1": 120, "P2": 0} | ({"Former player": 65} if ended else {})


def test_reading_a_night_takes_the_same_queries_at_any_size(night):
    host, row = User.objects.get(username="hana"), selectors.get_night(night.code)

    def queries():
        with CaptureQueriesContext(connection) as feed:
            snapshots.live_tables(readings.current(night.code).playing)
        with CaptureQueriesContext(connection) as hosts:
            console.describe(row, host)
        return len(feed), len(hosts)

    night.crowd(2).round()
    assert queries() == (13, 14)
    night.round(unfinished="call_time")
    # One more reads the tables of earlier rounds.
    assert queries() == (13, 15)
    night.crowd(10).round(unfinished="call_time")
    night.act_on("P0", "move-seat")
    assert queries() == (13, 15)


def test_the_console_never_logs_an_act_that_its_night_does_not_show(night, monkeypatch):
    current = readings.current

    def read_and_then_adjust(code):
        monkeypatch.undo()
        rendering = current(code)
        night.act_on("Ana", "adjust", points=5, reason="Cake")
        return rendering

    night.arrive("Ana")
    monkeypatch.setattr(readings, "current", read_and_then_adjust)
    for adjusted in (False, True):
        shown = night.console()
        assert bool(shown["night"]["standings"][0]["adjustments"]) == adjusted
        assert ("Cake" in str(shown["log"])) == adjusted


def test_a_match_that_ends_while_the_night_is_read_is_shown_with_its_result(night, monkeypatch):
    (code,) = night.arrive("Ana", "Bo").round()
    stored = selectors.stored

    def after_the_match(codes):
        monkeypatch.setattr(selectors, "stored", stored)
        night.finish(code, ["Bo", "Ana"])
        return stored(codes)

    monkeypatch.setattr(selectors, "stored", after_the_match)
    shown = night.seen_by("Ana")
    assert (shown["your_table"], shown["tables"][0]["status"]) == (None, "finished")
    assert [(row["name"], row["points"]) for row in shown["standings"]] == [("Bo", 120), ("Ana", 0)]
