"""The counters that give out ids."""

from django.db import connection, models


def last_id(model: type[models.Model]) -> int | None:
    if (field := model._meta.auto_field) is None:
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))",
                [connection.ops.quote_name(model._meta.db_table), field.column],
            )
        else:
            cursor.execute(
                "SELECT seq FROM sqlite_sequence WHERE name = %s", [model._meta.db_table]
            )
        (counted,) = cursor.fetchone() or [None]
    # On PostgreSQL, a row that was given its id by hand does not move the counter.
    highest = model._base_manager.aggregate(highest=models.Max("pk"))["highest"]
    return max(counted or 0, highest or 0) or None


def continue_after(model: type[models.Model], last: int) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s)",
                [connection.ops.quote_name(table), model._meta.pk.column, last],
            )
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
