"""Defines the edits of a spec, and applies, prepares and stores lists of them.

An edit is an immutable document with an `apply(spec)` method. A change is a base spec and a list of edits.
"""

from collections.abc import Callable, Iterable
from typing import Annotated

from pydantic import Field, TypeAdapter

from queueconf.core.edits.cluster import (
    RemoveScenario,
    SetLive,
    SetNodes,
    SetSalt,
    SetScenario,
    SetSite,
    SetUsage,
    SetVersion,
    Unwaive,
    Waive,
)
from queueconf.core.edits.files import RemoveFile, SetFile, SetLayout
from queueconf.core.edits.layers import AddLayer, PlaceLayer, RemoveLayer, RenameLayer, SetVariable, UnsetVariable
from queueconf.core.edits.presets import AddPreset, RemovePreset, RenamePreset, SetPresetValue, UsePresets
from queueconf.core.edits.tree import AddQueue, CopyQueue, MoveQueue, PlaceQueue, RemoveQueue, SetChildren
from queueconf.core.edits.values import SetValue, UnsetValue, is_queue_missing, set_or_unset
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.variables.expressions import statement_warning
from queueconf.core.variables.layers import format_yaml_value

__all__ = [
    "AddLayer",
    "AddPreset",
    "AddQueue",
    "CopyQueue",
    "Edit",
    "MoveQueue",
    "PlaceLayer",
    "PlaceQueue",
    "RemoveFile",
    "RemoveLayer",
    "RemovePreset",
    "RemoveQueue",
    "RemoveScenario",
    "RenameLayer",
    "RenamePreset",
    "SetChildren",
    "SetFile",
    "SetLayout",
    "SetLive",
    "SetNodes",
    "SetPresetValue",
    "SetSalt",
    "SetScenario",
    "SetSite",
    "SetUsage",
    "SetValue",
    "SetVariable",
    "SetVersion",
    "TreeEdit",
    "UnsetValue",
    "UnsetVariable",
    "Unwaive",
    "UsePresets",
    "Waive",
    "apply_edits",
    "apply_to_other_base",
    "edits_from_json",
    "edits_to_json",
    "prepare_all",
    "set_or_unset",
]

TreeEdit = AddQueue | CopyQueue | MoveQueue | PlaceQueue | RemoveQueue | SetChildren
PresetEdit = AddPreset | RemovePreset | RenamePreset | SetPresetValue | UsePresets
LayerEdit = AddLayer | PlaceLayer | RemoveLayer | RenameLayer | SetVariable | UnsetVariable
ClusterEdit = SetLive | SetNodes | SetSalt | SetSite | SetUsage | SetVersion | Unwaive | Waive
Edit = Annotated[
    SetValue
    | UnsetValue
    | TreeEdit
    | PresetEdit
    | LayerEdit
    | ClusterEdit
    | SetScenario
    | RemoveScenario
    | SetFile
    | SetLayout
    | RemoveFile,
    Field(discriminator="op"),
]
_EDIT_LIST = TypeAdapter(list[Edit])


def apply_edits(spec: Spec, edits: Iterable[Edit]) -> Spec:
    for edit in edits:
        spec = edit.apply(spec)
    return spec


def prepare_all(prepare: Callable[[Spec, Edit], Edit], spec: Spec, edits: Iterable[Edit]) -> tuple[Spec, list[Edit]]:
    """Has a scheduler's `prepare` check and complete each edit. Returns the edited spec and the edits to store."""
    prepared = []
    for edit in edits:
        if isinstance(edit, SetValue | SetPresetValue | SetVariable) and (
            warning := statement_warning(format_yaml_value(edit.value))
        ):
            raise InputError(warning)
        for unprepared in (*_add_snapshot_queues(spec, edit), edit):
            prepared.append(prepare(spec, unprepared))
            spec = prepared[-1].apply(spec)
    return spec, prepared


def _add_snapshot_queues(spec: Spec, edit: Edit) -> list[AddQueue]:
    """Adds a queue that so far only the usage snapshot has, and its ancestors, when an edit first configures it."""
    if not isinstance(edit, SetValue | UsePresets):
        return []
    path = edit.at.queue if isinstance(edit, SetValue) else edit.queue
    if not (is_queue_missing(spec, path) and spec.is_in_usage_snapshot(path)):
        return []
    return [AddQueue(queue=above) for above in spec.paths.upward(path) if is_queue_missing(spec, above)][::-1]


def _lacks_target(edit: Edit, spec: Spec) -> bool:
    """Whether the edit would apply without an error, although its queue, preset or layer does not exist."""
    match edit:
        case UnsetValue():
            return is_queue_missing(spec, edit.at.queue)
        case UsePresets():
            return any(name not in spec.presets for name in edit.presets)
        case RemovePreset():
            return edit.preset not in spec.presets
        case RemoveLayer():
            return spec.layer(edit.layer) is None
    return False


def apply_to_other_base(spec: Spec, edits: Iterable[Edit], made_on: Spec) -> Spec:
    """Applies edits that were made on the spec `made_on`. Raises InputError rather than let one silently do nothing."""
    for edit in edits:
        if _lacks_target(edit, spec) and not _lacks_target(edit, made_on):
            raise InputError("An edit names a queue, a preset or a layer that is no longer there.")
        spec, made_on = edit.apply(spec), edit.apply(made_on)
    return spec


def edits_to_json(edits: Iterable[Edit]) -> str:
    return _EDIT_LIST.dump_json(list(edits)).decode()


def edits_from_json(text: str) -> list[Edit]:
    return _EDIT_LIST.validate_json(text)
