"""Runs the Node driver against one server, and measures both from outside."""

import json
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from statistics import median
from typing import Any

import psutil

from benchmark.servers import HERE, Target
from tests.support.parts import wait_until

# A driver that is busier than this share of a core may itself be the limit.
BUSY_DRIVER = 0.8


@dataclass
class Figures:
    count: int
    seconds: float
    p50: float
    p99: float
    server_seconds: float
    database_seconds: float
    driver_seconds: float

    @classmethod
    def together(cls, runs: Sequence["Figures"]) -> "Figures":
        """The percentiles are the runs' medians."""
        return cls(
            count=sum(run.count for run in runs),
            seconds=sum(run.seconds for run in runs),
            p50=median(run.p50 for run in runs),
            p99=median(run.p99 for run in runs),
            server_seconds=sum(run.server_seconds for run in runs),
            database_seconds=sum(run.database_seconds for run in runs),
            driver_seconds=sum(run.driver_seconds for run in runs),
        )

    @property
    def rate(self) -> float:
        return self.count / self.seconds

    @property
    def cpu_ms(self) -> float:
        return 1000 * self.server_seconds / self.count

    @property
    def driver_share(self) -> float:
        return self.driver_seconds / self.seconds


class Load:
    def __init__(self, target: Target, driver: "subprocess.Popen[str]") -> None:
        self.target = target
        self.driver = driver

    def ask(self, command: str, **settings: Any) -> Any:
        assert self.driver.stdin
        assert self.driver.stdout
        usual = {
            "urls": self.target.urls,
            "peer": self.target.peer,
            "game": "zombie-dice",
            "goal": 50,
        }
        print(
            json.dumps({"command": command, **usual, **settings}),
            file=self.driver.stdin,
            flush=True,
        )
        if not (answer := self.driver.stdout.readline()):
            raise RuntimeError(f"The driver failed at {command!r}.")
        return json.loads(answer)

    def measure(self, command: str = "play", **settings: Any) -> Figures:
        before = self._cpu_seconds()
        answer = self.ask(command, **settings)
        used = [after - earlier for earlier, after in zip(before, self._cpu_seconds(), strict=True)]
        return Figures(answer["count"], answer["seconds"], answer["p50"], answer["p99"], *used)

    def memory(self) -> int:
        return sum(process.memory_info().rss for process in self.target.processes)

    def check_stored(self) -> None:
        """Every acknowledged move is in the database, and no other."""
        if stored_moves := self.target.stored_moves:
            acknowledged = {key: count for key, count in self.ask("acknowledged").items() if count}
            # boardgame.io writes after it answers, so it is given time; Game Night is not.
            wait_until(
                lambda: (
                    {key: count for key, count in stored_moves().items() if count} == acknowledged
                ),
                seconds=30 if self.target.peer else 0,
                what="the database to hold the acknowledged moves",
            )

    def _cpu_seconds(self) -> tuple[float, float, float]:
        database = self.target.database
        return (
            _cpu(self.target.processes),
            _cpu([database, *database.children()]) if database else 0,
            _cpu([psutil.Process(self.driver.pid)]),
        )


@contextmanager
def load_on(server: AbstractContextManager[Target]) -> Iterator[Load]:
    command = ["node", str(HERE / "driver" / "main.js")]
    with (
        server as target,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as driver,
    ):
        try:
            load = Load(target, driver)
            yield load
            load.check_stored()
        finally:
            driver.kill()


def _cpu(processes: list[psutil.Process]) -> float:
    total = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            # With the children that have ended: PostgreSQL's connections come and go.
            total += sum(process.cpu_times()[:4])
    return total
