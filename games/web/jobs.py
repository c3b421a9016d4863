"""Work that the server repeats by itself, because a shop's owner has no cron.

An app registers its jobs in its `receivers`. Every server process runs every job, first at its
start, so a job must be safe to repeat and to run twice at once.
"""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from django.db import connection

from games.web.database import is_outage

logger = logging.getLogger(__name__)
Work = TypeVar("Work", bound=Callable[[], object])


@dataclass(frozen=True, slots=True)
class Job:
    work: Callable[[], object]
    seconds: float


registered: list[Job] = []
_stopping = threading.Event()
_threads: list[threading.Thread] = []


def every(*, seconds: float) -> Callable[[Work], Work]:
    """Registers a job. Each has a thread, so a slow or failing one delays no other."""

    def register(work: Work) -> Work:
        registered.append(Job(work, seconds))
        return work

    return register


def start() -> None:
    for job in registered:
        name = job.work.__name__
        thread = threading.Thread(target=repeat, args=(job, _stopping), name=name, daemon=True)
        _threads.append(thread)
        thread.start()


def stop(*, patience: float = 2) -> None:
    """A job that takes longer is cut off when the process ends, as by a crash."""
    _stopping.set()
    give_up = time.monotonic() + patience
    for thread in _threads:
        thread.join(give_up - time.monotonic())


def repeat(job: Job, stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            job.work()
        except Exception as error:
            name, outage = job.work.__name__, is_outage(error)
            logger.error("The job %s is waiting: %s", name, error, exc_info=not outage)
        finally:
            connection.close()
        stopping.wait(job.seconds)
