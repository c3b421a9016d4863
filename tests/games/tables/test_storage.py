from collections import Counter

import pytest

from games.tables import limits, scheduler, selectors
from games.web.limits import Rate
from tests.support.players import DICE, ok, refusal


@pytest.fixture(autouse=True)
def ten_kilobytes(monkeypatch, settings):
    settings.THROTTLE = True
    monkeypatch.setattr(limits, "LOT_KB", 2)
    monkeypatch.setattr(limits, "LOTS_AN_HOUR", Rate("stored-hour", 5, 10**10))
    monkeypatch.setattr(limits, "_uncounted", Counter())
    monkeypatch.setattr(limits, "_refused_until", {})


def test_an_account_that_has_stored_too_much_can_only_leave(api):
    ana, ben = api.guests(2)
    code = ana.create(options={"goal": 50})
    ana.do(code, "companions", name="Kid")
    ana.do(code, "start")
    for _ in range(9):
        table = ana.move(code)
    move = {"version": table["version"], "move": table["you"]["legal_moves"][0]}
    refused = ana.post(f"tables/{code}/moves/", **move)
    assert refusal(refused) == (429, "throttled")
    assert int(refused.headers["Retry-After"]) > 0
    assert refusal(ana.post("tables/", game=DICE)) == (429, "throttled")
    assert refusal(ana.post(f"tables/{ben.create()}/join/")) == (429, "throttled")
    assert refusal(ana.keyed("k", "me/tables/clear/")) == (429, "throttled")
    ok(ana.post(f"tables/{code}/leave/", companions=True))


def test_bots_moves_count_against_the_host_alone(api):
    ana, ben = api.guests(2)
    code = ana.create(options={"goal": 50})
    for _ in range(6):
        ana.do(code, "bots")
    ben.do(code, "join")
    ana.do(code, "start", first_seat=1)
    for _ in range(6):
        scheduler.run_due(selectors.get_table(code).due_at)
    assert refusal(ana.post("tables/", game=DICE)) == (429, "throttled")
    ben.create()
