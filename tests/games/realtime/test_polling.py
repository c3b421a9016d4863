import asyncio
import json
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest

from games.realtime import polling
from games.web.address import Caller
from games.web.problems import Problem
from tests.support.nights import Evening
from tests.support.parts import wait_until
from tests.support.players import ok, refusal, started
from tests.support.server import Server


def ask(server, route, player=None):
    """Sends a GET, and gives its connection without waiting for the answer."""
    link = socket.create_connection(("127.0.0.1", server.port), timeout=20)
    token = f"Authorization: Bearer {player.token}\r\n" if player else ""
    head = f"GET /api/v1/{route} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n{token}\r\n"
    link.sendall(head.encode())
    return link


def answer(link):
    with link, link.makefile("rb") as stream:
        head, _, body = stream.read().partition(b"\r\n\r\n")
    return int(head.split()[1]), json.loads(body)


def is_waiting(link):
    link.settimeout(0.3)
    try:
        link.recv(1, socket.MSG_PEEK)
    except TimeoutError:
        return True
    finally:
        link.settimeout(20)
    return False


def test_a_poll_waits_only_while_there_is_nothing_new(server):
    ana, ben = server.guest("Ana"), server.guest("Ben")
    code = started([ana, ben])
    version, route = ana.table(code)["version"], f"tables/{code}/"
    assert ok(ben.get(route, after=version - 1, wait=9999))["version"] == version
    assert ok(ben.get(route, after=version))["version"] == version
    began = time.monotonic()
    assert ok(ben.get(route, after=version, wait=0.3))["version"] == version
    assert time.monotonic() - began >= 0.3

    next_one = ask(server, f"{route}?after={version}&wait=25", ben)
    later_one = ask(server, f"{route}?after={version + 1}&wait=25")
    assert is_waiting(next_one)
    ana.move(code)
    status, table = answer(next_one)
    assert (status, table["version"], table["you"]["seat"]) == (200, version + 1, 1)
    assert is_waiting(later_one)
    ben.do(code, "leave")
    assert answer(later_one)[1]["you"] is None


def test_a_night_is_polled_by_its_revision(server):
    night = Evening(server.member("polled-host", is_staff=True), server.guest).arrive("Ana")
    revision = night.seen_by("Ana")["revision"]
    poll = ask(server, f"nights/{night.code}/?after={revision}&wait=25", night.people["Ana"])
    assert is_waiting(poll)
    night.act("announce", text="Pizza is here")
    status, seen = answer(poll)
    assert (status, seen["you"]["name"]) == (200, "Ana")
    assert seen["revision"] > revision


@pytest.mark.parametrize("query", ["after=x", "after=1&wait=-1", "after=1&wait=nan", "wait=soon"])
def test_a_poll_that_cannot_be_read_is_refused(api, query):
    ana = api.guest()
    assert refusal(ana.http.get(f"/api/v1/tables/{ana.create()}/?{query}")) == (400, "invalid")


def test_whoever_is_signed_out_while_waiting_gets_no_snapshot(server):
    ana, ben = server.guest("Ana"), server.guest("Ben")
    code = started([ana, ben])
    poll = ask(server, f"tables/{code}/?after={ana.table(code)['version']}&wait=25", ben)
    assert is_waiting(poll)
    ok(ben.post("auth/logout/"), 204)
    ana.move(code)
    assert answer(poll)[0] == 401


def test_hundreds_of_polls_hold_no_thread_and_all_wake(server):
    ana = server.guest()
    code, process = ana.create(), psutil.Process(server.process.pid)
    threads = process.num_threads()
    polls = [ask(server, f"tables/{code}/?after=1&wait=25") for _ in range(150)]
    assert ana.table(code)["version"] == 1
    assert is_waiting(polls[0])
    assert process.num_threads() < threads + 20
    ana.do(code, "bots")
    assert {answer(poll)[1]["version"] for poll in polls} == {2}


def test_a_caller_has_a_limit_and_an_ended_poll_frees_its_place(settings):
    settings.THROTTLE = True
    too_many, no_room = Problem("throttled", "."), Problem("unavailable", ".")
    watching = []

    @contextmanager
    def watch(code, user_id, reached):
        watching.append(user_id)
        try:
            yield
        finally:
            watching.remove(user_id)

    async def wait(user_id, seconds=25, scope=None):
        poll = polling.Poll(watch, "CODE", Caller(user_id, "here"), 1, seconds, too_many, no_room)
        async with poll.waited_out(scope or {}):
            pass

    async def fill():
        held = [asyncio.create_task(wait(7)) for _ in range(polling.POLLS_PER_USER)]
        await asyncio.sleep(0)
        with pytest.raises(Problem) as refused:
            await wait(7, 0)
        assert refused.value is too_many
        await wait(8, 0)
        with pytest.raises(Problem) as refused:
            await wait(8, 0, {"extensions": {polling.ROOM_TO_WAIT: {"take": lambda: False}}})
        assert refused.value is no_room
        for task in held:
            task.cancel()
        await asyncio.wait(held)
        await wait(7, 0)

    with ThreadPoolExecutor(1) as thread:  # A browser test may have left a loop on this one.
        thread.submit(asyncio.run, fill()).result()
    assert not watching


@pytest.mark.parametrize("program", ["serve", "uvicorn"])
def test_a_poll_is_presence_until_its_client_goes_and_ends_when_the_server_stops(tmp_path, program):
    server = Server(tmp_path, GAMENIGHT_ABSENT_SECONDS=0.2)
    if program == "uvicorn":
        port = str(server.port)
        server.command = [
            sys.executable,
            "-m",
            "uvicorn",
            "config.asgi:application",
            "--port",
            port,
        ]
    with server:
        ana, ben = server.guest("Ana"), server.guest("Ben")
        code = started([ana, ben])
        version = ben.table(code)["version"]
        route = f"tables/{code}/?after={version}&wait=25"

        def ana_is_present():
            return ben.table(code)["seats"][0]["present"]

        with ask(server, route, ana) as poll:
            wait_until(ana_is_present)
            assert is_waiting(poll)
            assert is_waiting(poll)
            assert refusal(ben.post(f"tables/{code}/claim/")) == (409, "still_here")
        wait_until(lambda: not ana_is_present(), seconds=15)

        poll = ask(server, route, ana)
        wait_until(ana_is_present)
        assert is_waiting(poll)
        server.process.send_signal(signal.SIGTERM)
        status, table = answer(poll)
        assert (status, table["version"]) == (200, version)
        server.process.wait(20)
    assert "Traceback" not in server.log, server.log
