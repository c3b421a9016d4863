"""Databases that are ready at once."""

from django.db import connection, transaction

# Migrations fill these, and no test changes them.
KEPT = {"auth_permission", "django_content_type"}


def empty():
    """Deletes every row that a test has committed."""
    tables = set(connection.introspection.django_table_names(only_existing=True)) - KEPT
    with transaction.atomic(), connection.cursor() as cursor:
        for table in sorted(tables):
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
