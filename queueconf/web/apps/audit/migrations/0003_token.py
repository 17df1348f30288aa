from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from queueconf.web.apps.audit import triggers


# SQLite rebuilds the table in either direction, and so drops its triggers.
def _guard(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    triggers.add(editor.connection)


class Migration(migrations.Migration):
    dependencies = [("audit", "0002_append_only")]

    operations = [
        migrations.RunPython(migrations.RunPython.noop, _guard),
        migrations.AddField("event", "token", models.CharField(blank=True, default="", max_length=100)),
        migrations.RunPython(_guard, migrations.RunPython.noop),
    ]
