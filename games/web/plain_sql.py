"""Statements for the paths that every match takes, where wording one through the ORM costs several
times as much as running it. They send no signals. Everywhere else, use the ORM."""

import functools
from collections.abc import Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model

from games.web.database import batches

# SQLite takes 32,766 values in a statement, and no model here has 32 columns.
ROWS_AT_ONCE = 1_000


def rows(statement: str, values: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    """Runs a statement, and gives what it selects or returns."""
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return cursor.fetchall() if cursor.description else []


def insert(
    objects: Sequence[Model], *, unique: tuple[str, ...] = (), update: tuple[str, ...] = ()
) -> None:
    """Like `bulk_create`, but sets no keys. A row with the same `unique` has its `update` set."""
    for batch in batches(objects, ROWS_AT_ONCE):
        rows(*_insertion(batch, unique, update))


def insert_one(row: Model) -> int:
    """Gives the new row's key."""
    statement, values = _insertion([row], (), ())
    return rows(f"{statement} RETURNING id", values)[0][0]


def update(model: type[Model], where: dict[str, Any], **changes: Any) -> list[int]:
    """Like `filter(**where).update(**changes)` for plain values. Gives the rows' keys."""
    database = connections[DEFAULT_DB_ALIAS]
    values = [
        _field(model, name).get_db_prep_save(value, database)
        for name, value in (*changes.items(), *where.items())
    ]
    setting = ", ".join(f"{_column(model, name)} = %s" for name in changes)
    finding = " AND ".join(f"{_column(model, name)} = %s" for name in where)
    statement = f'UPDATE "{model._meta.db_table}" SET {setting} WHERE {finding} RETURNING id'
    return [pk for (pk,) in rows(statement, values)]


def _insertion(
    objects: Sequence[Model], unique: tuple[str, ...], update: tuple[str, ...]
) -> tuple[str, list[Any]]:
    model, database = type(objects[0]), connections[DEFAULT_DB_ALIAS]
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = ", ".join(_column(model, field.name) for field in fields)
    places = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * len(objects))
    statement = f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES {places}'
    if unique:
        same = ", ".join(_column(model, name) for name in unique)
        setting = ", ".join("{0} = excluded.{0}".format(_column(model, name)) for name in update)
        statement += f" ON CONFLICT ({same}) DO UPDATE SET {setting}"
    return statement, [
        value if type(value) in (int, float, bool) else field.get_db_prep_save(value, database)
        for row in objects
        for field in fields
        for value in [getattr(row, field.attname)]
    ]


@functools.cache
def _field(model: type[Model], name: str) -> "Field[Any, Any]":
    field = model._meta.get_field(name)
    assert isinstance(field, Field)
    return field


def _column(model: type[Model], name: str) -> str:
    return f'"{_field(model, name).column}"'
