"""Log lines without secrets. The service logs none itself, but errors quote paths and rows."""

import logging
import re
import time

from redis import RedisError

HIDDEN = "[hidden]"
REPEAT_SECONDS = 10

_PASSWORD_IN_URL = re.compile(r"(?<=://)([^:/\s]*):[^\s/]+(?=@)")
_QUERY = re.compile(r"(?<=[\w/])\?[^\s'\"]+")
# PostgreSQL quotes the statement or the row that it refuses, with hidden cards and all.
_QUOTED_DATA = re.compile(r"^(DETAIL|CONTEXT|LINE \d+): .*", re.MULTILINE)
# Tokens, sign-in links, session keys and seeds are all random words of 32 characters or more.
_LONG_WORD = re.compile(r"[A-Za-z0-9_-]{32,}")
_NAME_IN_CODE = re.compile(r"_*[a-z]+(_+[a-z0-9]+)+_*|([A-Z][a-z]{2,})+")


def without_secrets(text: str) -> str:
    text = _PASSWORD_IN_URL.sub(rf"\1:{HIDDEN}", text)
    text = _QUERY.sub(f"?{HIDDEN}", text)
    text = _QUOTED_DATA.sub(rf"\1: {HIDDEN}", text)
    return _LONG_WORD.sub(lambda w: w[0] if _NAME_IN_CODE.fullmatch(w[0]) else HIDDEN, text)


class Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))


class SayOnce(logging.Filter):
    """An outage would otherwise write the same complaint once for every move."""

    def __init__(self) -> None:
        super().__init__()
        self._period = 0.0
        self._said: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING or record.exc_info:
            return True
        if (period := time.monotonic() // REPEAT_SECONDS) != self._period:
            self._period, self._said = period, set()
        is_new = record.getMessage() not in self._said
        self._said.add(record.getMessage())
        return is_new


def redis_outage_in_one_line(record: logging.LogRecord) -> bool:
    """While Redis is away, the channel layer logs a long traceback every second."""
    if record.exc_info and isinstance(error := record.exc_info[1], RedisError):
        record.msg, record.args, record.exc_info = "Redis is away: %s", (error,), None
    return True
