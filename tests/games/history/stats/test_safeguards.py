from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from benchmark import history_farming as farming
from games.accounts.services import create_guest
from games.history import services
from games.history.models import Match, Rating
from games.history.stats import ledger, safeguards
from games.store.models import Store
from games.tables import services as tables
from tests.games.history.matches import (
    at_noon,
    figures,
    start,
    stored,
    take_turns,
    walkover,
)
from tests.support.players import CARDS, DICE, ok

RATINGS = "/admin/history/rating/"


def board(client):
    rows = client.get(f"/api/v1/leaderboards/{DICE}/").json()["results"]
    return [(row["rank"], row["name"], row["provisional"]) for row in rows]


def rated(matches):
    ledger.finish()
    return [Match.objects.get(pk=match.pk).rated for match in matches]


@pytest.mark.parametrize(("turns", "counts"), [(0, False), (3, False), (4, True)])
def test_leaving_before_everyone_had_two_turns_is_unrated(people, client, turns, counts):
    table = take_turns(start(people[:2]), people, turns)
    tables.leave_table(code=table.code, user=people[1])
    assert stored(table).rated == counts
    assert len(board(client)) == 2 * counts


def test_the_same_people_have_five_rated_matches_of_a_game_each_day(people, api, monkeypatch):
    monkeypatch.setattr(ledger, "BATCH", 4)
    Store.objects.update_or_create(defaults={"time_zone": "America/Denver"})
    ana, ben, cy = people[:3]
    # Midnight in UTC falls among these, and in Denver after them.
    evening = datetime(2025, 1, 1, 21, tzinfo=UTC)
    matches = [walkover([ana, ben][:: (-1) ** n]) for n in range(8)]
    others = [walkover([ana, cy]), walkover([ana, ben, cy]), walkover([ana, ben], CARDS)]
    for hours, match in zip([0, 1, 2, 3, 4, 5, 6, 11, 7, 8, 9], matches + others, strict=True):
        Match.objects.filter(pk=match.pk).update(ended_at=evening + timedelta(hours=hours))
    assert rated(matches + others) == [True] * 5 + [False] * 2 + [True] * 4
    shown = ok(api.anonymous().get(f"matches/{matches[5].uuid}/"))
    assert (shown["rated"], shown["over_daily_limit"]) == (False, True)
    assert ben.careers.get(game=DICE).wins == 4
    assert ben.ratings.get(game=DICE, season="all").matches == 7

    services.void_match(match_id=matches[0].uuid)
    assert rated(matches[5:7]) == [True, False]
    services.void_match(match_id=matches[0].uuid, voided=False)
    assert rated(matches[5:7]) == [False, False]


def test_the_first_reader_of_a_sixth_match_is_told_that_it_is_unrated(people, client):
    matches = at_noon([walkover(people[:2]) for _ in range(6)])
    assert client.get(f"/api/v1/matches/{matches[-1].uuid}/").json()["rated"] is False
    assert "not rated" in client.get(matches[-1].get_absolute_url()).text


def test_provisional_players_come_last_until_three_opponents_play_without_them(people, client):
    ana, *others = people
    farmer = create_guest(display_name="Farmer")
    for _ in range(4):
        walkover([farmer, create_guest(display_name="Guest")])
    walkover([*others, ana])
    assert board(client)[0] == (1, "Farmer", True)

    without_ana = walkover(others)
    assert board(client)[:2] == [(1, "Ana", False), (2, "Farmer", True)]
    client.force_login(farmer)
    assert client.get(f"/api/v1/leaderboards/{DICE}/").json()["you"]["rank"] == 2
    own = client.get("/api/v1/me/profile/").json()["games"][0]["ratings"]
    assert [(each["rank"], each["provisional"]) for each in own] == [(2, True)] * 2
    assert client.get("/leaderboard/embed/").text.count('class="provisional"') == 8

    services.void_match(match_id=without_ana.uuid)
    assert all(provisional for *_, provisional in board(client))


def by_definition(matches, person):
    met = {
        other
        for teams in matches
        if person in teams
        for other in teams
        if other != person and (teams[other] is None or teams[other] != teams[person])
    }
    return sum(any(o in teams and person not in teams for teams in matches) for o in met) < 3


@pytest.mark.parametrize("seed", range(20))
def test_being_provisional_is_worked_out_as_it_is_defined(seed):
    random, known, matches = Random(seed), safeguards.Acquaintance(), []
    for _ in range(12):
        seats = random.sample(range(7), random.choice([2, 4, 4, 6]))
        teams = random.random() < 0.5 and len(seats) > 2
        matches.append({person: seat % 2 if teams else None for seat, person in enumerate(seats)})
        known.meet(matches[-1])
        for person in range(7):
            assert known.is_provisional(person) == by_definition(matches, person)


def test_batches_find_the_same_provisional_players(people, monkeypatch):
    monkeypatch.setattr(ledger, "BATCH", 2)
    people += [create_guest(display_name=name) for name in ("Eve", "Fay")]
    random, matches, seen = Random(3), [], set()
    for _ in range(4):
        for order in (random.sample(people, random.choice([2, 3])) for _ in "ab"):
            walkover(order)
            matches.append(dict.fromkeys(user.pk for user in order))
        ledger.finish()
        for user_id, provisional in Rating.objects.values_list("user_id", "provisional"):
            assert provisional == by_definition(matches, user_id)
            seen.add(provisional)
    assert seen == {True, False}


@pytest.mark.parametrize(
    ("sides", "spared"),
    [
        ([{1: 1249}, {2: 1000}], []),
        ([{1: 1250}, {2: 1000}], [1]),
        ([{1: 1200}, {2: 700}], []),
        ([{1: 1500}, {2: 1400}, {3: 1000}], []),
        ([{1: 1500}, {2: 1250}], [1, 2]),
        ([{1: 1400, 3: 1000}, {2: 1100, 4: 1000}], [1]),
    ],
)
def test_whoever_is_far_ahead_of_the_table_stands_still(sides, spared):
    assert safeguards.out_of_reach(sides, floor=1000) == spared


def test_fresh_guests_lift_a_rating_only_so_far(people):
    for _ in range(8):
        walkover([people[0], create_guest(display_name="Guest")])
    (_, ratings), *_ = figures(people[:1])
    assert [1250 <= each["points"] < 1350 for each in ratings] == [True, True]


def test_in_a_simulated_club_neither_kind_of_farming_reaches_the_top():
    for farm in (farming.second_account_leaves, farming.fresh_guests_lose):
        unguarded, _ = farming.season(0, farm, False, guarded=False)
        guarded, members = farming.season(0, farm, False, guarded=True)
        assert unguarded[farming.FARMER].rank <= 5
        assert sorted(guarded, key=guarded.get)[: len(members)] == sorted(members, key=guarded.get)
        assert not any(guarded[member].provisional for member in members)


def test_staff_take_someone_off_the_leaderboards_and_put_them_back(people, clerk, clerk_client):
    people[0].display_name = "Élodie"
    people[0].save()
    walkover([people[0], people[1], clerk])
    everyone = board(clerk_client)
    (found,) = clerk_client.get(RATINGS, {"q": "ELODIE"}).context["cl"].result_list
    chosen = [found.pk, clerk.ratings.get(season="all").pk]

    clerk_client.post(RATINGS, {"action": "unlist", "_selected_action": chosen})
    assert board(clerk_client) == [(1, "Ben", True), (2, "clerk", True)]
    assert list(clerk_client.get(RATINGS, {"listed": "no"}).context["cl"].result_list) == [found]
    log = clerk_client.get(f"/admin/accounts/user/{people[0].pk}/history/")
    assert "Off the leaderboards." in log.text
    clerk_client.force_login(people[0])
    assert "taken you off the leaderboards" in clerk_client.get("/profile/").text

    clerk_client.force_login(clerk)
    clerk_client.post(RATINGS, {"action": "relist", "_selected_action": chosen})
    assert board(clerk_client) == everyone
