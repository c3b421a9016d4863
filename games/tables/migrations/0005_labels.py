import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0004_pulse"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="table",
            options={"verbose_name": "table", "verbose_name_plural": "tables"},
        ),
        migrations.AlterField(
            model_name="table",
            name="code",
            field=models.CharField(max_length=6, unique=True, verbose_name="code"),
        ),
        migrations.AlterField(
            model_name="table",
            name="created_at",
            field=models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
        ),
        migrations.AlterField(
            model_name="table",
            name="game",
            field=models.CharField(max_length=64, verbose_name="game"),
        ),
        migrations.AlterField(
            model_name="table",
            name="night",
            field=models.CharField(blank=True, max_length=6, verbose_name="night"),
        ),
        migrations.AlterField(
            model_name="table",
            name="public",
            field=models.BooleanField(verbose_name="public"),
        ),
        migrations.AlterField(
            model_name="table",
            name="status",
            field=models.CharField(max_length=8, verbose_name="status"),
        ),
    ]
