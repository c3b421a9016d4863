"""Statements for the paths that every request or match takes. Everywhere else, use the ORM.

The ORM takes several times longer to word one of these than the database to run it. They send no
signals.
"""

import functools
from collections.abc import Sequence
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model

from games.web.database import batches

M = TypeVar("M", bound=Model)

# SQLite takes 32,766 values in a statement, and no model here has 32 columns.
ROWS_AT_ONCE = 1_000


def rows(statement: str, values: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    """Runs a statement, and gives what it selects or returns."""
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return cursor.fetchall() if cursor.description else []


def first_with(model: type[M], related: str, where: str, values: Sequence[Any]) -> M | None:
    """Like `select_related(related).first()`, for a foreign key that is never null."""
    link = _field(model, related)
    other: Any = link.related_model
    own_columns, other_columns = _columns(model), _columns(other)
    own_table, other_table = model._meta.db_table, other._meta.db_table
    names = ", ".join(f'"{c.alias}"."{c.target.column}"' for c in (*own_columns, *other_columns))
    for row in rows(
        f'SELECT {names} FROM "{own_table}" JOIN "{other_table}" '
        f'ON "{other_table}".id = "{own_table}"."{link.column}" WHERE {where} LIMIT 1',
        values,
    ):
        found = _instance(model, row[: len(own_columns)])
        setattr(found, related, _instance(other, row[len(own_columns) :]))
        return found
    return None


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


def _instance(model: type[M], stored: Sequence[Any]) -> M:
    database, values = connections[DEFAULT_DB_ALIAS], []
    for value, column, converters in zip(stored, _columns(model), _converters(model), strict=True):
        for convert in converters:
            value = convert(value, column, database)
        values.append(value)
    return model.from_db(DEFAULT_DB_ALIAS, [c.target.attname for c in _columns(model)], values)


@functools.cache
def _columns(model: type[Model]) -> list[Any]:
    return [field.get_col(model._meta.db_table) for field in model._meta.concrete_fields]


@functools.cache
def _converters(model: type[Model]) -> list[list[Any]]:
    database = connections[DEFAULT_DB_ALIAS]
    return [
        database.ops.get_db_converters(column) + column.get_db_converters(database)
        for column in _columns(model)
    ]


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
