"""Lists the values of the events that are already in the log. Their edits tell what was set, but not what was there."""

from collections.abc import Iterator
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from queueconf.core import edits
from queueconf.core.changes.readable_diff import SpecDifference, children_change, key_change, move_change, preset_change, variable_change
from queueconf.core.compose import Composition
from queueconf.core.changes.diff import KeyDifference
from queueconf.core.variables.layers import walk_leaves, format_yaml_value
from queueconf.core.spec.model import Address, Section, Spec
from queueconf.schedulers.registry import scheduler_for
from queueconf.web.apps.audit.values import to_logged_values, values_between
from queueconf.web.common.batches import rows_in_batches


def _list_values(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    event, value = apps.get_model("audit", "Event"), apps.get_model("audit", "Value")
    first: Any = apps.get_model("clusters", "Revision").objects.filter(number=1)
    for cluster, spec_json in rows_in_batches(first, ["cluster", "spec_json"], 1):
        spec = Spec.from_json(spec_json)
        events = event.objects.filter(cluster=cluster, action__in=("import-cluster", "edit", "redo", "revert"))
        for pk, action, text in rows_in_batches(events, ["pk", "action", "edits"], 100):
            if action == "import-cluster":
                found = values_between(None, Composition(spec))
            else:
                made = edits.edits_from_json(text or "[]")
                found = list(to_logged_values(scheduler_for(spec), (each for edit in made for each in _set_by(edit))))
            value.objects.bulk_create((value(event_id=pk, **each._asdict()) for each in found), batch_size=2000)


def _set_by(edit: edits.Edit) -> Iterator[SpecDifference]:
    match edit:
        case edits.SetValue():
            yield key_change(KeyDifference(edit.at, None, edit.value))
        case edits.UnsetValue():
            yield key_change(KeyDifference(edit.at, None, None))
        case edits.MoveQueue():
            yield move_change(edit.queue, edit.to)
        case edits.SetChildren():
            yield children_change(edit.queue, ", ".join(edit.children) or None)
        case edits.SetSite() if edit.site:
            for name, text in edit.site.set.items():
                yield key_change(KeyDifference(Address(section=Section.SITE, name=name), None, text))
        case edits.SetPresetValue():
            yield preset_change(edit.preset, edit.name, None, edit.value)
        case edits.SetVariable():
            for path, node in walk_leaves({edit.path[-1]: edit.value}):
                yield variable_change(edit.layer, (*edit.path[:-1], *path), None, format_yaml_value(node))


class Migration(migrations.Migration):
    dependencies = [("audit", "0004_values"), ("clusters", "0003_scheduler")]

    operations = [migrations.RunPython(_list_values, migrations.RunPython.noop)]
