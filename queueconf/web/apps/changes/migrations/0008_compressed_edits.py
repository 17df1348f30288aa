"""Has long lists of edits compressed from now on. The column and its rows stay as they are."""

from django.db import migrations

from queueconf.web.common.compressed import CompressedTextField


class Migration(migrations.Migration):
    dependencies = [("changes", "0007_edits_of_old_objections")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.AlterField("change", "edits_json", CompressedTextField(default="[]"))]
        ),
    ]
