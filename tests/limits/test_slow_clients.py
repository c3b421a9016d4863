"""Uploads that are never finished, answers that are never read, and requests that trickle."""

import http.client
import json
import select
import socket
from contextlib import ExitStack, suppress

import pytest

from config.serving import connections
from config.serving.server import AHEAD_BYTES
from games.web import limits
from tests.limits import one_window
from tests.support.parts import wait_until
from tests.support.players import ok

pytestmark = pytest.mark.xdist_group("capped")

LARGE_FILE = "/static/drf_spectacular_sidecar/swagger-ui-dist/swagger-ui-bundle.js"


@pytest.fixture
def begin(capped):
    with ExitStack() as stack:

        def begin(sent):
            connection = stack.enter_context(socket.socket())
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            connection.settimeout(60)
            connection.connect(("127.0.0.1", capped.port))
            connection.sendall(sent)
            return connection

        yield begin


def head(request, length=0):
    lines = [f"{request} HTTP/1.1", "Host: shop", "Content-Type: application/json"]
    return "\r\n".join([*lines, f"Content-Length: {length}", "", ""]).encode()


def answer(connection):
    with http.client.HTTPResponse(connection) as response:
        response.begin()
        return response.status, response.getheader("Retry-After"), response.read()


def is_cut(connection):
    """Without reading from it."""
    poll = select.poll()
    poll.register(connection, select.POLLHUP)
    return bool(poll.poll(0))


def test_unfinished_uploads_give_way_to_newer_ones_and_fill_no_memory(capped, begin):
    size = limits.UPLOAD_BYTES
    stalled = [begin(head("POST /api/v1/roster/", size) + bytes(size - 1)) for _ in range(20)]
    status, retry_after, body = answer(stalled[0])
    assert (status, json.loads(body)["code"], int(retry_after) > 0) == (429, "throttled", True)
    roster = b"username,name,notes\nana,Ana," + b" " * 100_000 + b"\n" * 10
    assert ok(capped.staff.http.post("/api/v1/roster/?dry_run=true", content=roster))["rows"]


def test_answers_that_are_never_read_are_cut_and_fill_no_memory(capped, begin):
    unread = [begin(head(f"GET {LARGE_FILE}") * 20) for _ in range(12)]
    spared = connections.UNREAD_BYTES // AHEAD_BYTES
    wait_until(
        lambda: sum(map(is_cut, unread)) >= len(unread) - spared,
        what="the unread answers to be cut",
    )
    assert len(capped.anonymous().http.get(LARGE_FILE).content) > 2**20


def test_whoever_stands_still_is_cut_but_no_socket_or_idle_browser(capped, begin):
    ana = capped.guest()
    body = b'{"display_name": "Ana"}'
    slow = [
        begin(b""),
        begin(b"GET / HT"),
        begin(b"GET / HTTP/1.1\r\nCookie: "),
        begin(head("POST /api/v1/auth/guest/", len(body)) + body[:5]),
        begin(head(f"GET {LARGE_FILE}") * 10),
    ]
    browser = begin(head("GET /healthz"))
    assert answer(browser)[0] == 200
    leaps = iter(range(2 * connections.READING_SECONDS // one_window.LEAP_SECONDS))
    with ana.watch(code := ana.create()) as table:

        def all_cut():
            if next(leaps, None) is not None:
                one_window.let_time_pass(capped)
            for connection in slow[1:3]:
                with suppress(OSError):
                    connection.send(b"x")
            return all(map(is_cut, slow))

        wait_until(all_cut, what="the slow connections to be cut")
        browser.sendall(head("GET /healthz"))
        assert answer(browser)[0] == 200
        version = ana.do(code, "bots")["version"]
        table.until(lambda seen: seen["version"] == version)


def test_the_oldest_unfinished_request_gives_way_and_no_idle_browser(capped, begin):
    connections.capacity()  # This process needs as many files itself.
    browser, first = begin(head("GET /healthz")), begin(b"GET / HTTP/1.1\r\n")
    assert answer(browser)[0] == 200
    for number in range(connections.MOST_QUIET):
        last = begin(b"GET /healthz HTTP/1.1\r\n")
        if number % 200 == 0:  # So that the system's queue of newcomers never overflows.
            ok(capped.staff.get("me/"))
    wait_until(lambda: is_cut(first), what="the oldest connection to be cut")
    last.sendall(b"Host: shop\r\n\r\n")
    browser.sendall(head("GET /healthz"))
    assert answer(last)[0] == answer(browser)[0] == 200
