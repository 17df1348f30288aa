"""Compresses the revisions that are already stored. The columns keep their types."""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from queueconf.web.common.batches import rows_in_batches
from queueconf.web.common.compressed import CompressedBinaryField, CompressedTextField


def _compress(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    revisions: Any = apps.get_model("clusters", "Revision").objects.all()
    for pk, spec_json, bundle in rows_in_batches(revisions, ["id", "spec_json", "bundle"], 1):
        revisions.filter(pk=pk).update(spec_json=spec_json, bundle=bundle)


def _unpack(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    revisions: Any = apps.get_model("clusters", "Revision").objects.all()
    for pk, spec_json, bundle in rows_in_batches(revisions, ["id", "spec_json", "bundle"], 1):
        revisions.filter(pk=pk).update(
            spec_json=models.Value(spec_json, models.TextField()), bundle=models.Value(bundle, models.BinaryField())
        )


class Migration(migrations.Migration):
    dependencies = [("clusters", "0004_rename_archive_delete")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField("revision", "spec_json", CompressedTextField()),
                migrations.AlterField("revision", "bundle", CompressedBinaryField()),
            ]
        ),
        migrations.RunPython(_compress, _unpack),
    ]
