from typing import Any

from django.db import migrations, models


def fill(apps: Any, schema_editor: Any) -> None:
    """A new column gave everyone the same avatar. Cards that staff have printed are the store's."""
    database = schema_editor.connection.alias
    apps.get_model("accounts", "User").objects.using(database).update(avatar=models.F("id") % 12)
    links = apps.get_model("accounts", "SignInLink").objects.using(database)
    by_staff = models.Q(issued_by__is_staff=True) | models.Q(issued_by__is_superuser=True)
    links.filter(by_staff).update(by_staff=True)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_door")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
