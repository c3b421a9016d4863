"""Twenty tables play on, and a phone reloads the lobby, while one visitor loads the server."""

import json
import math
import multiprocessing
import threading
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial

import psutil

from benchmark import isolation_visitors as visitors
from benchmark.isolation_visitors import Client, Outcomes, Scene
from benchmark.run import Run
from benchmark.servers import game_night
from tests.support.parts import wait_until
from tests.support.players import started
from tests.support.server import Server

TABLES = 20
# Each table moves about ten times as often as people do.
MOVE_SECONDS = 0.25
LOBBY_SECONDS = 0.05
LONGEST_ROW_SECONDS = 5
SLOWER_BY, ALWAYS_FINE_MS, LARGER_BY = 3, 250, 2

Visitor = Callable[[Scene], Outcomes]
ROWS: dict[str, Visitor] = {
    "Verifies a match of 5,000 moves again and again": visitors.verifications,
    "Renames an account with 600 finished tables": visitors.renames,
    "Asks for eight exports at once": visitors.exports,
    "Imports a roster of 1,000 again and again": partial(visitors.imports, rows=1_000),
    "Imports a roster of 10,000 twice": partial(visitors.imports, rows=10_000),
    "Opens, plays and abandons tables": visitors.abandoned_tables,
    "Never reads 208 downloads": visitors.unread_downloads,
    "Never finishes 300 uploads of 5 MB": visitors.unfinished_uploads,
    "Sends 3,000 requests a byte at a time": visitors.trickles,
    "Asks for eight reviews of 5,000 moves at once": visitors.reviews,
    "Sends 100 wrong passwords at once": visitors.wrong_passwords,
}
# These leave work in a lane, which would weigh on the next row.
RESTART_AFTER = (visitors.reviews,)
HEAD = (
    "| One visitor | Move, p99 ms | Lobby, p99 ms | Peak MB | Stored MB | The visitor got |\n"
    "|---|--:|--:|--:|--:|---|"
)


@dataclass
class Seen:
    moves: list[float] = field(default_factory=list)
    lobbies: list[float] = field(default_factory=list)
    peak: int = 0
    stored: int = 0
    outcomes: Outcomes = field(default_factory=Outcomes)

    def row(self, name: str) -> str:
        got = ", ".join(f"{what}: {count}" for what, count in self.outcomes.most_common())
        figures = (_p99(self.moves), _p99(self.lobbies), self.peak / 2**20, self.stored / 2**20)
        return f"| {name} | {' | '.join(f'{each:,.0f}' for each in figures)} | {got} |"


class Shop:
    """With `regular`, one guest has a seat at every table."""

    def __init__(self, server: Server, elsewhere: Executor, *, regular: bool = False) -> None:
        self.server, self.elsewhere = server, elsewhere
        self.regular = server.guest("Regular")
        self.tables = {}
        for _number in range(TABLES):
            players = [server.guest("Ana"), self.regular if regular else server.guest("Ben")]
            self.tables[started(players)] = [player.token for player in players]

    def watch(self, visitor: Visitor, scene: Scene) -> Seen:
        seen, over = Seen(), threading.Event()
        process, stored = psutil.Process(self.server.process.pid), self._stored()
        with ThreadPoolExecutor(TABLES + 1) as threads:
            probes: list[Future[None]] = [threads.submit(self._reload_lobby, seen, over)]
            for number, code in enumerate(self.tables):
                probes.append(threads.submit(self._play, code, number / TABLES, seen, over))
            visit = self.elsewhere.submit(visitor, scene)
            while not visit.done():
                seen.peak = max(seen.peak, process.memory_info().rss)
                time.sleep(0.02)
            over.set()
        for probe in probes:
            probe.result()
        seen.outcomes, seen.stored = visit.result(), self._stored() - stored
        return seen

    def _play(self, code: str, delay: float, seen: Seen, over: threading.Event) -> None:
        """Over REST, so that each move needs the event loop, a request thread and the writer."""
        clients = [Client(self.server.port, token) for token in self.tables[code]]
        with closing(clients[0]), closing(clients[1]):
            over.wait(delay * MOVE_SECONDS)
            table = json.loads(clients[0].ask(f"tables/{code}/")[1])
            while not over.wait(MOVE_SECONDS):
                move = {"version": table["version"], "move": {"type": "roll"}}
                began = time.perf_counter()
                status, body = clients[table["to_act"]].ask(f"tables/{code}/moves/", move)
                seen.moves.append(time.perf_counter() - began)
                if status == 409:  # A new name has made a new version.
                    status, body = clients[0].ask(f"tables/{code}/")
                assert status == 200, body
                table = json.loads(body)

    def _reload_lobby(self, seen: Seen, over: threading.Event) -> None:
        with closing(Client(self.server.port)) as client:
            while not over.wait(LOBBY_SECONDS):
                began = time.perf_counter()
                status, body = client.ask("/")
                seen.lobbies.append(time.perf_counter() - began)
                assert status == 200, body

    def _stored(self) -> int:
        return sum(path.stat().st_size for path in self.server.data_dir.glob("db.sqlite3"))


def isolation(run: Run) -> None:
    seconds = min(run.seconds, LONGEST_ROW_SECONDS)
    rows: list[str] = []
    # The visitor has a process of its own, so that it does not slow the stopwatch.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as elsewhere:
        _on_sqlite(run, rows, elsewhere, seconds)
        _on_postgres(run, rows, elsewhere, seconds)
    run.report.note("\n".join([HEAD, *rows]))


def _on_sqlite(run: Run, rows: list[str], elsewhere: Executor, seconds: float) -> None:
    with game_night(GAMENIGHT_THROTTLE="on") as target:
        server = target.servers[0]
        owner = server.owner().token
        server.stop()
        filled = json.loads(server.shell(_FILL))
        shop = Shop(server.start(), elsewhere)
        scene = Scene(server.port, seconds, owner, "", **filled)
        quiet = _quiet(shop, scene, rows, "Nobody")
        for name, visitor in ROWS.items():
            # A new guest, or one row's visitor would have used up the next one's limits.
            scene.guest = server.guest("Visitor").token
            _judge(run, rows, name, shop.watch(visitor, scene), quiet)
            if visitor in RESTART_AFTER:
                server.kill()
                server.start()
                _warm_up(shop)


_FILL = """
from benchmark.isolation_store import fill
from games.history.stats import ledger
fill()
ledger.finish()
"""


def _on_postgres(run: Run, rows: list[str], elsewhere: Executor, seconds: float) -> None:
    with game_night(postgres=True) as target:
        server = target.servers[0]
        shop = Shop(server, elsewhere, regular=True)
        scene = Scene(server.port, seconds, "", "", regular=shop.regular.token)
        quiet = _quiet(shop, scene, rows, "Nobody, on PostgreSQL")
        name = "Changes all 20 tables in one act, again and again, on PostgreSQL"
        _judge(run, rows, name, shop.watch(visitors.renames, scene), quiet)
        assert "deadlock" not in server.log, server.log


def _warm_up(shop: Shop) -> None:
    wait_until(lambda: shop.server.anonymous().http.get("/readyz").is_success, what="readiness")
    shop.watch(visitors.nobody, Scene(shop.server.port, 0.5, "", ""))


def _quiet(shop: Shop, scene: Scene, rows: list[str], name: str) -> Seen:
    _warm_up(shop)
    quiet = shop.watch(visitors.nobody, scene)
    rows.append(quiet.row(name))
    return quiet


def _judge(run: Run, rows: list[str], name: str, seen: Seen, quiet: Seen) -> None:
    rows.append(seen.row(name))
    for what, times, calm in (
        ("move", seen.moves, quiet.moves),
        ("lobby", seen.lobbies, quiet.lobbies),
    ):
        wanted = max(round(SLOWER_BY * _p99(calm)), ALWAYS_FINE_MS)
        run.report.target(f"{name}: {what}, p99 ms", _p99(times), at_most=wanted)
    run.report.target(f"{name}: peak memory to quiet", seen.peak / quiet.peak, at_most=LARGER_BY)


def _p99(seconds: list[float]) -> float:
    return 1000 * sorted(seconds)[math.ceil(0.99 * len(seconds)) - 1]
