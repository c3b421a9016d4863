"""Keeps the open connections, and what they hold, within what this computer can bear.

With too many, Windows ends the process, and elsewhere the database can no longer be opened. A
phone's browser keeps up to eight connections and needs one, its socket. So when room is short,
answers close their connection, quiet connections are dropped, and newcomers wait in the system's
queue.

Nothing here is counted by address, which a whole shop or a proxy shares. Whenever something has
to go, it is what has stood still for longest, so a connection that gets on with it is safe.
"""

import asyncio
import enum
import logging
import math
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
CALM_SWEEP_SECONDS = 1

# How far a client may fall behind the slowest pace, while it sends and while it reads.
SENDING_SECONDS = 15
READING_SECONDS = 30
SLOWEST_BYTES = 4 * 1024
# Longer than Caddy and nginx keep theirs, so that a proxy never writes to one as it closes.
IDLE_SECONDS = 130
# Of connections that are idle after an answer, and as many whose request has not all come.
MOST_QUIET = 2_000
# So that those who are inside are served between the newcomers of a rush.
LET_IN_AT_ONCE = 16
# For all connections together: answers that have not been read.
UNREAD_BYTES = 32 * 1024 * 1024


class Doing(enum.Enum):
    NOTHING = enum.auto()
    ASKING = enum.auto()
    WAITING = enum.auto()
    PLAYING = enum.auto()


# How long a connection may do this while others wait for its place.
PATIENCE_SECONDS = {Doing.NOTHING: 0.5, Doing.ASKING: 10, Doing.WAITING: 60}
UNREAD_SECONDS = 10
_SEND_WITHIN = {Doing.NOTHING: IDLE_SECONDS, Doing.ASKING: SENDING_SECONDS}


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
        self.begin(Doing.ASKING)
        self.doing = Doing.NOTHING  # A browser opens some ahead, which may go when room is short.
        self.read_by = math.inf
        door.inside.add(self)

    def begin(self, doing: Doing) -> None:
        self.doing, self.since = doing, time.monotonic()
        self.send_by = self.since + _SEND_WITHIN.get(doing, math.inf)
        self.door.line_up(self, doing)
        if doing is Doing.PLAYING:
            self.door.playing.add(self)

    def has_sent(self, size: int) -> None:
        """Each part of a body earns the time that it would take at the slowest pace."""
        self.send_by = min(self.send_by + size / SLOWEST_BYTES, time.monotonic() + SENDING_SECONDS)
        self.door.line_up(self, Doing.ASKING)

    def doWrite(self) -> Any:
        before = self.unsent
        result = super().doWrite()
        if not (unsent := self.unsent):
            self.read_by = math.inf
            self.door.unread.discard(self)
        elif self in self.door.unread:
            now = time.monotonic()
            earned = (before - unsent) / SLOWEST_BYTES
            self.read_by = min(self.read_by + earned, now + READING_SECONDS)
            if self.doing is Doing.NOTHING:
                self.send_by = now + IDLE_SECONDS
        return result

    def cut(self) -> None:
        self.door.line_up(self, None)
        self.door.unread.discard(self)
        self.abortConnection()
        # Daphne would keep them for another second.
        self.dataBuffer, self.offset, self._tempDataBuffer, self._tempDataLen = b"", 0, [], 0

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
        # In the order in which they last did something.
        self._quiet: dict[Doing, dict[Connection, None]] = {doing: {} for doing in _SEND_WITHIN}
        self.unread: set[Connection] = set()
        self._sweeping: asyncio.TimerHandle | None = None
        self._was_full = False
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

    def line_up(self, connection: Connection, doing: Doing | None) -> None:
        for kind, line in self._quiet.items():
            line.pop(connection, None)
            if kind is doing:
                line[connection] = None

    def note_answer(self, connection: Connection) -> None:
        """Call it when more has been written to a plain connection."""
        if connection.unsent and connection not in self.unread:
            connection.read_by = time.monotonic() + READING_SECONDS
            self.unread.add(connection)
        excess = sum(each.unsent for each in self.unread) - UNREAD_BYTES
        while excess > 0:
            slowest = min(self.unread, key=lambda each: each.read_by)
            excess -= slowest.unsent
            slowest.cut()

    def let_out(self, connection: Connection) -> None:
        self.line_up(connection, None)
        self.unread.discard(connection)
        was_full = len(self.inside) >= self.capacity
        self.inside.discard(connection)
        self.playing.discard(connection)
        if was_full and self.port.connected and not self.port.disconnecting:
            self.port.startReading()

    def _let_in(self) -> None:
        if (room := self.capacity - len(self.inside)) > 0:
            self.port.numberAccepts = min(room, LET_IN_AT_ONCE)
            self._accept()
        for line in self._quiet.values():
            while len(line) > MOST_QUIET:
                next(iter(line)).cut()
        if len(self.inside) >= self.capacity:
            self.port.stopReading()
            self._was_full = True
        if self._sweeping is None:
            self._sweep()

    def _sweep(self) -> None:
        now = time.monotonic()
        self._was_full = self._was_full and self.crowded
        for connection in (self.inside - self.playing) | self.unread:
            is_late = now > min(connection.send_by, connection.read_by)
            is_plain = connection not in self.playing
            if is_late or (self._was_full and is_plain and connection.is_in_the_way(now)):
                connection.cut()
        pause = SWEEP_SECONDS if self.crowded else CALM_SWEEP_SECONDS
        loop = asyncio.get_running_loop()
        self._sweeping = loop.call_later(pause, self._sweep) if self.inside else None
