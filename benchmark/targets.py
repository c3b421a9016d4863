"""The scenarios behind the main targets of speed."""

import sqlite3
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil

from benchmark.load import Figures, Load, load_on
from benchmark.run import Run
from benchmark.scenarios import MEGABYTE, NEVER_STOP, PEER_MEMORY, SQLITE
from benchmark.servers import boardgame_io, game_night

REAL_GOAL = 13
# About as many as a match of four takes.
MOVES_A_MATCH = 60
# Within this many, every seat has had a turn.
MOVES_A_ROUND = 20
# What a move stores: the table's state, and a step of the log.
STATE_BYTES, STEP_BYTES = 2_000, 900
POLLS = 2_000


def real_matches(run: Run) -> None:
    with load_on(game_night()) as ours, load_on(boardgame_io()) as peer:
        for tables, wanted in ((1, 0.5), (50, 1), (250, 1)):
            size = f"{tables} table{'s' * (tables > 1)}"
            found = [
                run.report.add(name, f"{size}, to 13 brains", _play_matches(run, load, tables))
                for name, load in ((SQLITE, ours), (PEER_MEMORY, peer))
            ]
            name = f"Moves a second ÷ boardgame.io's in memory, real matches, {size}"
            run.report.target(name, found[0].rate / found[1].rate, at_least=wanted)
            if tables == 1:
                run.report.note(
                    f"At one table a move takes {1000 / found[0].rate:.2f} ms, and boardgame.io's "
                    f"{1000 / found[1].rate:.2f} ms. A bare SQLite commit of the same size takes "
                    f"{_commit_ms():.2f} ms on this disk."
                )


def _play_matches(run: Run, load: Load, tables: int) -> Figures:
    load.ask("open", count=tables, goal=REAL_GOAL)
    # Or all would start together, and a short measurement would see no match end.
    load.ask("stagger", moves=MOVES_A_MATCH)
    return run.steady(load)


def _commit_ms(commits: int = 500) -> float:
    """With no Django and no game: what any server pays that stores a move before it answers."""
    with (
        tempfile.TemporaryDirectory(prefix="gamenight-") as folder,
        closing(sqlite3.connect(Path(folder) / "commits.sqlite3")) as database,
    ):
        database.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON;"
            "CREATE TABLE tables (state); INSERT INTO tables VALUES ('');"
            "CREATE TABLE steps (version UNIQUE, key UNIQUE, record)"
        )
        began = time.perf_counter()
        for version in range(commits):
            with database:
                database.execute("UPDATE tables SET state = ?", [f"{version:{STATE_BYTES}}"])
                step = version, str(version), "x" * STEP_BYTES
                database.execute("INSERT INTO steps VALUES (?, ?, ?)", step)
        return 1000 * (time.perf_counter() - began) / commits


def rest_moves(run: Run) -> None:
    with load_on(game_night()) as load:
        load.ask("open", count=50)
        load.ask("play", seconds=60, moves=MOVES_A_ROUND, rest=True)
        by_rest = load.measure(seconds=run.seconds, rest=True)
        by_socket = load.measure(seconds=run.seconds)
    run.report.add(SQLITE, "50 tables, to 50 brains, by socket", by_socket)
    run.report.add(SQLITE, "50 tables, to 50 brains, by REST", by_rest)
    run.report.target("CPU a move, REST ÷ socket", by_rest.cpu_ms / by_socket.cpu_ms, at_most=3)


def processes_apart(run: Run) -> None:
    """At a set pace, so that two processes do not fight over the cores."""
    pace = {"pause": 250, "stopAt": NEVER_STOP}
    with load_on(game_night(postgres=True, processes=2)) as load:
        target = load.target
        first, second = target.servers
        second.kill()
        del target.processes[1]
        load.ask("open", count=50, urls=[first.url])
        load.ask("play", seconds=1, **pace)
        alone = load.measure(seconds=run.seconds, **pace)
        target.processes.append(psutil.Process(second.start().process.pid))
        load.ask("open", count=100, urls=[second.url])
        load.ask("play", seconds=1, **pace)
        both = load.measure(seconds=run.seconds, **pace)
    run.report.add("Game Night, 1 process", "50 tables, 4 moves a second", alone)
    run.report.add("Game Night, 2 processes", "50 such tables on each", both)
    name = "CPU a move, two processes with tables apart ÷ one alone"
    run.report.target(name, both.cpu_ms / alone.cpu_ms, at_most=1.2)


def long_polls(run: Run) -> None:
    with load_on(game_night()) as load, ThreadPoolExecutor(1) as beside:
        (server,) = load.target.processes
        browser = load.target.servers[0].anonymous().http

        def lobby_ms() -> float:
            slowest, until = 0.0, time.monotonic() + run.seconds
            while time.monotonic() < until:
                slowest = max(slowest, browser.get("/").raise_for_status().elapsed.total_seconds())
                time.sleep(0.05)
            return 1000 * slowest

        def measure(label: str) -> tuple[float, float, int, float]:
            lobby = beside.submit(lobby_ms)
            moves = run.report.add(SQLITE, label, load.measure(seconds=run.seconds, pause=1000))
            return moves.p99, lobby.result(), server.num_threads(), load.memory() / MEGABYTE

        load.ask("open", count=20)
        browser.get("/")
        quiet = measure("20 tables, 1 move a second")
        load.ask("poll", count=POLLS, atPlay=100)
        busy = measure(f"the same, beside {POLLS:,} long polls")
        last_ms = load.ask("wakePolls")["ms"]
    for index, name in enumerate(("p99 of a move", "Slowest lobby page")):
        most = round(max(3 * quiet[index], 250))
        run.report.target(f"{name} beside {POLLS:,} long polls, ms", busy[index], at_most=most)
    run.report.note(
        f"With {POLLS:,} long polls the server went from {quiet[2]} to {busy[2]} threads, and from "
        f"{quiet[3]:.0f} to {busy[3]:.0f} MB. One change at the table that {POLLS - 100:,} of them "
        f"watched reached the last after {last_ms:,.0f} ms."
    )
