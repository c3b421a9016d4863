"""Small helps for talking to the database."""

import logging
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from django.db import Error, InterfaceError, OperationalError, connection

from games.web.problems import Problem

logger = logging.getLogger(__name__)
T = TypeVar("T")


def drop_broken_connection() -> None:
    """The next query then opens a new one."""
    if not connection.in_atomic_block:
        try:
            connection.close()
        except Error:
            logger.debug("The broken connection did not close cleanly.", exc_info=True)


def is_outage(error: Exception) -> bool:
    unavailable = isinstance(error, Problem) and error.status == 503
    return unavailable or isinstance(error, OperationalError | InterfaceError)


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
