import json
import logging
import secrets
import sqlite3
from contextlib import closing

import pytest

from config import logs
from tests.support.players import CARDS, ok, started

pytestmark = pytest.mark.xdist_group("talkative")


def test_no_secret_reaches_the_log_even_at_debug_level_and_in_errors(talkative):
    password, wrong_password = "marmalade sandwich", "marmalade sandwitch"
    owner, ana = talkative.owner(password), talkative.guest()
    start = len(talkative.log)
    visitor = talkative.anonymous()
    visitor.post("auth/login/", username="owner", password=wrong_password)
    visitor.post("auth/login/", username="owner", password=password)
    visitor.http.get("/admin/", headers={"Cookie": f"sessionid={owner.cookies['sessionid']}"})
    visitor.get("me/", token=ana.token)
    link = owner.post(f"people/{ana.user['id']}/link/").json()["url"].split("/")[-2]
    assert visitor.http.get(f"/account/link/{link}/").status_code == 200
    code = started([ana, owner], CARDS)
    with visitor.watch(code) as socket:
        socket.send(type="auth", token=ana.token)
        socket.next("snapshot")
        ana.move(code)

    with closing(sqlite3.connect(talkative.data_dir / "db.sqlite3")) as database:
        (state,) = database.execute("SELECT state FROM tables_table WHERE code = ?", [code])
        # The page of a sign-in link now fails, and Django logs its path.
        database.execute("ALTER TABLE accounts_signinlink RENAME TO away")
        assert visitor.http.get(f"/account/link/{link}/").status_code == 503
        database.execute("ALTER TABLE away RENAME TO accounts_signinlink")
    ok(visitor.post("auth/link/", token=link))

    log = talkative.log[start:]
    assert "Service Unavailable: /account/link/[hidden]/" in log
    assert "POST /api/v1/auth/login/ 401" in log
    seed, key = json.loads(state[0])["seed"], (talkative.data_dir / "secret_key").read_text()
    for secret in (owner.token, ana.token, link, "marmalade", seed, key, *owner.cookies.values()):
        assert secret not in log


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ("cannot reach postgres://me:hunter2@db/games", "hunter2"),
        ("cannot reach redis://:hunter2@cache:6379", "hunter2"),
        ("<WebRequest uri=/account/sign-in/?password=hunter2 clientproto=HTTP/1.1>", "hunter2"),
        ('null value\nDETAIL:  Failing row contains (1, {"hands": ["machete"]}).', "machete"),
    ],
)
def test_what_errors_quote_is_hidden(line, secret):
    assert secret not in logs.without_secrets(line)


def test_random_words_are_hidden_and_names_in_tracebacks_are_not():
    for _ in range(2000):
        for word in (secrets.token_urlsafe(24), secrets.token_hex(32)):
            assert logs.without_secrets(f"at /{word}/") == "at /[hidden]/"
    line = "in _require_room_for_another_table_now: InconsistentMigrationHistoryError"
    assert logs.without_secrets(line) == line


def test_a_complaint_is_repeated_only_after_a_while(monkeypatch):
    once = logs.SayOnce()

    def is_said(message, *, at):
        monkeypatch.setattr(logs.time, "monotonic", lambda: at)
        return once.filter(logging.makeLogRecord({"msg": message, "levelno": logging.ERROR}))

    assert is_said("Redis is away", at=100)
    assert not is_said("Redis is away", at=101)
    assert is_said("The disk is full", at=101)
    assert is_said("Redis is away", at=111)
