"""One thread stores the changes of all tables, so that those who wait share a commit.

It never waits for a table that another transaction holds, since all the others would wait with
it. It puts that request aside, and tries it again.
"""

import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field

from django.db import connection

from games.tables.commit import batch
from games.tables.commit.changes import Outcome, Request
from games.web import problems

BATCH = 128
# How long a request waits for a table that is held, before it is answered `unavailable`.
PATIENCE_SECONDS = 3
SHORTEST_PAUSE_SECONDS = 0.005
# One batch that takes this long means that nothing can be stored.
STALLED_SECONDS = 3

Answer = Outcome | Exception


@dataclass(slots=True)
class Job:
    request: Request
    reply: Callable[[Answer], object]
    came_at: float = field(default_factory=time.monotonic)
    retry_at: float = 0


_jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
_aside: list[Job] = []
_thread: threading.Thread | None = None
_accepting = False
_busy_since: float | None = None
_gave_up_at: float | None = None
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
            return _jobs.put(Job(request, reply))
    reply(problems.unavailable())


def is_stalled() -> bool:
    """Whether no table's change gets through."""
    since = _busy_since
    return since is not None and time.monotonic() - since > STALLED_SECONDS


def is_held_up() -> bool:
    """Whether it has just given up on a table, while the others play on."""
    return _gave_up_at is not None and time.monotonic() - _gave_up_at < 2 * PATIENCE_SECONDS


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
    global _busy_since
    stopping = False
    while _aside or not stopping:
        arrivals = _arrivals()
        stopping |= any(job is None for job in arrivals)
        jobs = [*_due_again(), *filter(None, arrivals)]
        _busy_since = time.monotonic()
        answers = batch.carry_out([job.request for job in jobs], wait=False)
        _busy_since = None
        for job, answer in zip(jobs, answers, strict=True):
            if not (isinstance(answer, batch.Held) and _put_aside(job)):
                job.reply(answer)
    connection.close()


def _arrivals() -> list[Job | None]:
    """Waits for one, or until a job that was put aside is due. None says to stop."""
    timeout = max(min(job.retry_at for job in _aside) - time.monotonic(), 0) if _aside else None
    try:
        arrivals = [_jobs.get(timeout=timeout)]
    except queue.Empty:
        return []
    while len(arrivals) < BATCH and not _jobs.empty():
        arrivals.append(_jobs.get())
    return arrivals


def _due_again() -> list[Job]:
    now = time.monotonic()
    due = [job for job in _aside if job.retry_at <= now]
    _aside[:] = [job for job in _aside if job.retry_at > now]
    return due


def _put_aside(job: Job) -> bool:
    """For half as long as it has waited so far. False if it is to wait no more."""
    global _gave_up_at
    if not job.request.waits:
        return False
    now = time.monotonic()
    if (waited := now - job.came_at) >= PATIENCE_SECONDS:
        _gave_up_at = now
        return False
    pause = max(waited / 2, SHORTEST_PAUSE_SECONDS)
    job.retry_at = min(now + pause, job.came_at + PATIENCE_SECONDS)
    _aside.append(job)
    return True
