"""A whole night, through a proxy on loopback that drops, delays and repeats requests."""

import random
import threading
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from tests.support.nights import SHORT, Evening, bank_early
from tests.support.players import Player, ok

FATES = ("passes", "is lost", "loses its answer", "comes late", "is doubled", "is echoed later")


class BadNetwork(ThreadingHTTPServer):
    def __init__(self, upstream, seed):
        super().__init__(("127.0.0.1", 0), Relay)
        self.upstream, self.random = upstream, random.Random(seed)
        self.fates = Counter()
        self.held = []

    def carry(self, send):
        """The answer, or None if the client gets none."""
        fate = self.random.choice(FATES)
        self.fates[fate] += 1
        if len(self.held) > 3:
            self.held.pop(self.random.randrange(len(self.held)))()
        if fate in ("comes late", "is echoed later"):
            self.held.append(send)
        if fate in ("is lost", "comes late"):
            return None
        if fate == "is doubled":
            with ThreadPoolExecutor(2) as threads:
                return list(threads.map(lambda _: send(), range(2)))[1]
        answer = send()
        return None if fate == "loses its answer" else answer


class Relay(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(self.sender()())

    def do_POST(self):
        self.reply(self.server.carry(self.sender()))

    def sender(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = self.server.upstream.request
        return partial(request, self.command, self.path, headers=dict(self.headers), content=body)

    def reply(self, answer):
        if answer is not None:
            self.send_response_only(answer.status_code)
            self.send_header("Content-Length", len(answer.content))
            self.end_headers()
            self.wfile.write(answer.content)


class Persistent(Player):
    """Does what the API guide says: one key for an act, sent until an answer comes."""

    def post(self, route, /, **body):
        key = str(uuid.uuid4())
        for _ in range(40):
            try:
                return self.keyed(key, route, **body)
            except httpx.TransportError:
                continue
        pytest.fail("No answer got through.")


@pytest.fixture
def network(server):
    with BadNetwork(server.anonymous().http, seed=15) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        yield proxy
        proxy.shutdown()


def test_nothing_in_a_night_happens_twice(server, network):
    def behind_proxy(player):
        url = f"http://127.0.0.1:{network.server_port}"
        http = httpx.Client(base_url=url, timeout=30, verify=False, trust_env=False)
        return Persistent(http).signed_in({"token": player.token, "user": player.user})

    host = behind_proxy(server.member("bad-network-host", is_staff=True))
    night = Evening(host, lambda name: behind_proxy(server.guest(name)), name="Bad signal")
    night.arrive("Ana", "Ben", "Cy")
    night.act("players", name="Dee")
    night.act_on("Dee", "check-out")
    chosen = {}
    for _ in range(2):
        for name in night.people:
            night.act_on(name, "adjust", points=10, reason="Costume")
        (code,) = night.round(options=SHORT)
        chosen[code] = moves = []

        def choose(legal, moves=moves):
            moves.append(bank_early(legal))
            return moves[-1]

        assert night.play_out(code, choose)["status"] == "finished"
    night.act("end")
    log, points = ok(host.get(f"nights/{night.code}/log/"))["results"], night.points()
    for send in network.held:
        send()

    assert set(network.fates) == set(FATES)
    assert ok(host.get(f"nights/{night.code}/log/"))["results"] == log
    assert night.points() == points
    adjusted = {row["name"]: len(row["adjustments"]) for row in night.seen_by()["standings"]}
    assert [adjusted[name] for name in night.people] == [2, 2, 2]
    assert [each["name"] for each in ok(host.get("nights/"))["results"]].count("Bad signal") == 1
    console = night.console()
    assert sorted(each["name"] for each in console["players"]) == ["Ana", "Ben", "Cy", "Dee"]
    assert night.seen_by()["round"]["number"] == 2
    for code, moves in chosen.items():
        table = host.table(code)
        assert table["version"] - table["match_version"] == len(moves)
