import http.client
import json
import socket
import struct
from contextlib import suppress

import pytest

from games.web import limits
from tests.support.players import DICE, ok, refusal, seated, started

pytestmark = pytest.mark.xdist_group("capped")

BLOCK = b" " * 2**20
PATHS = {
    "/api/v1/auth/guest/": "64 KB",
    "/account/sign-in/": "64 KB",
    "/api/v1/roster/": "5120 KB",
    "/admin/login/": "5120 KB",
}


def begin_post(server, path, header):
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=20)
    connection.sendall(f"POST {path} HTTP/1.1\r\nHost: shop.test\r\n{header}\r\n\r\n".encode())
    return connection


def too_large(connection):
    """The words of the 413 that comes while the body is still unfinished."""
    with http.client.HTTPResponse(connection) as response:
        response.begin()
        problem = json.loads(response.read())
    assert (response.status, problem["code"]) == (413, "too_large")
    return problem["detail"]


def chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


def keep_sending(connection, block, server):
    """More than the server has memory for, unless it hangs up first."""
    with suppress(ConnectionError):
        for _ in range(3 * server.headroom // 2 // len(block)):
            connection.sendall(block)


def test_a_body_one_byte_too_large_is_refused_before_it_ends(capped):
    for path, stated in PATHS.items():
        size = limits.body_bytes(path) + 1
        with begin_post(capped, path, f"Content-Length: {size}") as declared:
            assert stated in too_large(declared)
        with begin_post(capped, path, "Transfer-Encoding: chunked") as chunked:
            chunked.sendall(chunk(b" " * size))
            assert stated in too_large(chunked)


def test_a_body_within_the_limit_is_read_declared_or_chunked(capped):
    body = b'{"display_name": "Ana"}'.ljust(limits.BODY_BYTES)
    for content in (body, iter([body[:9], body[9:]])):
        ok(capped.anonymous().http.post("/api/v1/auth/guest/", content=content), 201)
    roster = iter([b"username,name,notes\n", b"ana,Ana,".ljust(limits.BODY_BYTES + 1)])
    report = ok(capped.staff.http.post("/api/v1/roster/?dry_run=true", content=roster))
    assert [row["username"] for row in report["rows"]] == ["ana"]


@pytest.mark.parametrize(
    ("header", "block"),
    [(f"Content-Length: {2**40}", BLOCK), ("Transfer-Encoding: chunked", chunk(BLOCK))],
    ids=["declared", "chunked"],
)
def test_a_client_that_ignores_the_refusal_fills_no_memory(capped, header, block):
    with begin_post(capped, "/api/v1/roster/", header) as connection:
        connection.sendall(block * 6)
        assert too_large(connection)
        keep_sending(connection, block, capped)


def test_a_header_without_end_fills_no_memory(capped):
    with socket.create_connection(("127.0.0.1", capped.port), timeout=20) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nCookie: ")
        with pytest.raises(ConnectionError):  # noqa: PT012
            for _ in range(capped.headroom // len(BLOCK)):
                connection.sendall(BLOCK)


def frame(first_byte, length):
    """The head of a client's frame, masked with zeros."""
    size = struct.pack("!BH", 254, length) if length < 2**16 else struct.pack("!BQ", 255, length)
    return bytes([first_byte]) + size + bytes(4)


@pytest.mark.parametrize(
    ("head", "block"),
    [
        (frame(0x81, 2**40), BLOCK),
        (frame(0x01, 1000) + BLOCK[:1000], (frame(0x00, 1000) + BLOCK[:1000]) * 1000),
    ],
    ids=["one frame", "fragments"],
)
def test_a_message_without_end_closes_the_socket_and_fills_no_memory(capped, head, block):
    with capped.guest().socket("lobby/") as lobby:
        lobby.next("lobby")
        with lobby.connection.socket.dup() as raw:
            raw.sendall(head)
            keep_sending(raw, block, capped)
        assert lobby.close_code() in (1009, None)


def nested(depth):
    return [nested(depth - 1)] if depth else 0


def test_a_message_may_be_as_long_and_as_deep_as_the_limits_and_no_deeper(capped):
    ana = capped.guest()
    with ana.watch(ana.create()) as table:
        react = {"type": "react", "reaction": "nice"}
        deepest = json.dumps(react | {"x": nested(limits.NESTING - 1)})
        table.connection.send(deepest.ljust(limits.MESSAGE_BYTES))
        assert table.next("reaction", "error")["type"] == "reaction"
        most = limits.MESSAGE_BYTES // 2 - 4
        abyss = f'{{"x": {"[" * most}{"]" * most}}}'
        for text in (json.dumps(react | {"x": nested(limits.NESTING)}), abyss):
            table.connection.send(text)
            error = table.next("reaction", "error")
            assert (error["code"], "10 deep" in error["detail"]) == ("invalid", True)


def test_each_name_and_key_may_be_as_long_as_its_limit_and_no_longer(capped):
    ana, ben = capped.guest(), capped.guest()
    night = ok(capped.staff.post("nights/", name="Friday"), 201)["code"]
    waiting, playing = seated([ana], DICE), started([ana, ben])
    roll = {"version": ana.table(playing)["version"], "move": {"type": "roll"}}
    for who, route, field, length, rest in [
        (ana, f"tables/{waiting}/companions/", "name", limits.NAME_LENGTH, {}),
        (ana, f"tables/{playing}/moves/", "key", limits.KEY_LENGTH, roll),
        (ana, "me/name/", "display_name", limits.NAME_LENGTH, {}),
        (ben, f"nights/{night}/check-in/", "family", limits.NAME_LENGTH, {}),
        (capped.staff, f"nights/{night}/players/", "name", limits.NAME_LENGTH, {}),
        (capped.staff, "nights/", "name", 60, {}),
        (capped.staff, "people/", "username", 150, {}),
    ]:
        refused = who.post(route, **rest, **{field: "é" * (length + 1)})
        assert refusal(refused) == (400, "invalid"), route
        assert str(length) in refused.json()["errors"][field][0]
        assert who.post(route, **rest, **{field: "é" * length}).is_success, route
