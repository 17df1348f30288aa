from django.db import migrations

from queueconf.web.apps.audit import triggers


class Migration(migrations.Migration):
    dependencies = [("audit", "0001_initial")]

    operations = [
        migrations.RunPython(
            lambda apps, editor: triggers.add(editor.connection),
            lambda apps, editor: triggers.remove(editor.connection),
        )
    ]
