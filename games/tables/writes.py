"""The one tuned write: any number of tables' next versions, in two statements of plain SQL."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
from django.db import connection, transaction

from games.tables.records import Record
from games.tables.state import Change

_encode = msgspec.json.Encoder().encode


class Conflict(Exception):
    """Some table is no longer at the version that its change was decided on."""


@dataclass(slots=True)
class Commit:
    change: Change
    record: Record
    user_id: int | None = None
    key: str = ""


def write(commits: Sequence[Commit]) -> None:
    """Raises Conflict, or IntegrityError for a used key; the caller must then roll back."""
    if not connection.in_atomic_block:
        raise transaction.TransactionManagementError("A table is written in a transaction.")
    adapt = connection.ops.adapt_datetimefield_value
    tables: list[Any] = []
    steps: list[Any] = []
    for commit in commits:
        table = commit.change.table
        tables += table.code, table.version, _encode(table).decode(), adapt(table.due_at)
        steps += table.code, table.version, adapt(table.changed_at), commit.user_id, commit.key
        steps.append(_encode(commit.record).decode())
    update, insert = _statements(len(commits), connection.vendor)
    with connection.cursor() as cursor:
        cursor.execute(update, tables)
        if cursor.rowcount != len(commits):
            raise Conflict
        cursor.execute(insert, steps)


@functools.cache
def _statements(count: int, vendor: str) -> tuple[str, str]:
    # PostgreSQL cannot infer the type of a column of NULLs.
    due_at = "%s::timestamptz" if vendor == "postgresql" else "%s"
    tables = ", ".join([f"(%s, %s, %s, {due_at})"] * count)
    steps = ", ".join(["(%s, %s, %s, %s, %s, %s)"] * count)
    return (
        "UPDATE tables_table SET version = new.column2, state = new.column3, due_at = new.column4 "
        f"FROM (VALUES {tables}) AS new "
        "WHERE tables_table.code = new.column1 AND tables_table.version = new.column2 - 1",
        f'INSERT INTO tables_step (table_id, version, "at", user_id, "key", record) VALUES {steps}',
    )
