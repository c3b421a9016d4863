"""Keeps the open connections within what this computer can hold.

Past that, Windows ends the process, and elsewhere the database can no longer be opened. A phone's
browser keeps up to eight connections and needs one, its socket. So when room is short, answers
close their connection, quiet connections are dropped, and newcomers wait in the system's queue.
"""

import asyncio
import enum
import logging
import selectors
import time
from contextlib import suppress
from typing import Any

from twisted.internet import tcp

logger = logging.getLogger(__name__)

# Windows has only select(), which Python builds for 512 sockets. Some go to the loop and to Redis.
SELECT_SOCKETS = 512 - 16
# For the database's files or connections, static files and the log.
OWN_FILES = 72
# What macOS lets any process have.
WANTED_FILES = 10_240
# Sockets never take these, so pages and moves always get through.
KEPT_FOR_PAGES = 24
SWEEP_SECONDS = 0.2


class Doing(enum.Enum):
    NOTHING = enum.auto()
    ASKING = enum.auto()
    WAITING = enum.auto()
    PLAYING = enum.auto()


# How long a connection may do this while others wait for its place.
PATIENCE_SECONDS = {Doing.NOTHING: 0.5, Doing.ASKING: 10, Doing.WAITING: 60}
UNREAD_SECONDS = 10


def capacity() -> int:
    """How many connections this process can hold, once it has asked the system for more."""
    if selectors.DefaultSelector is selectors.SelectSelector:
        return SELECT_SOCKETS
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (WANTED_FILES, hard):  # macOS refuses its own hard limit.
        with suppress(ValueError, OSError):
            if wanted > soft:
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                soft = wanted
    files = WANTED_FILES if soft == resource.RLIM_INFINITY else soft
    return max(files - OWN_FILES, KEPT_FOR_PAGES + 1)


class Connection(tcp.Server):
    def __init__(self, *args: Any, door: "Door") -> None:
        super().__init__(*args)
        self.door = door
        self.begin(Doing.NOTHING)
        door.inside.add(self)

    def begin(self, doing: Doing) -> None:
        self.doing, self.since = doing, time.monotonic()
        if doing is Doing.PLAYING:
            self.door.playing.add(self)

    @property
    def unsent(self) -> int:
        return len(self.dataBuffer) - self.offset + self._tempDataLen

    def is_in_the_way(self, now: float) -> bool:
        if self.doing is Doing.NOTHING and self.unsent:
            return now - self.since > UNREAD_SECONDS
        return now - self.since > PATIENCE_SECONDS[self.doing]

    def connectionLost(self, reason: Any) -> None:
        try:
            super().connectionLost(reason)
        finally:
            self.door.let_out(self)


class Door:
    """Stands between a listening port and its connections."""

    def __init__(self, port: Any, capacity: int) -> None:
        self.port, self.capacity = port, capacity
        self.most_sockets = capacity - KEPT_FOR_PAGES
        self.inside: set[Connection] = set()
        self.playing: set[Connection] = set()
        self._sweeping: asyncio.TimerHandle | None = None
        self._accept, port.doRead = port.doRead, self._let_in
        port.transport = lambda *args: Connection(*args, door=self)

    @property
    def crowded(self) -> bool:
        """Whether requests have taken half of the room that sockets leave them."""
        return 2 * len(self.inside) > self.capacity + len(self.playing)

    def takes_a_socket(self) -> bool:
        if full := len(self.playing) >= self.most_sockets:
            logger.warning(
                "This computer holds %d live connections at most, so new ones are turned away. "
                "`gamenight doctor` says how to get more.",
                self.most_sockets,
            )
        return not full

    def let_out(self, connection: Connection) -> None:
        was_full = len(self.inside) >= self.capacity
        self.inside.discard(connection)
        self.playing.discard(connection)
        if was_full and self.port.connected and not self.port.disconnecting:
            self.port.startReading()

    def _let_in(self) -> None:
        if (room := self.capacity - len(self.inside)) > 0:
            self.port.numberAccepts = min(room, 100)
            self._accept()
        if len(self.inside) >= self.capacity:
            self.port.stopReading()
            if self._sweeping is None:
                self._sweep()

    def _sweep(self) -> None:
        self._sweeping = None
        if self.crowded:
            now = time.monotonic()
            for connection in self.inside - self.playing:
                if connection.is_in_the_way(now):
                    connection.abortConnection()
            self._sweeping = asyncio.get_running_loop().call_later(SWEEP_SECONDS, self._sweep)
