"""Edits are values: a change is a base spec and a list of them."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field, TypeAdapter

from queueconf.core.edits.cluster import SetLive, SetNodes, SetSite, SetVersion, Unwaive, Waive
from queueconf.core.edits.layers import AddLayer, PlaceLayer, RemoveLayer, RenameLayer, SetVariable, UnsetVariable
from queueconf.core.edits.presets import AddPreset, RemovePreset, RenamePreset, SetPresetValue, UsePresets
from queueconf.core.edits.scenarios import RemoveScenario, SetScenario
from queueconf.core.edits.tree import AddQueue, CopyQueue, MoveQueue, PlaceQueue, RemoveQueue, SetChildren
from queueconf.core.edits.values import SetValue, UnsetValue
from queueconf.core.spec import Spec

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
    "RemoveLayer",
    "RemovePreset",
    "RemoveQueue",
    "RemoveScenario",
    "RenameLayer",
    "RenamePreset",
    "SetChildren",
    "SetLive",
    "SetNodes",
    "SetPresetValue",
    "SetScenario",
    "SetSite",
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
    "edits_from_json",
    "edits_to_json",
]

TreeEdit = AddQueue | CopyQueue | MoveQueue | PlaceQueue | RemoveQueue | SetChildren
PresetEdit = AddPreset | RemovePreset | RenamePreset | SetPresetValue | UsePresets
LayerEdit = AddLayer | PlaceLayer | RemoveLayer | RenameLayer | SetVariable | UnsetVariable
ClusterEdit = SetLive | SetNodes | SetSite | SetVersion | Unwaive | Waive
Edit = Annotated[
    SetValue | UnsetValue | TreeEdit | PresetEdit | LayerEdit | ClusterEdit | SetScenario | RemoveScenario,
    Field(discriminator="op"),
]
_EDIT_LIST = TypeAdapter(list[Edit])


def apply_edits(spec: Spec, edits: Iterable[Edit]) -> Spec:
    for edit in edits:
        spec = edit.apply(spec)
    return spec


def edits_to_json(edits: Iterable[Edit]) -> str:
    return _EDIT_LIST.dump_json(list(edits)).decode()


def edits_from_json(text: str) -> list[Edit]:
    return _EDIT_LIST.validate_json(text)
