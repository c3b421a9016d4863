import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import psycopg
import pytest

from tests.faults.conftest import ABSENT_SECONDS
from tests.support import parts
from tests.support.players import ask_for_a_quick_match_at_once, ok, refusal, seated, started
from tests.support.server import Server


def test_processes_that_start_together_migrate_once(pair):
    with psycopg.connect(pair.database_url) as database:
        applied = database.execute("SELECT app, name FROM django_migrations").fetchall()
    assert ("tables", "0001_initial") in applied
    assert len(applied) == len(set(applied))
    for server in pair.servers:
        assert ok(server.anonymous().http.get("/readyz"))["status"] == "ready"


def test_ten_join_two_seats_through_two_processes(pair):
    host = pair.servers[0].guest("Host")
    joiners = [pair.servers[number % 2].guest(f"Guest {number}") for number in range(10)]
    together = threading.Barrier(len(joiners))

    def join(player, code):
        together.wait()
        response = player.post(f"tables/{code}/join/")
        return "seated" if response.status_code == 200 else refusal(response)[1]

    for _ in range(3):
        code = host.create(max_players=3)
        with ThreadPoolExecutor(len(joiners)) as threads:
            answers = list(threads.map(join, joiners, [code] * len(joiners)))
        assert Counter(answers) == {"seated": 2, "table_full": 8}
        winners = {f"Guest {n}" for n, answer in enumerate(answers) if answer == "seated"}
        assert {seat["name"] for seat in host.table(code)["seats"]} == {"Host", *winners}


def test_moves_presence_reactions_and_the_lobby_cross(pair):
    one, two = pair.servers
    ana, ben = one.guest("Ana"), two.guest("Ben")
    with ben.socket("lobby/") as lobby:
        lobby.next("lobby")
        code = seated([ana, ben])
        while code not in [row["code"] for row in lobby.next("lobby")["tables"]]:
            pass
    with ben.watch(code) as here:
        with ana.watch(code) as there:
            while here.next("presence")["seats"] != [0, 1]:
                pass
            there.send(type="react", reaction="brains")
            assert here.next("reaction")["name"] == "Ana"
            ana.do(code, "start", first_seat=0)
            moved = ana.move(code)
            assert here.until(lambda t: t["version"] == moved["version"])["view"] == moved["view"]
        while here.next("presence")["seats"] != [1]:
            pass


def test_a_newcomer_sees_who_is_already_present_on_the_other_process(pair):
    one, two = pair.servers
    ana, ben = one.guest("Ana"), two.guest("Ben")
    code = seated([ana, ben])
    with ana.watch(code) as there:
        there.next("presence")
        with ben.watch(code) as here:
            assert here.next("presence")["seats"] == [0, 1]


def test_sockets_and_requests_on_one_process_keep_a_claim_on_the_other_off(pair):
    one, two = pair.servers
    ana, cy, ben = one.guest("Ana"), one.guest("Cy"), two.guest("Ben")
    by_socket, by_requests = started([ana, ben]), started([cy, ben])
    with ana.watch(by_socket):
        until = time.monotonic() + 1.5 * ABSENT_SECONDS
        while time.monotonic() < until:
            cy.table(by_requests)
            time.sleep(0.1)
        for code in (by_requests, by_socket):
            assert refusal(ben.post(f"tables/{code}/claim/", how="forfeit")) == (409, "still_here")
    for code in (by_requests, by_socket):
        claim = partial(ben.post, f"tables/{code}/claim/", how="forfeit")
        parts.wait_until(lambda claim=claim: claim().is_success, what="the claim")


def test_a_quick_match_is_one_table_through_two_processes(pair):
    players = [pair.servers[0].guest(f"Guest {number}") for number in range(3)]
    for _ in range(3):
        devices = [server.again(player) for server in pair.servers for player in players]
        assert len(ask_for_a_quick_match_at_once(devices)) == 1


def test_two_schedulers_make_each_move_of_a_bot_once(pair):
    host = pair.servers[0].guest()
    code = host.create(options={"goal": 5})
    for _ in range(3):
        host.do(code, "bots")
    host.do(code, "start")
    turns = 0
    # The host's moves wake one scheduler and then the other.
    with pair.servers[1].again(host).watch(code) as socket:
        while socket.until(lambda t: t["to_act"] in (0, None))["status"] == "playing":
            turns += 1
            version = pair.servers[turns % 2].again(host).move(code)["version"]
            socket.until(lambda table, version=version: table["version"] >= version)
    updates = [message for message in socket.received if message["type"] == "update"]
    heard = [event for update in updates for event in update["events"]]
    assert heard == host.events(code, after=socket.received[0]["table"]["version"])
    assert Counter(event["type"] for event in heard)["finished"] == 1


def test_hints_cross_again_after_redis_has_restarted(pair):
    one, two = pair.servers
    ana, ben = one.guest("Ana"), two.guest("Ben")
    code = started([ana, ben])
    with ana.watch(code) as there, ben.watch(code) as here:
        pair.redis.stop()
        try:
            assert ana.move(code)["version"] == here.table["version"] + 1
            assert ok(ana.http.get("/readyz"))["status"] == "degraded"
        finally:
            pair.redis.start()

        def is_heard(speaker, listener, reaction):
            speaker.send(type="react", reaction=reaction)
            with suppress(TimeoutError):
                return listener.next("reaction", seconds=0.3)["reaction"] == reaction

        parts.wait_until(lambda: is_heard(there, here, "haha"), what="a hint from one")
        parts.wait_until(lambda: is_heard(here, there, "nice"), what="a hint from two")


@pytest.mark.parametrize(
    ("difference", "reason"),
    [
        ({"REDIS_URL": ""}, "several processes need Redis"),
        ({"GAMENIGHT_SECRET_KEY": ""}, "the same GAMENIGHT_SECRET_KEY"),
    ],
)
def test_a_process_that_differs_from_the_others_is_refused(
    hints_only, tmp_path, difference, reason
):
    assert reason in Server(tmp_path, **hints_only.environment | difference).refusal()


def test_a_process_on_another_redis_is_refused(hints_only, tmp_path):
    with parts.Redis() as other:
        server = Server(tmp_path, **hints_only.environment | {"REDIS_URL": other.url})
        server.command = [sys.executable, "-m", "uvicorn", "--port", str(server.port)]
        server.command.append("config.asgi:application")
        assert "the same REDIS_URL" in server.refusal()
