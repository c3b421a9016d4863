"""The visitors of `isolation`. Each loads the server on loopback, and stops when its time is up."""

import http.client
import itertools
import json
import socket
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from typing import Any

LOOPBACK = "127.0.0.1"
PAUSE_SECONDS = 0.05
# A status, or what else became of a request.
Outcomes = Counter[int | str]


@dataclass
class Scene:
    port: int
    seconds: float
    owner: str
    guest: str
    regular: str = ""
    long_matches: list[str] = field(default_factory=list)


class Client:
    def __init__(self, port: int, token: str = "", timeout: float = 60) -> None:
        self.connection = http.client.HTTPConnection(LOOPBACK, port, timeout=timeout)
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def ask(self, path: str, body: Any = None) -> tuple[int, bytes]:
        is_file = isinstance(body, bytes)
        kind = "application/octet-stream" if is_file else "application/json"
        self.connection.request(
            "GET" if body is None else "POST",
            path if path.startswith("/") else f"/api/v1/{path}",
            body if is_file or body is None else json.dumps(body).encode(),
            self.headers | {"Content-Type": kind},
        )
        response = self.connection.getresponse()
        return response.status, response.read()

    def close(self) -> None:
        self.connection.close()


def nobody(scene: Scene) -> Outcomes:
    time.sleep(scene.seconds)
    return Counter()


def verifications(scene: Scene) -> Outcomes:
    path = f"matches/{scene.long_matches[0]}/verification/"
    return _at_once(scene, 16, scene.guest, lambda client, _n: client.ask(path)[0])


def reviews(scene: Scene) -> Outcomes:
    paths = [f"matches/{match}/review/" for match in scene.long_matches]
    return _at_once(scene, len(paths), scene.guest, lambda client, n: client.ask(paths[n])[0])


def wrong_passwords(scene: Scene) -> Outcomes:
    def guess(client: Client, number: int) -> int:
        return client.ask("auth/login/", {"username": f"u{number}", "password": "wrong"})[0]

    return _at_once(scene, 100, "", guess)


def renames(scene: Scene) -> Outcomes:
    return _in_a_row(scene, scene.regular, lambda n: ("me/name/", {"display_name": f"Name {n}"}))


def exports(scene: Scene) -> Outcomes:
    return _at_once(scene, 8, scene.owner, lambda client, _n: client.ask("exports/matches/")[0])


def imports(scene: Scene, *, rows: int) -> Outcomes:
    """The first adds everyone, and each later one renames everyone."""

    def roster(number: int) -> tuple[str, bytes]:
        lines = (f"m{rows}-{row},Member {row} of list {number}\n" for row in range(rows))
        return "roster/", f"username,display_name\n{''.join(lines)}".encode()

    return _in_a_row(scene, scene.owner, roster, at_least=2)


def unread_downloads(scene: Scene) -> Outcomes:
    """Of an export, and of the largest static file, which is asked for many times on each."""
    script = _head("GET /static/drf_spectacular_sidecar/swagger-ui-dist/swagger-ui-bundle.js")
    export = _head("GET /api/v1/exports/matches/", f"Authorization: Bearer {scene.owner}")
    return _held_open(scene, [export] * 8 + [script * 5] * 200)


def unfinished_uploads(scene: Scene) -> Outcomes:
    head = _head("POST /admin/login/", f"Content-Length: {5 * 2**20}")
    return _held_open(scene, [head + bytes(5 * 2**20 - 1)] * 300)


def trickles(scene: Scene) -> Outcomes:
    return _held_open(scene, [b"GET / HTTP/1.1\r\nCookie: "] * 3_000, then=b"x")


def abandoned_tables(scene: Scene) -> Outcomes:
    def visit(client: Client, _number: int) -> int:
        status, body = client.ask("tables/", {"game": "zombie-dice"})
        if status == 201:
            table = f"tables/{json.loads(body)['code']}"
            client.ask(f"{table}/companions/", {"name": "Shadow"})
            status, body = client.ask(f"{table}/start/", {})
            for _move in range(50):
                if status == 200:
                    move = {"version": json.loads(body)["version"], "move": {"type": "roll"}}
                    status, body = client.ask(f"{table}/moves/", move)
            client.ask(f"{table}/leave/", {})
        return status

    return _at_once(scene, 4, scene.guest, visit)


def _at_once(scene: Scene, count: int, token: str, ask: Callable[[Client, int], int]) -> Outcomes:
    end = time.monotonic() + scene.seconds

    def repeat(number: int) -> Iterator[int | str]:
        with closing(Client(scene.port, token, timeout=scene.seconds)) as client:
            while time.monotonic() < end:
                try:
                    yield ask(client, number)
                except TimeoutError:
                    yield "still waiting"
                    return
                time.sleep(PAUSE_SECONDS)

    with ThreadPoolExecutor(count) as threads:
        return sum(threads.map(lambda n: Counter(repeat(n)), range(count)), Counter())


def _in_a_row(
    scene: Scene, token: str, request: Callable[[int], tuple[str, Any]], *, at_least: int = 1
) -> Outcomes:
    end, outcomes = time.monotonic() + scene.seconds, Outcomes()
    with closing(Client(scene.port, token)) as client:
        for number in itertools.count():
            if number >= at_least and time.monotonic() > end:
                break
            outcomes[client.ask(*request(number))[0]] += 1
            time.sleep(PAUSE_SECONDS)
    return outcomes


def _head(request: str, *headers: str) -> bytes:
    return "\r\n".join([f"{request} HTTP/1.1", "Host: shop", *headers, "", ""]).encode()


def _held_open(scene: Scene, openings: list[bytes], *, then: bytes = b"") -> Outcomes:
    end, held = time.monotonic() + scene.seconds, []
    with ExitStack() as stack:
        for opening in openings:
            if time.monotonic() > end + scene.seconds:
                break
            connection = stack.enter_context(socket.socket())
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            connection.settimeout(10)
            with suppress(OSError):
                connection.connect((LOOPBACK, scene.port))
                held.append(connection)
                connection.sendall(opening)
        while time.monotonic() < end:
            time.sleep(0.5)
            for connection in held if then else ():
                with suppress(OSError):
                    connection.send(then)
    return Counter({"opened": len(held)})
