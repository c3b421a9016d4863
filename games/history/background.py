"""Works the ledger off beside the server, so that readers rarely find anything left to do."""

import logging
import threading

from django.db import connection

from games.history import ledger

logger = logging.getLogger(__name__)

# Matches that end close together are counted together.
GATHER_SECONDS = 2.0
# SQLite has one writer at a time, and moves must get their turn.
REST_SECONDS = 0.12

_wake = threading.Event()
_stopping = threading.Event()
_thread: threading.Thread | None = None


def wake() -> None:
    _wake.set()


def start() -> None:
    global _thread
    _thread = threading.Thread(target=_work, name="ledger", daemon=True)
    _wake.set()
    _thread.start()


def stop() -> None:
    _stopping.set()
    _wake.set()
    if _thread:
        _thread.join()


def _work() -> None:
    while _wake.wait() and not _stopping.wait(GATHER_SECONDS):
        _wake.clear()
        try:
            while not ledger.advance() and not _stopping.wait(REST_SECONDS):
                pass
        except Exception as error:
            logger.error("Statistics and ratings are waiting: %s", error)
        finally:
            connection.close()
        if _stopping.is_set():
            return
