from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.accounts.models import User
from games.history.models import Match
from games.nights import services as nights
from games.office import players
from games.store.models import Store
from tests.games.history.matches import walkover


def test_players_are_new_in_the_stores_week_of_their_first_match(people):
    ana, ben, cy, dee = people
    # 6 January 2025 was a Monday, and at 03:00 UTC Denver still had Sunday.
    for pair, started in [
        ((ana, ben), datetime(2024, 1, 1, tzinfo=UTC)),
        ((ana, cy), datetime(2025, 1, 6, 3, tzinfo=UTC)),
        ((cy, dee), datetime(2025, 1, 6, 8, tzinfo=UTC)),
        ((dee, ben), datetime(2025, 1, 7, tzinfo=UTC)),
    ]:
        Match.objects.filter(pk=walkover(pair).pk).update(started_at=started)
    weeks = players.by_week(datetime(2025, 1, 8, tzinfo=UTC), ZoneInfo("America/Denver"))
    assert weeks[-2:] == [
        players.Week(date(2024, 12, 30), new=1, returning=1),
        players.Week(date(2025, 1, 6), new=1, returning=2),
    ]
    assert [week.players for week in weeks[:-2]] == [0] * 10


def test_the_home_shows_tonight_or_else_the_next_night(clerk, clerk_client):
    assert "No game night is planned." in clerk_client.get("/admin/").text
    for name, days in (("Later", 9), ("Sooner", 2)):
        nights.create_night(by=clerk, name=name, starts_at=timezone.now() + timedelta(days))
    page = clerk_client.get("/admin/").text
    assert [each in page for each in ("no game night today", "Sooner", "Later")] == [1, 1, 0]
    running = nights.create_night(by=clerk, name="Running", listed=False)
    page = clerk_client.get("/admin/").text
    assert (f"/n/{running.code}/console/" in page, "no game night today" in page) == (True, False)


def test_the_home_asks_for_a_time_zone_until_there_is_one(clerk_client):
    assert "Choose a time zone" in clerk_client.get("/admin/").text
    Store.objects.update_or_create(defaults={"time_zone": "Europe/Madrid"})
    assert "Choose a time zone" not in clerk_client.get("/admin/").text


def test_the_home_costs_the_same_however_many_wait_or_have_played(people, clerk_client):
    def queries(count):
        walkover(people[:count])
        waiting = User.objects.filter(pk__in=[each.pk for each in people[:count]])
        waiting.update(admitted=False, is_guest=False)
        clerk_client.get("/admin/")  # Fills Django's caches.
        with CaptureQueriesContext(connection) as made:
            assert f"{count} people are waiting" in clerk_client.get("/admin/").text
        return len(made)

    assert queries(2) == queries(4)


def test_the_lists_of_models_are_still_there_and_an_apps_own_has_no_cards(clerk_client):
    home, history = (clerk_client.get(path).text for path in ("/admin/", "/admin/history/"))
    assert ["/admin/history/season/" in page for page in (home, history)] == [True, True]
    assert ["office-card" in page for page in (home, history)] == [True, False]
