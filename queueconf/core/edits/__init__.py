"""Edits are values: a change is a base spec and a list of them."""

from collections.abc import Callable, Iterable
from typing import Annotated

from pydantic import Field, TypeAdapter

from queueconf.core.edits.cluster import SetLive, SetNodes, SetSalt, SetSite, SetUsage, SetVersion, Unwaive, Waive
from queueconf.core.edits.files import RemoveFile, SetFile, SetLayout
from queueconf.core.edits.layers import AddLayer, PlaceLayer, RemoveLayer, RenameLayer, SetVariable, UnsetVariable
from queueconf.core.edits.presets import AddPreset, RemovePreset, RenamePreset, SetPresetValue, UsePresets
from queueconf.core.edits.scenarios import RemoveScenario, SetScenario
from queueconf.core.edits.tree import AddQueue, CopyQueue, MoveQueue, PlaceQueue, RemoveQueue, SetChildren
from queueconf.core.edits.values import SetValue, UnsetValue, is_queue_missing
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.variables.expressions import statement_warning
from queueconf.core.variables.layers import format_yaml_value

__all__ = [
    "AddLayer",
    "AddPreset",
    "AddQueue",
    "ClusterEdit",
    "CopyQueue",
    "Edit",
    "LayerEdit",
    "MoveQueue",
    "PlaceLayer",
    "PlaceQueue",
    "PresetEdit",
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
    """Has a scheduler prepare each edit on the result of those before it."""
    prepared = []
    for edit in edits:
        if isinstance(edit, SetValue | SetPresetValue | SetVariable) and (
            said := statement_warning(format_yaml_value(edit.value))
        ):
            raise InputError(said)
        for each in (*_listing(spec, edit), edit):
            prepared.append(prepare(spec, each))
            spec = prepared[-1].apply(spec)
    return spec, prepared


def _listing(spec: Spec, edit: Edit) -> list[AddQueue]:
    """A queue that only the usage snapshot has is listed when it is first configured."""
    path = edit.at.queue if isinstance(edit, SetValue) else edit.queue if isinstance(edit, UsePresets) else ""
    if not (is_queue_missing(spec, path) and spec.is_in_usage_snapshot(path)):
        return []
    return [AddQueue(queue=each) for each in spec.paths.upward(path) if is_queue_missing(spec, each)][::-1]


def _misses(edit: Edit, spec: Spec) -> bool:
    """Whether it would apply without complaint, though what it names is not there."""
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
    """For edits that were made on another spec. Raises InputError rather than let one of them come to nothing."""
    for edit in edits:
        if _misses(edit, spec) and not _misses(edit, made_on):
            raise InputError("An edit names a queue, a preset or a layer that is no longer there.")
        spec, made_on = edit.apply(spec), edit.apply(made_on)
    return spec


def edits_to_json(edits: Iterable[Edit]) -> str:
    return _EDIT_LIST.dump_json(list(edits)).decode()


def edits_from_json(text: str) -> list[Edit]:
    return _EDIT_LIST.validate_json(text)
