"""A backup that the first release made of the matches in `released/play.py`."""

import json
from pathlib import Path

import pytest

from tests.compatibility import SETTINGS
from tests.support import parts
from tests.support.server import Server

pytestmark = [pytest.mark.service, pytest.mark.xdist_group("history-upgrade")]

BACKUP = Path(__file__).parent / "released" / "results.jsonl.gz"
RESTORE_AND_READ = """
import io, json
from importlib import import_module
from django.core.management import call_command
from django.test import Client
import_module("games.history.migrations.0003_true_results").BATCH = 3
call_command("restore", {backup!r}, stdout=io.StringIO())
def get(path):
    return Client().get("/api/v1/" + path, HTTP_HOST="store.test").json()
matches = [get(f"matches/{{m.uuid}}/") for m in Match.objects.filter(voided=False).order_by("pk")]
for match in matches:
    match["verdict"] = get(f"matches/{{match['id']}}/verification/")["verdict"]
    match["last_event"] = get(f"matches/{{match['id']}}/replay/")["results"][-1]["events"][-1]
careers = {{c.user.display_name: [c.wins, c.losses] for c in Career.objects.all()}}
boards = [get(f"leaderboards/{{game}}/") for game in ("zombie-dice", "not-another-zombie-game")]
print(json.dumps({{"matches": matches, "careers": careers, "boards": boards}}))
"""


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    database = parts.new_database(parts.shared_postgres_url()) if parts.ON_POSTGRES else ""
    store = Server(tmp_path_factory.mktemp("upgraded"), DATABASE_URL=database, **SETTINGS)
    return json.loads(store.shell(RESTORE_AND_READ.format(backup=str(BACKUP))))


def match_of(upgraded, name):
    return next(match for match in upgraded["matches"] if match["seats"][0]["name"] == name)


@pytest.mark.parametrize(
    ("name", "seats", "career"),
    [
        ("Parent", [("left", 2, True), ("left", 2, True)], [0, 1]),
        ("Staying parent", [("won", 1, False), ("left", 2, True)], [1, 0]),
        ("Eaten", [("lost", 3, False), ("won", 1, False), ("lost", 2, False)], [0, 1]),
        ("Eaten among bots", [(None, None, False)] * 3, None),
        ("Stood in for", [("lost", 2, False), ("won", 1, False)], [0, 1]),
        ("Timed out", [("lost", 2, False), ("won", 1, False)], [0, 1]),
        ("Partner", [("won", 1, False), ("lost", 2, False)] * 2, [1, 0]),
        ("Walkover", [("won", 1, False), ("left", 2, True)], [6, 0]),
    ],
)
def test_stored_results_become_true(upgraded, name, seats, career):
    shown = match_of(upgraded, name)["seats"]
    assert [(seat["outcome"], seat["place"], seat["left"]) for seat in shown] == seats
    assert upgraded["careers"].get(name) == career


def test_every_match_still_verifies_and_teams_are_numbered_anew(upgraded):
    assert [match["verdict"] for match in upgraded["matches"]] == ["verified"] * 14
    teams = match_of(upgraded, "Partner")
    assert teams["result"]["ranks"] == teams["last_event"]["ranks"] == [1, 2, 1, 2]


def test_ratings_stay_unless_a_result_was_untrue(upgraded):
    rows = [row for board in upgraded["boards"] for row in board["results"]]
    released = {"Eaten": 931, "Ben": 1081, "Cy": 1039, "Walkover": 1323, "Ida": 854}
    released |= {"Partner": 1061, "Gus": 1061, "Fay": 963, "Hal": 963}
    # The release had these two the other way round.
    corrected = {"Timed out": 954, "Eve": 1086}
    assert {row["name"]: row["rating"] for row in rows} == released | corrected
    assert upgraded["careers"]["Eve"] == [1, 0]
    assert all(row["provisional"] for row in rows)
    assert not any(board["updating"] for board in upgraded["boards"])
