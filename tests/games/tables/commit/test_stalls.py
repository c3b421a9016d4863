import threading

from games.tables.commit import writer
from games.tables.commit.changes import Request
from tests.support.parts import wait_until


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
