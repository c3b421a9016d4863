import threading

import pytest
from django.db import transaction

from games.tables.commit import writer
from games.tables.commit.changes import Request
from games.web import database
from games.web.database import plain_sql
from tests.support.parts import ON_POSTGRES, wait_until


def test_a_process_whose_writer_is_stuck_is_not_ready(api, monkeypatch):
    code, stuck, go_on = api.guest().create(), threading.Event(), threading.Event()
    probe = api.anonymous().http
    assert probe.get("/readyz").json()["database"]
    monkeypatch.setattr(writer, "STALLED_SECONDS", 0)
    writer.submit(Request(code, lambda draft: (stuck.set(), go_on.wait())), lambda answer: None)
    try:
        assert stuck.wait(30)
        answer = probe.get("/readyz")
    finally:
        go_on.set()
    assert (answer.status_code, answer.json()["database"]) == (503, False)
    wait_until(lambda: probe.get("/readyz").json()["database"])


@pytest.mark.skipif(not ON_POSTGRES, reason="SQLite has one lock, with a timeout of its own.")
def test_only_a_transaction_that_asks_for_it_may_stand_still(transactional_db):
    ask = "SHOW idle_in_transaction_session_timeout"
    with transaction.atomic():
        database.take_time()
        assert plain_sql.rows(ask) == [("0",)]
    assert plain_sql.rows(ask) == [("10s",)]
