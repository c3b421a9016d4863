"""Starts and stops this process's background work, and lets any thread reach the event loop."""

import asyncio
import contextvars
import logging
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from django.conf import settings
from django.db import transaction
from django.db.models.signals import post_delete
from django.utils import timezone

from games.accounts.models import Device
from games.tables import messages, scheduler, selectors, signals, writer
from games.tables.live import background, bus, feeds, rooms, sockets
from games.tables.writes import Commit
from games.web.problems import Problem

logger = logging.getLogger(__name__)

LOBBY = "lobby"

_loop: asyncio.AbstractEventLoop | None = None
_calls: deque[Callable[[], None]] = deque()
_calls_scheduled = False


def start() -> None:
    """Call it on the event loop. Only the first call does anything."""
    global _loop
    if _loop is not None:
        return
    _loop = asyncio.get_running_loop()
    signals.committed.connect(_on_committed)
    post_delete.connect(_on_device_deleted, sender=Device)
    bus.on("version", rooms.hear_of)
    bus.on("presence", rooms.hear_presence)
    bus.on("talk", rooms.tell)
    bus.on("feed", feeds.refresh)
    bus.on("revoked", _revoked.add)
    bus.start()
    writer.start()
    scheduler.start()
    background.spawn(_beat())


async def stop() -> None:
    """Stores and delivers what was accepted, then asks clients to reconnect."""
    if _loop is not None:
        await asyncio.to_thread(scheduler.stop)
        await asyncio.to_thread(writer.stop)
        for socket in sockets.open_sockets:
            socket.hang_up(messages.UNAVAILABLE)
        await asyncio.sleep(0.1)  # For the last hints to reach the other processes.
        background.cancel_all()


def call_soon(function: Callable[..., None], *args: Any) -> None:
    """From any thread, in order. Where no server runs, as in a command, it does nothing."""
    global _calls_scheduled
    if _loop is not None:
        _calls.append(partial(function, *args))
        if not _calls_scheduled:
            _calls_scheduled = True
            _loop.call_soon_threadsafe(_run_calls, context=contextvars.Context())


def tell(code: str, message: msgspec.Struct) -> None:
    """Sends a message to every socket at a table."""
    call_soon(_everywhere, "talk", rooms.tell, code, messages.text(message))


def refresh(topic: str) -> None:
    """Once the current transaction commits, sends a feed's followers what has changed."""
    transaction.on_commit(partial(call_soon, _everywhere, "feed", feeds.refresh, topic))


def night_topic(night: str) -> str:
    """A feed that is refreshed by every change of the night's tables."""
    return f"night:{night}"


def _run_calls() -> None:
    global _calls_scheduled
    _calls_scheduled = False
    for _ in range(len(_calls)):
        try:
            _calls.popleft()()
        except Exception:
            logger.exception("A change was not delivered; the next heartbeat will.")


def _everywhere(kind: str, here: Callable[..., None], *details: Any) -> None:
    here(*details)
    bus.publish(kind, *details)


def _on_committed(*, commits: list[Commit], **kwargs: Any) -> None:
    for commit in commits:
        call_soon(_deliver, commit)
        if commit.change.table.bot_due:
            scheduler.wake()


def _deliver(commit: Commit) -> None:
    before, table = commit.change.before, commit.change.table
    rooms.deliver(table, commit.record)
    bus.publish("version", table.code, table.version)
    listing_changed = table.status != before.status or table.seats is not before.seats
    if listing_changed and table.visibility == "public":
        _everywhere("feed", feeds.refresh, LOBBY)
    if table.night:
        _everywhere("feed", feeds.refresh, night_topic(table.night))


def _on_device_deleted(*, instance: Device, **kwargs: Any) -> None:
    transaction.on_commit(partial(call_soon, _everywhere, "revoked", _revoked.add, instance.pk))


async def _beat() -> None:
    """Makes up for every hint that was lost, then tells each socket that the link is alive."""
    healing: asyncio.Task[None] | None = None
    while True:
        await asyncio.sleep(0.9 * settings.HEARTBEAT_SECONDS)
        # A database that is away must not silence the heartbeat.
        if healing is None or healing.done():
            healing = background.spawn(_heal())
        await asyncio.sleep(0.1 * settings.HEARTBEAT_SECONDS)
        await _send_heartbeats()


async def _heal() -> None:
    rooms.refresh_presence()
    feeds.refresh_all()
    try:
        await sockets.close_signed_out()
        await rooms.catch_up_all()
        await background.query(scheduler.mark_attended, rooms.attended(), timezone.now())
    except Problem:
        logger.debug("Left to the next heartbeat.", exc_info=True)


async def _send_heartbeats() -> None:
    # In small runs, so that thousands of idle sockets do not hold up a move.
    for run in selectors.batches(list(sockets.open_sockets), 100):
        now = timezone.now()
        for socket in run:
            if (version := socket.heartbeat_version()) is not None:
                socket.push(messages.text(messages.HeartbeatMessage(version, now)))
        await asyncio.sleep(0)


_revoked = background.Batcher(sockets.close_signed_out, delay=0)
