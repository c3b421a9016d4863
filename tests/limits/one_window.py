"""`manage.py`, but no rate's window ever ends: all that a test does is counted together."""

import time
from types import SimpleNamespace

from config import cli

CLOCK = SimpleNamespace(time=lambda: 0, monotonic=time.monotonic)

if __name__ == "__main__":
    cli.load_settings()
    from games.web import limits

    limits.time = CLOCK
    limits.MESSAGES_WINDOW_SECONDS = 10**10
    cli.main()
