"""Runs the statements that are written ahead, on either database.

Django has psycopg quote each value into the text in Python, and PostgreSQL then reads and plans all
of it anew. Here the values go apart from the text, which is prepared once on each connection.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from django.db import DEFAULT_DB_ALIAS, connections


class Answer(NamedTuple):
    changed: int
    rows: list[tuple[Any, ...]]


def run(statement: str, values: Sequence[Any]) -> Answer:
    """The statement marks each value with %s."""
    database = connections[DEFAULT_DB_ALIAS]
    with database.cursor() as cursor:
        # Django's log of queries would show a prepared one without its text.
        if database.vendor == "postgresql" and not database.queries_logged:
            from psycopg import RawCursor  # It is installed only where PostgreSQL is used.

            cursor.cursor, statement = RawCursor(database.connection), _numbered(statement)
        cursor.execute(statement, values)
        # `description` would tell too, but psycopg builds an object for each of its columns.
        has_rows = database.vendor != "postgresql" or cursor.rownumber is not None
        rows = cursor.fetchall() if has_rows else []
        return Answer(cursor.rowcount, rows)


@lru_cache(maxsize=64)
def _numbered(statement: str) -> str:
    first, *rest = statement.split("%s")
    return first + "".join([f"${number}{text}" for number, text in enumerate(rest, 1)])
