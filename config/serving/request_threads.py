"""A fixed number of threads for ordinary requests, however many others are in a lane."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from queue import SimpleQueue
from typing import Any

from django.db import connections


class RequestThreads(Executor):
    """A thread that steps aside is replaced at once, and ends when its request is answered."""

    def __init__(self, count: int) -> None:
        self._jobs: SimpleQueue[tuple[Future[Any], Callable[[], Any]]] = SimpleQueue()
        self._own = threading.local()
        for _thread in range(count):
            self._add_thread()

    def submit(self, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self._jobs.put((future, partial(work, *args, **kwargs)))
        return future

    def step_aside(self) -> None:
        if not self._own.is_aside:
            self._add_thread()
            self._own.is_aside = True
            threading.current_thread().name = "lane"

    def _add_thread(self) -> None:
        threading.Thread(target=self._work, name="requests", daemon=True).start()

    def _work(self) -> None:
        self._own.is_aside = False
        while not self._own.is_aside:
            _run(*self._jobs.get())
        connections.close_all()


def _run(future: Future[Any], work: Callable[[], Any]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)
