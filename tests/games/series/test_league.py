import csv
import io

import pytest

from tests.support.players import ok


@pytest.fixture
def people(api, clock):
    return {name: api.guest(name) for name in ("Ana", "Ben", "=Cy", "Di")}


@pytest.fixture
def play(clock, people):
    """Holds the next night: one match, which the first of these people wins."""

    def play(season, *order, signed_up=()):
        night = season.night()
        for name in signed_up:
            ok(people[name].post(f"nights/{night.code}/sign-up/"))
        clock.go_to(season.schedule("starts_at")[0])
        night.new_guest = people.get
        (night.table,) = night.arrive(*order).round()
        night.finish(night.table, order)
        night.act("end")
        return night

    return play


def test_voids_adjustments_merges_and_erasure_reach_the_league(owner, new_season, people, play):
    season = new_season(best_nights=2)
    first = play(season, "Ana", "Ben")
    second = play(season, "Ben", "Ana")
    play(season, "=Cy", "Ben")
    play(season, "Di", "Ben")

    def table():
        return season.standings("name", "points", "rank", "nights")

    assert table() == [
        ("Ana", 120, 1, 2),
        ("Ben", 120, 1, 4),
        ("=Cy", 120, 1, 1),
        ("Di", 120, 1, 1),
    ]

    first.act_on("Ben", "adjust", points=15, reason="Taught a newcomer")
    assert table()[0] == ("Ben", 135, 1, 4)
    (made,) = season.get("adjustments/")["results"]
    assert (made["name"], made["points"], made["reason"]) == ("Ben", 15, "Taught a newcomer")
    assert "Taught a newcomer" in people["Di"].http.get(f"/s/{season.code}/league/").text
    seen = ok(people["Ben"].get(f"series/{season.code}/"))
    results = [(row["points"], row["counts"]) for row in seen["you"]["results"]]
    assert results == [(15, True), (120, True), (0, False), (0, False)]
    assert (seen["you"]["rank"], seen["next"]["code"]) == (1, season.night().code)

    second.act(f"tables/{second.table}/void")
    assert table()[-1] == ("Ben", 15, 4, 3)

    ok(owner.post(f"people/{people['=Cy'].user['id']}/merge/", source=people["Di"].user["id"]))
    assert table() == [("=Cy", 240, 1, 2), ("Ana", 120, 2, 1), ("Ben", 15, 3, 3)]

    assert owner.post(f"people/{people['Ben'].user['id']}/erase/").is_success
    assert table() == [("=Cy", 240, 1, 2), ("Ana", 120, 2, 1)]
    assert season.get("adjustments/")["results"] == []

    export = owner.get(f"series/{season.code}/exports/standings/").content.decode("utf-8-sig")
    header, *rows = csv.reader(io.StringIO(export))
    assert header[7] == "2031-02-21 19:00:00"
    assert rows == [
        ["1", "'=Cy", "240", "2", "2", "240", "2", "", "", "120", "120"],
        ["2", "Ana", "120", "1", "1", "120", "1", "120", "", "", ""],
    ]


def test_the_prize_goes_on_the_podium_when_the_series_is_over(new_season, play, client):
    season = new_season(until="2031-02-28", prize="A golden brain")
    paths = [f"/s/{season.code}/league/", f"/s/{season.code}/league/tv/"]
    for over in (False, True):
        play(season, "Ana", "Ben")
        for page in (client.get(path).text for path in paths):
            assert "A golden brain" in page
            assert ("step-1" in page) == over


def test_namesakes_are_told_apart(api, new_season, clock):
    season = new_season()
    clock.go_to(season.schedule("starts_at")[0])
    night = season.night().arrive("Ana", "Ana")
    for points, name in enumerate(night.people, 1):
        night.act_on(name, "adjust", points=points, reason="Quiz")
    assert season.standings("name", "points") == [("Ana 2", 2), ("Ana", 1)]


def test_the_owner_sees_who_comes_and_who_has_stopped(
    new_season, people, play, owners_browser, clock
):
    season = new_season()
    play(season, "Ana", "Ben", "=Cy")
    play(season, "Ana", "Ben", signed_up=["Ana", "=Cy"])
    play(season, "Ana", "Di")
    # Nobody is held to have missed a night that was not played.
    season.night().act("end")
    assert season.get("attendance/")["stopped_coming"] == []
    play(season, "Ana", "Di")
    found = season.get("attendance/")
    counts = [(night["came"], night["new"], night["no_shows"]) for night in found["nights"]]
    assert counts == [(2, 0, 0), (0, 0, 0), (2, 1, 0), (2, 0, 1), (3, 3, 0)]
    assert [(person["name"], person["nights"]) for person in found["stopped_coming"]] == [
        ("=Cy", 1)
    ]
    assert "1 player has stopped coming" in owners_browser.get("/admin/").text
    assert "=Cy" in owners_browser.get(f"/s/{season.code}/attendance/").text

    clock.go_to(season.schedule("starts_at")[0])
    ok(people["=Cy"].post(f"nights/{season.night().code}/check-in/"))
    assert season.get("attendance/")["stopped_coming"] == []
