from datetime import timedelta

from django.utils import timezone

from games.accounts.models import User
from games.nights.models import Night
from games.store.models import Store
from tests.support.players import CARDS, DICE


def as_helper(client):
    client.force_login(User.objects.get(username="hana"))
    return client


def test_hosts_pages_are_closed_to_others(client, night):
    paths = ["/nights/", *(f"/n/{night.code}/{page}/" for page in ("console", "edit", "log"))]
    assert all(client.get(path).url.startswith("/account/sign-in/") for path in paths)
    client.post(f"/n/{night.code}/", {"name": "Ana"})
    assert [client.get(path).status_code for path in paths] == [403] * 4
    assert client.post(paths[1], {"game": DICE, "number": 1}).status_code == 403
    as_helper(client)
    assert [client.get(path).status_code for path in paths] == [200] * 4


def test_the_form_and_the_poster_speak_the_stores_time(client, helper):
    Store.objects.create(time_zone="America/Denver")
    as_helper(client).post("/nights/", {"name": "Late", "starts_at": "2026-12-25T19:00"})
    night = Night.objects.get()
    assert night.starts_at.isoformat() == "2026-12-26T02:00:00+00:00"
    assert "Friday, Dec. 25, 2026, 7 p.m." in client.get(f"/n/{night.code}/poster/").text
    client.post(f"/n/{night.code}/edit/", {"name": "Later", "starts_at": "2026-12-25T21:00"})
    assert Night.objects.get().starts_at == night.starts_at + timedelta(hours=2)
    refused = client.post("/nights/", {"name": "Never", "starts_at": "9999-12-31T23:59"})
    assert "Choose a year" in refused.text


def test_a_bad_name_is_explained_and_nobody_is_checked_in(client, night):
    assert "Type something that others" in client.post(f"/n/{night.code}/", {"name": "\u200b"}).text
    assert night.points() == {}


def test_the_lobby_takes_a_nights_code_and_shows_only_tonights_listed_night(client, night):
    link = f"/n/{night.code}/"
    assert client.get("/join/", {"code": night.code.lower()}).url == link
    assert link in client.get("/").text
    for hidden in ({"starts_at": timezone.now() + timedelta(days=1)}, {"listed": False}):
        Night.objects.update(**{"starts_at": timezone.now(), **hidden})
        assert link not in client.get("/").text
    client.post(link, {"name": "Ana"})
    assert "Back to the night" in client.get("/").text


def test_the_console_form_takes_only_the_chosen_games_options_and_only_once(client, night):
    night.crowd(2)
    path = f"/n/{night.code}/console/"
    form = {"number": 1, "game": DICE, f"{DICE}-goal": 500, "turn_seconds": 30}
    assert "less than or equal to 50" in as_helper(client).post(path, form).text
    assert client.post(path, form | {"game": CARDS}).status_code == 302
    assert "seated already" in client.post(path, form | {"game": CARDS}).text
    (round,) = night.console()["rounds"]
    assert (round["game"], round["turn_seconds"]) == (CARDS, 30)
