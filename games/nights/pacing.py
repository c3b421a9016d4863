"""The whole of a large night, to every phone at it, would fill the shop's Wi-Fi: so they queue."""

import asyncio
from collections.abc import Callable

BYTES_PER_SECOND = 4_000_000
# So much of that time can be saved up, which lets a small night go out at once.
BURST_SECONDS = 0.25

# Sends the latest that there is, and says how many bytes that was.
Send = Callable[[], int]


class Queue:
    """Each reader is in it once, and skips whatever came while they waited."""

    def __init__(self) -> None:
        self._urgent: dict[Send, None] = {}
        self._others: dict[Send, None] = {}
        self._free_at = float("-inf")
        self._is_due = False

    def add(self, send: Send, *, urgent: bool) -> None:
        if urgent:
            self._others.pop(send, None)
            self._urgent[send] = None
        elif send not in self._urgent:
            self._others[send] = None
        if not self._is_due:
            self._is_due = True
            asyncio.get_running_loop().call_soon(self._run)

    def send_due(self, now: float) -> float | None:
        """Says when the next one's turn comes, if anyone still waits."""
        self._free_at = max(self._free_at, now - BURST_SECONDS)
        while waiting := self._urgent or self._others:
            if self._free_at > now:
                return self._free_at
            send = next(iter(waiting))
            del waiting[send]
            self._free_at += send() / BYTES_PER_SECOND
        return None

    def _run(self) -> None:
        loop, self._is_due = asyncio.get_running_loop(), False
        if (turn := self.send_due(loop.time())) is not None:
            self._is_due = True
            loop.call_at(turn, self._run)
