"""The statements of every move and every match, such as writing any number of tables.

The ORM takes several times longer to build them than the database takes to run them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import msgspec
from django.db import connection, transaction

from games.tables.commit.records import Record
from games.tables.decide.state import Change
from games.web.database import SHORT_LOCK_TIMEOUT, statements

INSERT_STEPS = 'INSERT INTO tables_step (table_id, version, "at", user_id, "key", record)'
# JSON can hold this character nowhere, not even as white space.
SEPARATOR = chr(30)
WRITE_ON_POSTGRESQL = f"""
WITH new (code, old_version, version, due_at, status, public, state) AS (
    SELECT * FROM ROWS FROM (
        json_to_recordset(%s) AS (code text, old_version integer, version integer,
            due_at timestamptz, status text, public boolean),
        string_to_table(%s, chr({ord(SEPARATOR)})))
), moved AS (
    UPDATE tables_table SET version = new.version, state = new.state, due_at = new.due_at,
        status = new.status, public = new.public
    FROM new WHERE tables_table.code = new.code AND tables_table.version = new.old_version
    -- A table that is locked is left out, so this can neither stall nor be part of a deadlock.
    AND tables_table.code = ANY (ARRAY (
        SELECT code FROM tables_table WHERE code = ANY (ARRAY (SELECT code FROM new))
        FOR NO KEY UPDATE SKIP LOCKED))
    RETURNING new.code
)
{INSERT_STEPS} SELECT * FROM ROWS FROM (
    json_to_recordset(%s) AS (code text, version integer, "at" timestamptz, user_id bigint,
        "key" text),
    string_to_table(%s, chr({ord(SEPARATOR)})))
WHERE code IN (SELECT code FROM moved)"""

_encode = msgspec.json.Encoder().encode


class Conflict(Exception):
    """Some table is locked, or no longer at the version that its change was decided on."""


@dataclass(slots=True)
class Commit:
    change: Change
    record: Record
    user_id: int | None = None
    key: str = ""


class _TableRow(msgspec.Struct):
    code: str
    old_version: int
    version: int
    due_at: datetime | None
    status: str
    public: bool
    # Whether either of those two has changed.
    is_relisted: bool


class _StepRow(msgspec.Struct):
    code: str
    version: int
    at: datetime
    user_id: int | None
    key: str


def by_table(commits: Sequence[Commit]) -> list[list[Commit]]:
    """Each table's commits, in their order."""
    runs: dict[str, list[Commit]] = {}
    for commit in commits:
        runs.setdefault(commit.change.table.code, []).append(commit)
    return list(runs.values())


def write(commits: Sequence[Commit], *, wait: bool = True) -> None:
    """Raises Conflict, or IntegrityError for a used key; the caller must then roll back.

    It waits for no lock itself. `wait` says whether the rest of the transaction may.
    """
    if not connection.in_atomic_block:
        raise transaction.TransactionManagementError("A table is written in a transaction.")
    tables, states, steps, records = [], [], [], []
    for run in by_table(commits):
        old, new = run[0].change.before, run[-1].change.table
        is_relisted = (old.status, old.visibility) != (new.status, new.visibility)
        listing = new.status, new.visibility == "public", is_relisted
        tables.append(_TableRow(new.code, old.version, new.version, new.due_at, *listing))
        states.append(_json(new))
    for commit in commits:
        new = commit.change.table
        steps.append(_StepRow(new.code, new.version, new.changed_at, commit.user_id, commit.key))
        records.append(_json(commit.record))
    if connection.vendor == "postgresql":
        # One round trip. The long texts go apart, so that PostgreSQL need not read them as JSON.
        values = [_json(tables), SEPARATOR.join(states), _json(steps), SEPARATOR.join(records)]
        then = "" if wait else f" AND ({SHORT_LOCK_TIMEOUT}) IS NOT NULL"
        stored = statements.run(WRITE_ON_POSTGRESQL + then, values).changed == len(steps)
    else:
        stored = _write_on_sqlite(tables, states, steps, records)
    if not stored:
        raise Conflict


def _write_on_sqlite(
    tables: list[_TableRow], states: list[str], steps: list[_StepRow], records: list[str]
) -> bool:
    rows = ", ".join(["(%s, %s, %s, %s, %s)"] * len(tables))
    moved = statements.run(
        "UPDATE tables_table SET version = new.column3, state = new.column4, due_at = new.column5 "
        f"FROM (VALUES {rows}) AS new "
        "WHERE tables_table.code = new.column1 AND tables_table.version = new.column2",
        [
            value
            for table, state in zip(tables, states, strict=True)
            for value in (table.code, table.old_version, table.version, state, _text(table.due_at))
        ],
    )
    if moved.changed != len(tables):
        return False
    for table in tables:
        # Apart, since naming `status` in every move would rewrite a page of its index.
        if table.is_relisted:
            statement = "UPDATE tables_table SET status = %s, public = %s WHERE code = %s"
            statements.run(statement, [table.status, table.public, table.code])
    rows = ", ".join(["(%s, %s, %s, %s, %s, %s)"] * len(steps))
    values = [
        value
        for step, record in zip(steps, records, strict=True)
        for value in (step.code, step.version, _text(step.at), step.user_id, step.key, record)
    ]
    statements.run(f"{INSERT_STEPS} VALUES {rows}", values)
    return True


def _json(value: object) -> str:
    return _encode(value).decode()


def _text(time: datetime | None) -> str | None:
    """As Django stores a time in SQLite."""
    return None if time is None else time.astimezone(UTC).isoformat(" ").removesuffix("+00:00")
