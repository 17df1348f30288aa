"""Has long lists of edits compressed from now on. The column and its rows stay as they are."""

from django.db import migrations

from queueconf.web.common.compressed import CompressedTextField


class Migration(migrations.Migration):
    dependencies = [("audit", "0005_values_of_old_events")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.AlterField("event", "edits", CompressedTextField(blank=True))]
        ),
    ]
