"""A large night is read once for each revision, however many phones ask for it."""

import threading
import time
from dataclasses import dataclass, field
from functools import lru_cache

from django.db import connection
from django.utils.translation import get_language

from games.nights import selectors
from games.nights.models import Night
from games.nights.wire.lean import LeanRendering

# With fewer people a night is quick to read, and few ask for it.
WORTH_KEEPING = 25
# For what no revision tells of, such as a change in the admin.
KEPT_SECONDS = 30


@dataclass
class _Shelf:
    rendering: LeanRendering | None = None
    until: float = 0.0
    lock: threading.Lock = field(default_factory=threading.Lock)

    def since(self, revision: int) -> LeanRendering | None:
        kept = self.rendering
        fresh = kept and kept.public.revision >= revision and time.monotonic() < self.until
        return kept if fresh else None


def current(night: Night) -> LeanRendering:
    """No older than this row of the night."""
    revision, shelf = selectors.revision(night), _shelf(night.code, get_language())
    if connection.in_atomic_block:
        # What this transaction has done may yet be undone.
        return shelf.since(revision) or LeanRendering(night, revision=revision)
    with shelf.lock:
        if kept := shelf.since(revision):
            return kept
        rendering = LeanRendering(night, revision=revision)
        shelf.rendering = rendering if rendering.crowd >= WORTH_KEEPING else None
        shelf.until = time.monotonic() + KEPT_SECONDS
        return rendering


@lru_cache(maxsize=16)
def _shelf(code: str, language: str) -> _Shelf:
    return _Shelf()
