"""Works the ledger off beside the server, so that readers rarely find anything left to do."""

import logging
import threading
import time

from django.db import connection

from games.history.stats import ledger
from games.realtime import runtime
from games.web import lanes

logger = logging.getLogger(__name__)

# Matches that end close together are counted together.
GATHER_SECONDS = 2.0
# SQLite has one writer at a time, and a move that waits for it asks again every 0.1 s at most.
REST_SECONDS = 0.12

_wanted = threading.Event()
_thread: threading.Thread | None = None


def wake() -> None:
    """Where no server runs, as in a command, it does nothing."""
    runtime.call_soon(_wake)


def _wake() -> None:
    global _thread
    _wanted.set()
    if _thread is None:
        # Each batch is one transaction, so the process may end at any moment.
        _thread = threading.Thread(target=_work, name="ledger", daemon=True)
        _thread.start()


def _work() -> None:
    while _wanted.wait():
        time.sleep(GATHER_SECONDS)
        _wanted.clear()
        try:
            with lanes.in_the_background():
                while not ledger.advance():
                    lanes.rest()
                    # A batch costs some fifty statements, however few matches it has.
                    is_full = ledger.backlog() >= ledger.BATCH
                    time.sleep(REST_SECONDS if is_full else GATHER_SECONDS)
        except Exception as error:
            logger.error("Statistics and ratings are waiting: %s", error)
        finally:
            connection.close()
