"""`manage.py`, but no rate's window ever ends: all that a test does is counted together."""

import signal
import time
from types import SimpleNamespace

from config import cli

CLOCK = SimpleNamespace(time=lambda: 0, monotonic=time.monotonic)
LEAP_SECONDS = 2


def let_time_pass(server):
    """Only on the clock by which its connections are found to be slow."""
    server.process.send_signal(signal.SIGUSR1)


def _leap_at_signals(module):
    leaps = []
    signal.signal(signal.SIGUSR1, lambda *_: leaps.append(LEAP_SECONDS))
    module.time = SimpleNamespace(monotonic=lambda: time.monotonic() + sum(leaps))


if __name__ == "__main__":
    cli.load_settings()
    from config.serving import connections
    from games.web import limits

    _leap_at_signals(connections)
    limits.time = CLOCK
    limits.MESSAGES_WINDOW_SECONDS = 10**10
    cli.main()
