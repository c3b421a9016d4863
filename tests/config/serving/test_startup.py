import sqlite3
import sys

import pytest
from django.core.management import CommandError
from django.db.migrations.loader import MigrationLoader

from config.serving import startup
from tests.config.migrated import migrated
from tests.support import parts
from tests.support.players import ok
from tests.support.server import Server

pytestmark = pytest.mark.xdist_group("talkative")


@pytest.mark.parametrize("program", ["serve", "daphne"])
def test_a_second_process_without_redis_is_refused(talkative, program):
    second = Server(talkative.data_dir)
    if program == "daphne":
        second.command = [sys.executable, "-m", "daphne", "-p", str(second.port)]
        second.command.append("config.asgi:application")
    assert "several processes need Redis" in second.refusal()
    assert ok(talkative.anonymous().http.get("/readyz"))["status"] == "ready"


def test_a_port_in_use_is_refused(talkative, tmp_path):
    second = Server(migrated(tmp_path))
    second.command[-1] = str(talkative.port)
    assert "Address already in use. Try another --port" in second.refusal()


@pytest.mark.parametrize(
    ("name", "url", "reason"),
    [
        ("DATABASE_URL", "postgres://me:hunter2@127.0.0.1:{}/games", "Cannot use the database"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:{}", "Cannot use Redis"),
    ],
)
def test_a_part_that_does_not_answer_is_named(tmp_path, name, url, reason):
    port = parts.free_port()
    said = Server(tmp_path, **{name: url.format(port)}).refusal()
    assert reason in said
    assert str(port) in said
    assert "hunter2" not in said


def test_a_sqlite_without_update_from_is_refused(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(startup.connection, "vendor", "sqlite")
    with pytest.raises(CommandError, match=r"3\.33 or later"):
        startup.require_modern_sqlite()


def test_data_of_a_newer_release_is_refused():
    applied = [("tables", "0001_initial"), ("a_game_that_was_removed", "0001_initial")]
    startup.require_known_migrations(MigrationLoader(None), applied)
    with pytest.raises(CommandError, match="newer release"):
        startup.require_known_migrations(MigrationLoader(None), [("tables", "9999_hats")])
