"""A backup outlives its release. An app made here has two releases, and awkward columns."""

from tests.support.server import Server

FIRST = """
import datetime, decimal
from django.db import migrations, models

def stock(apps, schema_editor):
    Box = apps.get_model("shelf", "Box")
    box = Box.objects.create(
        title="Caf\\xe9 \\U0001f9df", picture=bytes(range(256)), price=decimal.Decimal("9.90"),
        lasts=datetime.timedelta(days=1, microseconds=1), notes={"b": [1.5, None], "a": "x"},
    )
    Box.objects.update(touched=datetime.datetime(2001, 2, 3, 4, 5, 6, 7, tzinfo=datetime.UTC))
    box.goes_with.add(box)

class Migration(migrations.Migration):
    operations = [
        migrations.CreateModel("Box", [
            ("id", models.BigAutoField(primary_key=True)),
            ("title", models.TextField()),
            ("picture", models.BinaryField()),
            ("price", models.DecimalField(max_digits=5, decimal_places=2)),
            ("lasts", models.DurationField()),
            ("notes", models.JSONField()),
            ("touched", models.DateTimeField(auto_now=True)),
            ("goes_with", models.ManyToManyField("shelf.Box")),
        ]),
        migrations.RunPython(stock),
    ]
"""
SECOND = """
import datetime, decimal
from django.db import migrations, models

def check(apps, schema_editor):
    box = apps.get_model("shelf", "Box").objects.get()
    assert box.name == "Caf\\xe9 \\U0001f9df" and bytes(box.picture) == bytes(range(256))
    assert box.price == decimal.Decimal("9.90") and box.notes == {"b": [1.5, None], "a": "x"}
    assert box.lasts == datetime.timedelta(days=1, microseconds=1)
    assert box.touched == datetime.datetime(2001, 2, 3, 4, 5, 6, 7, tzinfo=datetime.UTC)
    assert list(box.goes_with.all()) == [box]
    box.goes_with.clear()
    print("The box came through.")

class Migration(migrations.Migration):
    dependencies = [("shelf", "0001_initial")]
    operations = [
        migrations.RenameField("Box", "title", "name"),
        migrations.AddField("Box", "count", models.IntegerField(default=1)),
        migrations.RunPython(check),
    ]
"""


def test_an_older_releases_backup_is_restored_after_an_upgrade(real_parts, tmp_path):
    migrations = tmp_path / "shelf" / "migrations"
    migrations.mkdir(parents=True)
    (migrations.parent / "__init__.py").touch()
    (migrations / "__init__.py").touch()
    (migrations.parent / "models.py").touch()
    (migrations / "0001_initial.py").write_text(FIRST)
    with_shelf = {"PYTHONPATH": tmp_path, "GAMENIGHT_EXTRA_GAMES": "shelf"}
    old = Server(tmp_path / "old", GAMENIGHT_BACKUPS="on", **with_shelf)
    old.manage("migrate")

    (migrations / "0002_rename.py").write_text(SECOND)
    # The new release takes a backup by itself, of a database that it has not migrated yet.
    assert "The box came through." in old.manage("owner_link").stdout
    (backup,) = old.data_dir.glob("backups/gamenight-*")
    assert "-upgrade-" in backup.name
    database = real_parts.new_database(real_parts.shared_postgres_url())
    for server in (old, Server(tmp_path / "new", DATABASE_URL=database, **with_shelf)):
        assert "The box came through." in server.manage("restore", backup).stdout
