from typing import Any

from django.db import migrations


def leave_room(apps: Any, schema_editor: Any) -> None:
    """PostgreSQL leaves the indexes alone if the next version of a row fits in its page."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("ALTER TABLE tables_table SET (fillfactor = 70)")


class Migration(migrations.Migration):
    dependencies = [("tables", "0006_invitations")]

    operations = [migrations.RunPython(leave_room, migrations.RunPython.noop)]
