"""The servers under test, each started afresh on loopback."""

import os
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil
import psycopg

from tests.support import parts
from tests.support.server import ROOT, Server

HERE = Path(__file__).parent
KEYED_MOVES = """SELECT table_id, count(*) FROM tables_step WHERE "key" <> '' GROUP BY table_id"""
PEER_MOVES = """SELECT id, (state->>'_stateID')::int FROM "Games" """


@dataclass
class Target:
    urls: list[str]
    processes: list[psutil.Process]
    database: psutil.Process | None
    # Moves in the database, by table or match. None where there is no database.
    stored_moves: Callable[[], dict[str, int]] | None
    peer: bool = False
    servers: list[Server] = field(default_factory=list)


@contextmanager
def game_night(
    *, postgres: bool = False, processes: int = 1, uvicorn: bool = False, **settings: Any
) -> Iterator[Target]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="gamenight-")))
        environment = {
            "GAMENIGHT_THROTTLE": "off",
            "GAMENIGHT_EXTRA_GAMES": "",
            "GAMENIGHT_OUTBOUND_PUBLIC": "off",
            **settings,
        }
        database = None
        if postgres:
            environment["DATABASE_URL"], database = _start_postgres(stack)
        if processes > 1:
            environment["REDIS_URL"] = stack.enter_context(parts.Redis()).url
        servers = [Server(folder, **environment) for _ in range(processes)]
        running = []
        for server in servers:
            if uvicorn:
                command = [sys.executable, "-m", "uvicorn", "config.asgi:application"]
                command += ["--port", str(server.port), "--log-level", "warning"]
                running.append(_start(stack, command, server.port, server.environment))
            else:
                running.append(psutil.Process(stack.enter_context(server).process.pid))

        def stored_moves() -> dict[str, int]:
            if postgres:
                return _query(psycopg.connect(environment["DATABASE_URL"]), KEYED_MOVES)
            return _query(sqlite3.connect(folder / "db.sqlite3"), KEYED_MOVES)

        urls = [server.url for server in servers]
        yield Target(urls, running, database, stored_moves, servers=servers)


@contextmanager
def boardgame_io(*, postgres: bool = False) -> Iterator[Target]:
    with ExitStack() as stack:
        port = parts.free_port()
        command = ["node", str(HERE / "peer" / "server.js"), str(port)]
        database = stored_moves = None
        if postgres:
            url, database = _start_postgres(stack)
            command.append(url)

            def stored_moves() -> dict[str, int]:
                return _query(psycopg.connect(url), PEER_MOVES)

        process = _start(stack, command, port, {**os.environ, "NODE_ENV": "production"})
        yield Target([f"http://127.0.0.1:{port}"], [process], database, stored_moves, peer=True)


def install_node_packages() -> None:
    if not (HERE / "node_modules").exists():
        command = ["npm", "install", "--no-package-lock", "--no-audit", "--no-fund", "--silent"]
        subprocess.run(command, cwd=HERE, check=True)


def _start_postgres(stack: ExitStack) -> tuple[str, psutil.Process]:
    postgres = stack.enter_context(parts.Postgres(durable=True))
    pid = int((postgres.folder / "data" / "postmaster.pid").read_text().split()[0])
    return postgres.new_database(), psutil.Process(pid)


def _start(stack: ExitStack, command: list[str], port: int, env: dict[str, str]) -> psutil.Process:
    process = subprocess.Popen(command, cwd=ROOT, env=env, stdout=subprocess.DEVNULL)
    stack.callback(process.wait)
    stack.callback(process.kill)
    parts.wait_until(lambda: parts.listening(port), seconds=90, what=command[0])
    return psutil.Process(process.pid)


def _query(connection: Any, sql: str) -> dict[str, int]:
    with closing(connection):
        return dict(connection.execute(sql).fetchall())
