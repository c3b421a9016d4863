import signal
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

from tests.support import parts
from tests.support.players import ok, refusal, started
from tests.support.server import Server

ROLL = {"type": "roll"}


@pytest.fixture(scope="module")
def postgres(real_parts):
    with real_parts.Postgres(max_connections=20) as running:
        yield running


@pytest.fixture(scope="module")
def lone(postgres, tmp_path_factory):
    """One process on a PostgreSQL that allows 20 connections."""
    settings = {"DATABASE_URL": postgres.url(), "GAMENIGHT_THROTTLE": "off"}
    with Server(tmp_path_factory.mktemp("lone"), **settings) as server:
        yield server
        assert "Traceback" not in server.log, server.log


def test_two_hundred_visits_with_twenty_connections_allowed(lone):
    players = [lone.guest(f"Guest {number}") for number in range(40)]
    code = started(players[:2])
    logged = lone.log

    def visit_five_times(player):
        for _ in range(5):
            with player.watch(code) as socket:
                assert socket.table["version"] == player.table(code)["version"]

    with ThreadPoolExecutor(len(players)) as threads:
        list(threads.map(visit_five_times, players))
    assert lone.log == logged


def test_while_the_database_is_away_moves_are_refused_and_sockets_stay(lone, postgres):
    ana, ben = lone.guest("Ana"), lone.guest("Ben")
    code = started([ana, ben])
    with ana.watch(code) as socket, ThreadPoolExecutor() as threads:
        move = {"version": socket.table["version"], "move": ROLL, "key": "once"}
        postgres.stop()
        try:
            socket.send(type="move", **move)
            by_rest = threads.submit(ana.post, f"tables/{code}/moves/", **move)
            assert ok(ben.http.get("/readyz"), 503)["database"] is False
            assert refusal(by_rest.result()) == (503, "unavailable")
            assert socket.next("error")["code"] == "unavailable"
        finally:
            postgres.start()
        parts.wait_until(lambda: ben.http.get("/readyz").is_success, what="readiness")
        ana.do(code, "moves", **move)
        assert socket.next("update")["table"]["version"] == move["version"] + 1


class TestKilledAfterAMoveAndStartedAfterTheDeadline:
    @pytest.fixture(scope="class")
    @staticmethod
    def scene(lone):
        ana, ben = lone.guest("Ana"), lone.guest("Ben")
        clocked, unclocked = started([ana, ben], turn_seconds=5), started([ana, ben])
        move = {"version": ana.table(unclocked)["version"], "move": ROLL, "key": "first"}
        rolled, acknowledged = ana.do(unclocked, "moves", **move), ana.move(clocked)
        lone.kill()
        deadline = datetime.fromisoformat(acknowledged["deadline"])
        time.sleep(max((deadline - datetime.now(UTC)).total_seconds(), 0))
        restarted = datetime.now(UTC)
        lone.start()
        return lone.again(ana), move, rolled, acknowledged, restarted

    def test_the_move_is_there_and_a_fresh_clock_runs_out_once(self, scene):
        ana, _, _, acknowledged, restarted = scene
        code, version = acknowledged["code"], acknowledged["version"]
        with ana.watch(code) as socket:
            fresh = socket.until(lambda table: table["version"] > version)
            assert (fresh["version"], fresh["view"]) == (version + 1, acknowledged["view"])
            assert datetime.fromisoformat(fresh["deadline"]) > restarted + timedelta(seconds=5)
            timed_out = socket.next("update")["table"]
        assert timed_out["now"] >= fresh["deadline"]
        events = [(event["version"], event["type"]) for event in ana.events(code, version)]
        assert [event for event in events if event[1] in ("clock_reset", "timed_out")] == [
            (version + 1, "clock_reset"),
            (version + 2, "timed_out"),
        ]

    def test_a_key_from_before_is_not_applied_again(self, scene):
        ana, move, rolled, _, _ = scene
        code = rolled["code"]
        for version in (move["version"], rolled["version"]):
            repeat = move | {"version": version}
            assert ana.do(code, "moves", **repeat)["version"] == rolled["version"]
            with ana.watch(code) as socket:
                socket.send(type="move", **repeat)
                answer = socket.next("snapshot", "update", "error")
            assert (answer["type"], answer["table"]["view"]) == ("snapshot", rolled["view"])


def test_shutdown_finishes_a_move_on_its_way_and_sends_sockets_elsewhere(lone, postgres):
    ana, ben = lone.guest("Ana"), lone.guest("Ben")
    code = started([ana, ben])
    with (
        ben.watch(code) as socket,
        ThreadPoolExecutor() as threads,
        psycopg.connect(postgres.url()) as database,
    ):
        version = socket.table["version"]
        # The request is held up as it signs in, before the writer has heard of it.
        database.execute("LOCK TABLE accounts_device")
        moving = threads.submit(ana.post, f"tables/{code}/moves/", version=version, move=ROLL)
        waiting = "SELECT 1 FROM pg_locks WHERE NOT granted"
        parts.wait_until(lambda: database.execute(waiting).fetchone(), what="the request")
        lone.process.send_signal(signal.SIGTERM)
        parts.wait_until(lambda: not parts.listening(lone.port), what="the port to close")
        database.rollback()

        assert ok(moving.result())["version"] == version + 1
        assert socket.next("update")["table"]["version"] == version + 1
        assert socket.close_code() == 4503
    assert lone.process.wait(timeout=30) == 0
