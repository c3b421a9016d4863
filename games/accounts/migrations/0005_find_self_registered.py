from typing import Any

from django.db import migrations, models
from django.db.models.functions import Cast


def find(apps: Any, schema_editor: Any) -> None:
    """Registering sets a password and no email, and leaves no entry of staff adding the person."""
    database = schema_editor.connection.alias
    listed = (
        apps.get_model("admin", "LogEntry")
        .objects.using(database)
        .filter(content_type__app_label="accounts", content_type__model="user")
        .filter(models.Q(action_flag=1) | models.Q(change_message="Updated from a roster."))
    )
    members = apps.get_model("accounts", "User").objects.using(database)
    members.filter(is_guest=False, is_staff=False, is_superuser=False, email="").exclude(
        password__startswith="!"
    ).annotate(key=Cast("pk", models.TextField())).exclude(
        key__in=listed.exclude(object_id=None).values("object_id")
    ).update(self_registered=True)


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_self_registered"),
        ("admin", "0003_logentry_add_action_flag_choices"),
    ]

    operations = [migrations.RunPython(find, migrations.RunPython.noop)]
