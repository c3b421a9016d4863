"""Hints between processes, over the channel layer. Without Redis there is one process and no bus.

A hint says what to read again; it holds no game state, and losing one costs one heartbeat.
"""

import asyncio
import logging
import uuid
from collections import deque
from collections.abc import Callable
from datetime import datetime
from typing import Any

from channels.layers import get_channel_layer
from django.utils import timezone

from games.realtime import background

logger = logging.getLogger(__name__)

GROUP = "processes"
PROCESS = uuid.uuid4().hex
RETRY_SECONDS = 1
SEND_TIMEOUT_SECONDS = 2

# When hints were last known to be lost.
failed_at: datetime | None = None

_layer: Any = None
_handlers: dict[str, Callable[..., None]] = {}
_outbox: deque[tuple[Any, ...]] = deque(maxlen=10_000)


def on(kind: str, handler: Callable[..., None]) -> None:
    """Calls `handler(*details)`, on the event loop, for other processes' hints of this kind."""
    _handlers[kind] = handler


def publish(kind: str, *details: Any) -> None:
    if _layer is not None:
        _outbox.append((kind, *details))
        _sender.add()


def start() -> None:
    global _layer
    _layer = get_channel_layer()
    if _layer is not None:
        background.spawn(_listen())


async def _send(_: set[Any]) -> None:
    hints = list(_outbox)
    _outbox.clear()
    try:
        async with asyncio.timeout(SEND_TIMEOUT_SECONDS):
            await _layer.group_send(GROUP, {"type": "hints", "from": PROCESS, "hints": hints})
    except Exception as error:
        _note_failure("Cannot reach the other processes: %r", error)


async def _listen() -> None:
    while True:
        try:
            channel = await _layer.new_channel()
            await _layer.group_add(GROUP, channel)
            publish("hello")
            while True:
                _dispatch(await _layer.receive(channel))
        except Exception as error:
            _note_failure("Cannot hear the other processes: %r", error)
            await _layer.flush()
            await asyncio.sleep(RETRY_SECONDS)


def _note_failure(message: str, error: Exception) -> None:
    global failed_at
    failed_at = timezone.now()
    logger.warning(message, error)


def _dispatch(message: dict[str, Any]) -> None:
    if message["from"] != PROCESS:
        for kind, *details in message["hints"]:
            # During an upgrade a newer process may send kinds that this one does not know.
            if handler := _handlers.get(kind):
                handler(*details)


_sender = background.Batcher(_send, delay=0)
