import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from queueconf.web.apps.audit import triggers


def _guard(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    triggers.add(editor.connection)


def _unguard(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    triggers.remove(editor.connection)


class Migration(migrations.Migration):
    dependencies = [("audit", "0003_token")]

    operations = [
        migrations.RunPython(_unguard, _guard),
        migrations.AddField("event", "purged_cluster", models.BigIntegerField(db_index=True, null=True)),
        migrations.CreateModel(
            name="Value",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("subject", models.TextField()),
                ("key", models.TextField(blank=True)),
                ("before", models.TextField(null=True)),
                ("after", models.TextField(null=True)),
                ("is_derived", models.BooleanField(default=False)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="set_values", to="audit.event"
                    ),
                ),
            ],
        ),
        migrations.RunPython(_guard, _unguard),
    ]
