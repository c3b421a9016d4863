"""The tuned statements, above all the write of any number of tables' next versions.

The ORM takes several times longer to word one of these statements than the database to run it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
from django.db import connection, transaction
from django.db.backends.utils import CursorWrapper

from games.tables.commit.records import Events, Record
from games.tables.decide.state import Change
from games.web.database import be_impatient, plain_sql

INSERT_STEPS = 'INSERT INTO tables_step (table_id, version, "at", user_id, "key", record)'

_encode = msgspec.json.Encoder().encode


class Conflict(Exception):
    """Some table is held, or no longer at the version that its change was decided on."""


@dataclass(slots=True)
class Commit:
    change: Change
    record: Record
    user_id: int | None = None
    key: str = ""


class Row(msgspec.Struct):
    """A table's next version and its step of the log, as the database takes them."""

    code: str
    version: int
    state: str
    due_at: Any
    at: Any
    user_id: int | None
    key: str
    record: str


COLUMNS = Row.__struct_fields__


def lock(code: str, *, wait: bool) -> str | None:
    """The table's stored state. On SQLite, a transaction holds the whole database anyway."""
    query = "SELECT state FROM tables_table WHERE code = %s"
    if connection.vendor == "postgresql":
        query += " FOR NO KEY UPDATE" if wait else " FOR NO KEY UPDATE NOWAIT"
    if not wait:
        be_impatient()
    return next((state for (state,) in plain_sql.rows(query, [code])), None)


class _Happenings(msgspec.Struct):
    """The part of a record that statistics need."""

    version: int
    events: Events
    secret_events: Events | None = None


_decode_happenings = msgspec.json.Decoder(list[_Happenings]).decode


def events(code: str, *, first: int, last: int) -> Events:
    """These versions' events, with their secrets: only for a match that is over."""
    # As one row, since the driver lets go of the GIL for each, and then waits to get it back.
    join = "string_agg" if connection.vendor == "postgresql" else "group_concat"
    ((joined,),) = plain_sql.rows(
        f"SELECT {join}(record, ',') FROM tables_step "
        "WHERE table_id = %s AND version BETWEEN %s AND %s",
        [code, first, last],
    )
    steps = sorted(_decode_happenings(f"[{joined or ''}]"), key=lambda step: step.version)
    return [event for step in steps for event in step.secret_events or step.events]


def write(commits: Sequence[Commit]) -> None:
    """Raises Conflict, or IntegrityError for a used key; the caller must then roll back."""
    if not connection.in_atomic_block:
        raise transaction.TransactionManagementError("A table is written in a transaction.")
    adapt = connection.ops.adapt_datetimefield_value
    rows: list[Row] = []
    for commit in commits:
        table = commit.change.table
        state, record = _encode(table).decode(), _encode(commit.record).decode()
        due_at, at = adapt(table.due_at), adapt(table.changed_at)
        rows.append(
            Row(table.code, table.version, state, due_at, at, commit.user_id, commit.key, record)
        )
    with connection.cursor() as cursor:
        store = _on_postgresql if connection.vendor == "postgresql" else _on_sqlite
        if store(cursor, rows) != len(rows):
            raise Conflict


def _on_sqlite(cursor: CursorWrapper, rows: list[Row]) -> int:
    tables = ", ".join(["(%s, %s, %s, %s)"] * len(rows))
    cursor.execute(
        "UPDATE tables_table SET version = new.column2, state = new.column3, due_at = new.column4 "
        f"FROM (VALUES {tables}) AS new "
        "WHERE tables_table.code = new.column1 AND tables_table.version = new.column2 - 1",
        [value for row in rows for value in (row.code, row.version, row.state, row.due_at)],
    )
    if cursor.rowcount == len(rows):
        steps = ", ".join(["(%s, %s, %s, %s, %s, %s)"] * len(rows))
        values = [
            value
            for row in rows
            for value in (row.code, row.version, row.at, row.user_id, row.key, row.record)
        ]
        cursor.execute(f"{INSERT_STEPS} VALUES {steps}", values)
    return cursor.rowcount


def _on_postgresql(cursor: CursorWrapper, rows: list[Row]) -> int:
    """One round trip, and one parameter for all rows: psycopg quotes each parameter in Python."""
    cursor.execute(
        # The limit only tells the planner how many rows there are.
        "WITH new AS (SELECT * FROM json_to_recordset(%s) AS (code text, version integer, "
        'state text, due_at timestamptz, "at" timestamptz, user_id bigint, "key" text, '
        "record text) LIMIT %s), "
        # A table that is held is left out, so this can neither stall nor be part of a deadlock.
        "free AS MATERIALIZED (SELECT code FROM tables_table "
        "WHERE code = ANY (ARRAY (SELECT code FROM new)) FOR NO KEY UPDATE SKIP LOCKED), "
        "moved AS (UPDATE tables_table "
        "SET version = new.version, state = new.state, due_at = new.due_at "
        "FROM new JOIN free USING (code) "
        "WHERE tables_table.code = new.code AND tables_table.version = new.version - 1 "
        'RETURNING new.code, new.version, new."at", new.user_id, new."key", new.record) '
        f"{INSERT_STEPS} SELECT * FROM moved",
        [_encode(rows).decode(), len(rows)],
    )
    return cursor.rowcount
