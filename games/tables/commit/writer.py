"""One thread stores the changes of all tables, so that those who wait share a commit."""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future

from django.db import connection

from games.tables.commit import batch
from games.tables.commit.changes import Outcome, Request
from games.web import problems

BATCH = 128

Answer = Outcome | Exception
Job = tuple[Request, Callable[[Answer], object]]

_jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
_thread: threading.Thread | None = None
_accepting = False
_lock = threading.Lock()


def run(request: Request) -> Outcome:
    """Carries out a request and waits for it. Raises the problem that refused it."""
    if _thread is None or connection.in_atomic_block:
        (answer,) = batch.carry_out([request])
    else:
        future: Future[Answer] = Future()
        submit(request, future.set_result)
        answer = future.result()
    if isinstance(answer, Exception):
        raise answer
    return answer


def submit(request: Request, reply: Callable[[Answer], object]) -> None:
    """Calls `reply`, on the writer's thread, once the change is durable or refused."""
    with _lock:
        if _accepting:
            return _jobs.put((request, reply))
    reply(problems.unavailable())


def start() -> None:
    global _thread, _accepting
    _thread = threading.Thread(target=_work, name="writer", daemon=True)
    _accepting = True
    _thread.start()


def stop() -> None:
    """Returns when all that was accepted has been answered."""
    global _accepting
    with _lock:
        _accepting = False
        _jobs.put(None)
    if _thread:
        _thread.join()


def _work() -> None:
    while (job := _jobs.get()) is not None:
        jobs = [job]
        while len(jobs) < BATCH and not _jobs.empty():
            if (job := _jobs.get()) is None:
                _jobs.put(None)
                break
            jobs.append(job)
        answers = batch.carry_out([request for request, _ in jobs])
        for (_, reply), answer in zip(jobs, answers, strict=True):
            reply(answer)
    connection.close()
