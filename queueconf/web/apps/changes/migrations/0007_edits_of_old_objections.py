"""Reads from the audit log which edits the reviewers of the stored changes objected to."""

import json
from collections.abc import Iterable
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from queueconf.web.common.batches import rows_in_batches


def objections_in(log: Iterable[tuple[str, str, str]]) -> tuple[dict[str, str], list[str]]:
    """Replays a change's events, each an action, an actor and edits."""
    edits: list[Any] = []
    objected: dict[str, list[Any]] = {}
    answered: list[str] = []
    for action, actor, text in log:
        step = json.loads(text or "[]")
        if action in ("edit", "redo", "revert"):
            edits = edits + step
        elif action == "undo":
            edits = edits[: len(edits) - len(step)]
        elif action == "rebase" and text:
            # Edits that the change no longer had were not rebased. They become none, so the next request answers.
            objected = {name: step if seen == edits else [] for name, seen in objected.items()}
            edits = step
        elif action == "request-changes":
            objected[actor] = edits
            answered = [name for name in answered if name != actor]
        elif action == "request-review":
            answered = [name for name, seen in objected.items() if seen != edits]
    return {name: json.dumps(seen) for name, seen in objected.items()}, answered


def _fill(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    changes, events = apps.get_model("changes", "Change").objects, apps.get_model("audit", "Event").objects
    for pk, cluster, number in rows_in_batches(changes.exclude(state="published"), ["pk", "cluster", "number"], 500):
        log = events.filter(cluster=cluster, change_number=number).order_by("pk")
        if log.filter(action="request-changes").exists():
            objected, answered = objections_in(log.values_list("action", "actor", "edits"))
            changes.filter(pk=pk).update(objected_edits=objected, answered_reviewers=answered)


class Migration(migrations.Migration):
    dependencies = [("changes", "0006_objected_edits")]

    operations = [migrations.RunPython(_fill, migrations.RunPython.noop)]
