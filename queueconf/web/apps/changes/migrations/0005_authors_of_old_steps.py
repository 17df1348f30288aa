"""Reads from the audit log who made the steps of the changes that are already stored."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from queueconf.web.common.batches import rows_in_batches


def _name_authors(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    changes, events = apps.get_model("changes", "Change").objects, apps.get_model("audit", "Event").objects
    for pk, cluster, number, sizes in rows_in_batches(changes.all(), ["pk", "cluster", "number", "step_sizes"], 500):
        authors: list[str] = []
        steps = 0
        for action, actor in events.filter(cluster=cluster, change_number=number).order_by("pk").values_list("action", "actor"):
            if action in ("edit", "revert"):
                authors[steps:] = [actor]
            steps += {"edit": 1, "revert": 1, "redo": 1, "undo": -1}.get(action, 0)
        # A rebase may have dropped steps, and the log does not say which.
        if steps == len(sizes):
            changes.filter(pk=pk).update(step_authors=authors)


class Migration(migrations.Migration):
    dependencies = [("changes", "0004_step_authors"), ("audit", "0003_token")]

    operations = [migrations.RunPython(_name_authors, migrations.RunPython.noop)]
