"""Queries that the ORM writes once, for the reads that most requests make.

Django takes several times longer to build a small query than the database takes to answer it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial, wraps
from typing import Any, TypeVar, TypeVarTuple

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model, QuerySet, Value
from django.db.models.query import get_related_populators  # type: ignore[attr-defined]

from games.web.database import statements

Arguments = TypeVarTuple("Arguments")
Row = TypeVar("Row")


@dataclass(frozen=True, slots=True)
class _Argument:
    position: int


def compiled(
    build: Callable[[*Arguments], QuerySet[Any, Row]],
) -> Callable[[*Arguments], list[Row]]:
    """Makes a function that gives a queryset into one that gives its rows.

    The function runs only once, with stand-ins for its arguments, so it may do nothing with them
    but filter. They must be texts or ids. The rows are models or tuples, with no
    annotation on a model and no `prefetch_related`.
    """

    @cache
    def prepare(count: int) -> Callable[[tuple[Any, ...]], list[Any]]:
        stand_ins: Any = [Value(_Argument(position)) for position in range(count)]
        return _reader(build(*stand_ins))

    @wraps(build)
    def read(*arguments: *Arguments) -> list[Row]:
        return prepare(len(arguments))(arguments)

    return read


def _reader(rows: Any) -> Callable[[tuple[Any, ...]], list[Any]]:
    """Takes the steps of Django's `ModelIterable`, with all that depends on no row done ahead."""
    compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
    statement, slots = compiler.as_sql()
    columns = [column for column, *_ in compiler.select]
    converters = compiler.get_converters(columns)
    make: Callable[[list[Any]], Any] = tuple
    if rows.query.default_cols:
        names = [columns[each].target.attname for each in compiler.klass_info["select_fields"]]
        related = get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)
        make = partial(_instance, rows.model, names, related)

    def read(arguments: tuple[Any, ...]) -> list[Any]:
        values = [arguments[s.position] if isinstance(s, _Argument) else s for s in slots]
        found = statements.run(statement, values).rows
        return list(map(make, compiler.apply_converters(found, converters)))

    return read


def _instance(model: type[Model], names: list[str], related: list[Any], row: list[Any]) -> Model:
    instance = model.from_db(DEFAULT_DB_ALIAS, names, row[: len(names)])
    for each in related:
        each.populate(row, instance)
    return instance
