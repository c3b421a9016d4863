"""Real PostgreSQL and Redis servers, on loopback and in scratch folders."""

import atexit
import os
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import psycopg

ON_POSTGRES = os.environ.get("GAMENIGHT_TEST_ON") == "postgres"


def free_port():
    """It is left in TIME_WAIT, so that no other test is given it before its server listens."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with socket.create_connection(listener.getsockname()):
            listener.accept()[0].close()
        return listener.getsockname()[1]


def wait_until(condition, *, seconds=30, what="the condition"):
    """Polls until `condition()` is truthy, and returns that."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > give_up:
            raise TimeoutError(f"Gave up waiting for {what}.")
        time.sleep(0.05)
    return value


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def postgres_program(name):
    """Debian keeps the server's programs off the PATH."""
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda p: float(p.parent.name))
    return shutil.which(name, path=folders[-1] if folders else None)


def installed():
    return bool(postgres_program("initdb") and shutil.which("redis-server"))


class Postgres:
    def __init__(self, *, durable=False, max_connections=200):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="gamenight-postgres-"))
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "--username=gamenight", "--auth=trust", "--encoding=UTF8", "--no-sync")
        self.options = (
            f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c max_connections={max_connections}"
            f" -c fsync={'on' if durable else 'off'}"
        )
        self.running = False

    def url(self, database="postgres"):
        return f"postgres://gamenight@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        return new_database(self.url())

    def start(self):
        self._run("pg_ctl", "start", "--wait", "-o", self.options, "-l", self.folder / "log")
        self.running = True

    def stop(self, mode="immediate"):
        if self.running:
            self.running = False
            self._run("pg_ctl", "stop", "--wait", f"--mode={mode}")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def _run(self, program, *arguments):
        command = [postgres_program(program), "-D", self.folder / "data", *arguments]
        subprocess.run(
            command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL
        )


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_until(lambda: listening(self.port), what="Redis")

    def stop(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()


def shared_postgres_url():
    """One server for a test run. Its workers find it in the environment."""
    if "GAMENIGHT_TEST_POSTGRES" not in os.environ:
        postgres = Postgres().__enter__()
        atexit.register(postgres.__exit__)
        os.environ["GAMENIGHT_TEST_POSTGRES"] = postgres.url()
    return os.environ["GAMENIGHT_TEST_POSTGRES"]


def new_database(server_url, *, template="template1"):
    name = f"gamenight_{uuid.uuid4().hex}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    return f"{server_url.rpartition('/')[0]}/{name}"
