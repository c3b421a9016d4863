"""The statements that run for every match, and so take time from the moves of other tables.

With the ORM they take over twice as long: 2.5 ms against 1.1 for a match's start and end alone.
"""

from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import DateTimeField, JSONField, Model, UUIDField

from games.history.models import Match
from games.web.database import batches, statements

# SQLite takes 32,766 values in a statement, and no model here has 32 columns.
ROWS_AT_ONCE = 1_000
# The drivers take the values of our other fields as they are.
CONVERTED = (DateTimeField, JSONField, UUIDField)


def insert(rows: Iterable[Model], then: str = "") -> list[Any]:
    """`then` ends the statement. Gives the first column of what it returns."""
    returned, database = [], connections[DEFAULT_DB_ALIAS]
    for batch in batches(rows, ROWS_AT_ONCE):
        fields = [field for field in batch[0]._meta.concrete_fields if not field.primary_key]
        columns = ", ".join(f'"{field.column}"' for field in fields)
        places = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * len(batch))
        read, width = attrgetter(*(field.attname for field in fields)), len(fields)
        values = [value for row in batch for value in read(row)]
        for place, field in enumerate(fields):
            if isinstance(field, CONVERTED):
                column = values[place::width]
                values[place::width] = [field.get_db_prep_save(v, database) for v in column]
        table = batch[0]._meta.db_table
        returned += _run(f"INSERT INTO {table} ({columns}) VALUES {places} {then}", values)
    return returned


def or_update(unique: str, columns: Iterable[str]) -> str:
    """For `insert`: a row that has the same `unique` columns gets these ones set."""
    setting = ", ".join(f'"{name}" = excluded."{name}"' for name in columns)
    return f"ON CONFLICT ({unique}) DO UPDATE SET {setting}"


def update(model: type[Model], *, uuid: UUID | str, changes: Mapping[str, Any]) -> list[int]:
    """Gives the id of the row, if there is one."""
    meta, database = model._meta, connections[DEFAULT_DB_ALIAS]
    fields = {field.name: field for field in meta.concrete_fields}
    given = [*changes.items(), ("uuid", uuid)]
    values = [fields[name].get_db_prep_save(value, database) for name, value in given]
    setting = ", ".join(f'"{name}" = %s' for name in changes)
    return _run(f"UPDATE {meta.db_table} SET {setting} WHERE uuid = %s RETURNING id", values)


def number_matches(counted: Sequence[tuple[int, int, Any]]) -> None:
    """Takes each match's id, number and tallies."""
    if counted:
        field, database = Match._meta.get_field("tallies"), connections[DEFAULT_DB_ALIAS]
        places = ", ".join(["(%s, %s, %s)"] * len(counted))
        values = [
            v for *ids, found in counted for v in (*ids, field.get_db_prep_save(found, database))
        ]
        statements.run(
            "UPDATE history_match SET number = new.column2, tallies = new.column3 "
            f"FROM (VALUES {places}) AS new WHERE history_match.id = new.column1",
            values,
        )


def _run(statement: str, values: Sequence[Any]) -> list[Any]:
    return [row[0] for row in statements.run(statement, values).rows]
