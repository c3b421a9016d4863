from django.core.management import call_command
from django.db import connection


def prepare_database() -> None:
    """For a command that is run before the server's first start."""
    if "accounts_user" not in connection.introspection.table_names():
        call_command("migrate", interactive=False, verbosity=0)
