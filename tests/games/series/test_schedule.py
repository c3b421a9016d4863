import pytest
import vobject

from games.nights.models import Night
from games.series import services
from games.series.models import Series
from games.store.models import Store
from tests.support.players import DICE, ok, refusal

PLAN = {"rounds": [{"game": DICE, "minutes": 20}] * 2, "break_seconds": 300}
FRIDAYS = ["02-22T00", "03-01T00", "03-08T00", "03-14T23", "03-21T23", "03-28T23", "04-04T23"]


def starts(season):
    """In UTC, to the hour."""
    return [start[5:13] for start in season.schedule("starts_at")]


def events(api, path="/schedule.ics"):
    """By uid, as read by a parser that shares no code with the writer."""
    answer = api.anonymous().http.get(path)
    assert answer.headers["content-type"] == "text/calendar; charset=utf-8"
    assert max(map(len, answer.content.split(b"\r\n"))) <= 75
    calendar = vobject.readOne(answer.text, validate=True)
    return {event.uid.value: event for event in calendar.contents.get("vevent", [])}


def test_eight_nights_keep_the_wall_clock_and_are_topped_up(api, new_season, clock):
    season = new_season(capacity=12, where="both", plan=PLAN)
    assert starts(season) == [*FRIDAYS, "04-11T23"]
    first = season.night().seen_by()
    assert (first["series"], first["capacity"], first["where"]) == (season.code, 12, "both")
    assert (first["doors_open_at"], first["next_at"]) == (
        "2031-02-21T23:00:00Z",
        first["starts_at"],
    )
    season.night().act("end")
    assert starts(season) == [*FRIDAYS[1:], "04-11T23", "04-18T23"]

    # The server is off for three weeks. The nights that it missed end, and none is made up.
    clock.go_to("2031-03-16T12:00:00Z")
    assert starts(season)[0] == "03-21T23"
    assert len(starts(season)) == 8
    assert Night.objects.count() == 12
    assert not Night.objects.exclude(began_at=None).exists()


def test_a_series_with_a_last_day_stops(api, new_season, clock):
    season = new_season(repeat="fortnightly", until="2031-03-21")
    assert starts(season) == ["02-22T00", "03-08T00", "03-21T23"]
    clock.go_to("2031-03-23T00:00:00Z")
    assert starts(season) == []
    page = api.anonymous().http.get(f"/s/{season.code}/")
    assert page.headers["location"] == f"/s/{season.code}/league/"


def test_a_series_that_began_long_ago_has_only_coming_nights(new_season):
    season = new_season(starts_at="2029-06-08T19:00", repeat="monthly")
    assert starts(season)[:3] == ["03-14T23", "04-11T23", "05-09T23"]
    assert season.get()["rhythm"] == "The second Friday of each month at 7 p.m."


@pytest.mark.parametrize(
    ("field", "value"),
    [("until", "2031-02-20"), ("until", "9999-12-31"), ("repeat", "daily"), ("best_nights", 0)],
)
def test_a_series_that_cannot_be_is_refused(owner, field, value):
    body = {"name": "X", "starts_at": "2031-02-21T19:00", "repeat": "weekly", field: value}
    answer = owner.post("series/", **body)
    assert refusal(answer) == (400, "invalid")
    assert list(answer.json()["errors"]) == [field]
    assert not Series.objects.exists()
    assert not Night.objects.exists()


def test_only_so_many_series_run_at_once(owner, new_season, monkeypatch):
    monkeypatch.setattr(services, "MOST_RUNNING_SERIES", 1)
    season = new_season(until="2031-02-21")
    body = {"name": "X", "starts_at": "2031-02-21T19:00", "repeat": "weekly"}
    assert refusal(owner.post("series/", **body)) == (409, "too_many_series")
    season.edit(until="2031-01-01")
    ok(owner.post("series/", **body), 201)


def test_the_calendar_follows_a_move_and_a_cancellation(api, new_season, clock):
    name = "Dice; cards, \\ «très» <b>loud</b> 🧟 END:VEVENT " + "é" * 12
    season = new_season(name=name, plan=PLAN)
    before, codes = events(api), season.schedule("code")
    uids = list(before)
    assert [f"{e.dtstart.value:%m-%dT%H}" for e in before.values()] == starts(season)
    for event, code in zip(before.values(), codes, strict=True):
        assert (event.summary.value, event.status.value) == (name, "CONFIRMED")
        assert (event.dtend.value - event.dtstart.value).seconds == 45 * 60
        assert event.dtstart.value.utcoffset().seconds == 0
        assert event.url.value.endswith(f"/n/{code}/")
        assert event.location.value == "Dragon's Den"

    season.night(1).act("edit", starts_at="2031-03-01T15:00")
    season.night(0).act("cancel", reason="Snow, and ice")
    clock.wait(minutes=1)
    after = events(api)
    assert list(after) == uids
    cancelled, moved = after[uids[0]], after[uids[1]]
    assert cancelled.status.value == "CANCELLED"
    assert "Snow, and ice" in cancelled.description.value
    assert f"{moved.dtstart.value:%m-%dT%H}" == "03-01T20"
    assert [int(event.sequence.value) for event in after.values()] == [1, 1, 0, 0, 0, 0, 0, 0]
    assert starts(season)[2:7] == FRIDAYS[2:]
    assert season.schedule("cancelled") == [True] + [False] * 7
    assert list(events(api, f"/s/{season.code}/schedule.ics")) == uids
    (added,) = events(api, f"/n/{codes[1]}/night.ics").values()
    assert (added.uid.value, added.dtstart.value) == (uids[1], moved.dtstart.value)

    # The lasting link and the lobby pass over it, and it leaves the schedule after its time.
    http = api.anonymous().http
    assert http.get(f"/s/{season.code.lower()}/").headers["location"] == f"/n/{codes[1]}/"
    assert f'href="/n/{codes[1]}/"' in http.get("/").text
    clock.go_to("2031-02-22T04:00:00Z")
    assert list(events(api))[:7] == uids[1:]
    assert len(events(api)) == 8


def test_the_schedule_has_no_unlisted_night(api, owner):
    hidden = ok(owner.post("nights/", name="Staff party", listed=False), 201)["code"]
    assert events(api) == {}
    single = ok(owner.post("nights/", name="Open day", starts_at="2031-05-01T10:00"), 201)["code"]
    rows = ok(api.anonymous().get("schedule/"))["results"]
    assert [(row["code"], row["series"]) for row in rows] == [(single, None)]
    assert hidden not in api.anonymous().http.get("/schedule/").text


def test_a_change_reaches_only_nights_that_have_not_begun(api, new_season, clock):
    season = new_season(capacity=4, plan=PLAN)
    codes = season.schedule("code")
    begun, booked, moved, special, cancelled = (season.night(index) for index in range(5))
    ana = api.guest("Ana")
    ok(ana.post(f"nights/{booked.code}/sign-up/"))
    moved.act("edit", starts_at="2031-03-08T14:00")
    special.act("edit", name="Pi Day")
    cancelled.act("cancel")
    clock.go_to("2031-02-21T23:30:00Z")
    begun.crowd(2)
    clock.go_to("2031-02-22T00:05:00Z")

    season.edit(name="Thirsty Thursday", starts_at="2031-02-27T18:00", capacity=None, plan=None)
    assert season.schedule("code") == codes
    assert starts(season)[:5] == ["02-22T00", "02-27T23", "03-08T19", "03-13T22", "03-20T22"]
    new = "Thirsty Thursday"
    assert season.schedule("name")[:5] == ["Fright Friday", new, new, "Pi Day", new]
    assert season.schedule("capacity") == [4] + [None] * 7
    assert season.schedule("cancelled").index(True) == 4
    seen = ok(ana.get(f"nights/{booked.code}/"))
    assert (seen["sign_up"]["status"], seen["doors_open_at"]) == ("in", "2031-02-27T22:00:00Z")
    assert (seen["plan"], seen["next_at"]) == (None, None)

    # A later hour on the same weekday makes no second night beside the one that is on.
    season.edit(starts_at="2031-02-21T21:00")
    assert starts(season)[:2] == ["02-22T00", "03-01T02"]


def test_a_night_keeps_its_day_while_the_series_still_meets_then(new_season):
    season = new_season()
    codes = season.schedule("code")
    season.edit(repeat="fortnightly")
    assert season.schedule("code") == codes[::2] + codes[1::2]
    assert starts(season)[:5] == ["02-22T00", "03-08T00", "03-21T23", "04-04T23", "04-18T23"]


def test_a_night_that_was_put_off_outlives_a_change_after_its_day(new_season, clock):
    season = new_season()
    season.night().act("edit", starts_at="2031-02-23T19:00")
    before = season.schedule("code"), starts(season)
    clock.go_to("2031-02-22T20:00:00Z")
    season.edit(name="Renamed")
    assert (season.schedule("code"), starts(season)) == before
    assert set(season.schedule("name")) == {"Renamed"}


def test_an_earlier_last_day_cancels_nights_and_a_later_one_brings_them_back(api, new_season):
    season = new_season()
    codes, ana = season.schedule("code"), api.guest("Ana")
    ok(ana.post(f"nights/{codes[3]}/sign-up/"))
    season.night(5).act("cancel", reason="Stocktaking")
    season.edit(until="2031-02-28")
    assert season.schedule("cancelled") == [False] * 2 + [True] * 6
    season.edit(until="2031-03-07")
    season.edit(until=None)
    assert season.schedule("code") == codes
    assert season.schedule("cancelled") == [False] * 5 + [True] + [False] * 2
    assert ok(ana.get(f"nights/{codes[3]}/"))["sign_up"]["status"] == "in"


def test_the_nights_follow_the_store_to_its_real_time_zone(new_season, clock):
    season = new_season()
    Store.objects.update(time_zone="Europe/Madrid")
    clock.wait(minutes=1)
    assert starts(season)[::6] == ["02-21T18", "04-04T17"]


def test_one_series_that_fails_holds_up_no_other(new_season, clock, caplog):
    broken, sound = new_season(), new_season()
    Series.objects.filter(code=broken.code).update(name="")
    clock.go_to("2031-02-23T00:00:00Z")
    assert (len(broken.schedule()), len(sound.schedule())) == (7, 8)
    assert broken.code in caplog.text
