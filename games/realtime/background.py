"""Work that the event loop must not wait for."""

import asyncio
import contextvars
import logging
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, ParamSpec, TypeVar

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.utils.translation import get_language

from games.languages.choosing import speaking
from games.web import problems
from games.web.database import drop_broken_connection

logger = logging.getLogger(__name__)
P = ParamSpec("P")
T = TypeVar("T")

# Channels runs all sync work on one thread, where one slow query would stall every socket.
_threads = ThreadPoolExecutor(settings.SOCKET_THREADS, thread_name_prefix="sockets")
_tasks: set[asyncio.Task[Any]] = set()


async def query(read: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Runs database work that is safe to repeat. Raises the problem `unavailable`."""
    work = partial(_in_language, get_language(), partial(read, *args, **kwargs))
    return await asyncio.get_running_loop().run_in_executor(_threads, work)


def spawn(work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
    """In an empty context, so that the task does not die with the request that caused it."""
    task = asyncio.get_running_loop().create_task(work, context=contextvars.Context())
    _tasks.add(task)
    task.add_done_callback(_forget)
    return task


def cancel_all() -> None:
    for task in _tasks:
        task.cancel()


class Batcher:
    """Gathers keys, and hands them to `work` together, one call at a time."""

    def __init__(self, work: Callable[[set[Any]], Coroutine[Any, Any, None]], delay: float) -> None:
        self._work = work
        self._delay = delay
        self._keys: set[Any] = set()
        self._running = False

    def add(self, key: Any = None) -> None:
        self._keys.add(key)
        if not self._running:
            self._running = True
            spawn(self._drain())

    async def _drain(self) -> None:
        try:
            while self._keys:
                await asyncio.sleep(self._delay)
                keys, self._keys = self._keys, set()
                try:
                    await self._work(keys)
                except problems.Problem:
                    logger.debug("Left to the next heartbeat.", exc_info=True)
                except Exception:
                    logger.exception("Some background work failed. What came after it goes on.")
        finally:
            self._running = False


def _in_language(language: str, work: Callable[[], T]) -> T:
    with speaking(language):
        return _with_retry(work)


def _with_retry(work: Callable[[], T]) -> T:
    # These threads keep their connections, so the first query after an outage finds a dead one.
    for attempts_left in (1, 0):
        try:
            return work()
        except (OperationalError, InterfaceError) as error:
            drop_broken_connection()
            if not attempts_left:
                logger.error("The database is unavailable: %s", error)
    raise problems.unavailable()


def _forget(task: asyncio.Task[Any]) -> None:
    _tasks.discard(task)
    if not task.cancelled() and (error := task.exception()):
        logger.error("A background task failed.", exc_info=error)
