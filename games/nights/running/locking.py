"""Acts on one night take turns.

Within an act, change tables before attendees: the end of a match takes its locks in that order.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from django.db import connection, transaction
from django.utils.translation import gettext as _

from games.accounts.access import roles
from games.accounts.models import User
from games.nights.autopilot import timing
from games.nights.models import Night
from games.nights.running import chores
from games.realtime import runtime
from games.web.problems import Problem

# A move that waits for SQLite looks again after as long as it has waited, or after this long.
# So a rest of either length, between two transactions of chores, lets it in.
REST_SECONDS = 0.1

# One thread does chores at a time, or another would fill its rests.
_doing_chores = threading.RLock()


def night_topic(night: str) -> str:
    """The feed of those who follow a night."""
    return f"night:{night}"


def live_topic(night: str) -> str:
    """The feed of those who also follow every move at it."""
    return f"night-live:{night}"


def tell_followers(code: str) -> None:
    """After the commit."""
    runtime.refresh(night_topic(code))
    runtime.refresh(live_topic(code))


@contextmanager
def locked(code: str, *, even_if_ended: bool = False) -> Iterator[Night]:
    """One transaction, for an act that may turn out to change nothing. If it does, `publish`.

    Chores that the act leaves are done after the commit.
    """
    with transaction.atomic():
        night = _lock(code)
        if night.ended_at and not even_if_ended:
            raise Problem("night_ended", _("This night has ended."))
        earlier = night.chores
        yield night
        if night.chores != earlier:
            transaction.on_commit(partial(finish_chores, code), robust=True)


def publish(night: Night) -> None:
    """Saves a locked night. Everyone who follows it is told after the commit."""
    night.revision += 1
    timing.follow(night)
    night.save()
    tell_followers(night.code)


@contextmanager
def changing(code: str, *, even_if_ended: bool = False) -> Iterator[Night]:
    """One transaction, after which the night is saved and everyone who follows it is told."""
    with locked(code, even_if_ended=even_if_ended) as night:
        yield night
        publish(night)


@contextmanager
def hosting(code: str, by: User | None, *, even_if_ended: bool = False) -> Iterator[Night]:
    """The same, for staff and helpers only, once earlier acts are whole.

    `by` is None for the autopilot.
    """
    if by is not None:
        roles.require_host(by)
    while True:
        with locked(code, even_if_ended=even_if_ended) as night:
            if not night.chores:
                yield night
                publish(night)
                return
        finish_chores(code)


def finish_chores(code: str) -> None:
    if connection.in_atomic_block:
        # A rest would only keep the caller's locks for longer.
        while _do_some_chores(code):
            continue
        return
    took = REST_SECONDS
    while True:
        with _doing_chores:
            time.sleep(min(took, REST_SECONDS))
            began = time.monotonic()
            if not _do_some_chores(code):
                return
            took = time.monotonic() - began


def _do_some_chores(code: str) -> bool:
    """Says whether any are left."""
    with transaction.atomic():
        night = _lock(code)
        if night.chores:
            chores.do_some(night)
            publish(night)
        return bool(night.chores)


def _lock(code: str) -> Night:
    return Night.objects.select_for_update(no_key=True).get(code=code)
