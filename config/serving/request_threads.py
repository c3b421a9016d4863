"""A fixed number of threads for ordinary requests, however many others are in a lane."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any

from django.db import connections

# A crowd that asks for one thing leaves the other threads, and a share of Python, to the rest.
SHARE_OF_ONE_PATH = 0.25
FEWEST_FOR_ONE_PATH = 2


@dataclass(frozen=True, slots=True)
class Job:
    path: str
    work: Callable[[], Any]
    future: Future[Any]


class RequestThreads:
    """A thread that steps aside is replaced at once, and ends when its request is answered."""

    def __init__(self, count: int) -> None:
        self._most_for_one_path = max(int(count * SHARE_OF_ONE_PATH), FEWEST_FOR_ONE_PATH)
        self._ready: SimpleQueue[Job] = SimpleQueue()
        # For each path: how many of its jobs are ready or running, and those that wait behind them.
        self._let_in: dict[str, int] = {}
        self._held_back: dict[str, deque[Job]] = {}
        self._lock = threading.Lock()
        self._own = threading.local()
        for _thread in range(count):
            self._add_thread()

    def submit(self, path: str, work: Callable[[], Any]) -> Future[Any]:
        job = Job(path, work, Future())
        with self._lock:
            if (let_in := self._let_in.get(path, 0)) < self._most_for_one_path:
                self._let_in[path] = let_in + 1
                self._ready.put(job)
            else:
                self._held_back.setdefault(path, deque()).append(job)
        return job.future

    def step_aside(self) -> None:
        if not self._own.is_aside:
            self._add_thread()
            self._own.is_aside = True
            threading.current_thread().name = "lane"
            self._make_way(self._own.path)

    def _make_way(self, path: str) -> None:
        with self._lock:
            if waiting := self._held_back.get(path):
                self._ready.put(waiting.popleft())
                if not waiting:
                    del self._held_back[path]
            elif others := self._let_in.pop(path) - 1:
                self._let_in[path] = others

    def _add_thread(self) -> None:
        threading.Thread(target=self._work, name="requests", daemon=True).start()

    def _work(self) -> None:
        self._own.is_aside = False
        while not self._own.is_aside:
            self._run(self._ready.get())
        connections.close_all()

    def _run(self, job: Job) -> None:
        self._own.path = job.path
        if job.future.set_running_or_notify_cancel():
            try:
                job.future.set_result(job.work())
            except BaseException as error:
                job.future.set_exception(error)
        if not self._own.is_aside:
            self._make_way(job.path)
