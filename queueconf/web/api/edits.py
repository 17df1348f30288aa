"""Defines the edits that a request can hold, and turns them into the edits that a change stores.

Each class's `plan` uses the same scheduler editors as the pages do. The names and docstrings of the classes that a
request names go into the OpenAPI document.
"""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from queueconf.core import edits
from queueconf.core.edits.values import edit_from_input
from queueconf.core.protocols.editors.hierarchy import HierarchyPlan
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.secrets.secret_search import refuse_new_secrets
from queueconf.core.spec.model import MAX_PRESETS_OF_QUEUE, MAX_VARIABLE_DEPTH, Address, Section, Spec
from queueconf.core.text.inputs import MAX_VALUE_LENGTH, InputError
from queueconf.core.text.words import did_you_mean
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.api.errors import ApiError
from queueconf.web.api.inputs import Body
from queueconf.web.pages.workbench.saving import override_warnings

MOST_EDITS = 200
Name = Annotated[str, Field(min_length=1, max_length=1000)]
Path = Annotated[str, Field(min_length=1, max_length=4000)]
Text = Annotated[
    str, Field(max_length=MAX_VALUE_LENGTH, description="Always a string, as the scheduler's file has it.")
]


class At(Body):
    """Where a key is written: on a queue, or in another section of queues.yaml."""

    section: Literal["queue", "settings", "other", "site"] = "queue"
    queue: str = Field("", max_length=4000)
    name: Name

    @model_validator(mode="after")
    def _must_be_one_place(self) -> Self:
        if bool(self.queue) != (self.section == "queue"):
            raise ValueError("Name a queue, or else a section: settings, other or site")
        return self

    def address(self, scheduler: Scheduler, spec: Spec) -> Address:
        # Resolving is slow, so it is done only for a queue that the spec does not list, such as a dynamic one.
        if self.queue and self.queue not in spec.queues and not scheduler.resolve(spec).find(self.queue):
            _require_known(self.queue, list(spec.queues), scheduler.noun)
        return Address(section=Section(self.section), queue=self.queue, name=self.name)


class KeyEdit(Body):
    at: At
    key: str = Field("", description="Not read. It lets the edits of a finding's fix be sent as they are.")


class Set(KeyEdit):
    """An empty value removes the key."""

    op: Literal["set"]
    value: Text

    def plan(self, scheduler: Scheduler, spec: Spec) -> HierarchyPlan:
        return HierarchyPlan([edit_from_input(self.at.address(scheduler, spec), self.value)])


class Unset(KeyEdit):
    op: Literal["unset"]
    renamed_to: At | None = Field(None, description="The key that takes its place, and its description, in the file.")

    def plan(self, scheduler: Scheduler, spec: Spec) -> HierarchyPlan:
        successor = self.renamed_to.address(scheduler, spec) if self.renamed_to else None
        return HierarchyPlan([edits.UnsetValue(at=self.at.address(scheduler, spec), renamed_to=successor)])


class AddQueue(Body):
    op: Literal["add-queue"]
    queue: Path
    share: str = Field("", max_length=1000, description="Its capacity or weight. By default, one to suit its siblings.")

    def plan(self, scheduler: Scheduler, spec: Spec) -> HierarchyPlan:
        editor, (parent, name) = scheduler.editors.hierarchy, spec.paths.split(self.queue)
        if self.share and not editor.share:
            raise InputError(f"A {scheduler.noun} of {scheduler.title} has no share.")
        _require_full_path(scheduler, spec, self.queue)
        return editor.add(spec, parent, [name], self.share)


class SubtreeEdit(Body):
    queue: Path

    def require_reshapable(self, scheduler: Scheduler, spec: Spec) -> None:
        queue = scheduler.resolve(spec).find(self.queue)
        if queue is None:
            _require_known(self.queue, list(spec.queues), scheduler.noun)
        elif not scheduler.editors.hierarchy.can_reshape(queue):
            raise InputError(f"{self.queue} cannot be moved, copied or removed.")


class MoveQueue(SubtreeEdit):
    """Moves or renames it with its subtree. What names it follows."""

    op: Literal["move-queue"]
    to: Path

    def plan(self, scheduler: Scheduler, spec: Spec) -> HierarchyPlan:
        self.require_reshapable(scheduler, spec)
        _require_full_path(scheduler, spec, self.to)
        return scheduler.editors.hierarchy.move(spec, self.queue, self.to)


class CopyQueue(SubtreeEdit):
    op: Literal["copy-queue"]
    to: Path

    def plan(self, scheduler: Scheduler, spec: Spec) -> HierarchyPlan:
        self.require_reshapable(scheduler, spec)
        _require_full_path(scheduler, spec, self.to)
        return scheduler.editors.hierarchy.copy(spec, self.queue, self.to)


class RemoveQueue(SubtreeEdit):
    op: Literal["remove-queue"]

    def plan(self, scheduler: Scheduler, spec: Spec) -> HierarchyPlan:
        self.require_reshapable(scheduler, spec)
        return scheduler.editors.hierarchy.remove(spec, self.queue)


class UsePresets(Body):
    """Replaces the queue's list of presets."""

    op: Literal["use-presets"]
    queue: Path
    presets: list[Name] = Field(max_length=MAX_PRESETS_OF_QUEUE)

    def plan(self, scheduler: Scheduler, spec: Spec) -> HierarchyPlan:
        is_root = spec.paths.is_fixed(self.queue) and scheduler.resolve(spec).find(self.queue)
        if not (is_root or spec.is_in_usage_snapshot(self.queue)):
            _require_known(self.queue, list(spec.queues), scheduler.noun)
        for name in self.presets:
            _require_known(name, list(spec.presets), "preset")
        return HierarchyPlan([edits.UsePresets(queue=self.queue, presets=tuple(dict.fromkeys(self.presets)))])


class SetPresetValue(Body):
    """Null, or an empty value, takes the key out."""

    op: Literal["set-preset-value"]
    preset: Name
    name: Name
    value: Text | None

    def plan(self, scheduler: Scheduler, spec: Spec) -> HierarchyPlan:
        _require_known(self.preset, list(spec.presets), "preset")
        return HierarchyPlan([edits.SetPresetValue(preset=self.preset, name=self.name, value=self.value or None)])


class SetVariable(Body):
    op: Literal["set-variable"]
    layer: Name
    path: list[Name] = Field(min_length=1, max_length=MAX_VARIABLE_DEPTH, description='Such as ["limits", "burst"].')
    value: Text

    def plan(self, scheduler: Scheduler, spec: Spec) -> HierarchyPlan:
        _require_known(self.layer, [layer.name for layer in spec.layers], "layer")
        return HierarchyPlan([edits.SetVariable(layer=self.layer, path=tuple(self.path), value=self.value)])


RequestedEdit = Set | Unset | AddQueue | MoveQueue | CopyQueue | RemoveQueue | UsePresets | SetPresetValue | SetVariable
RequestedEdits = Annotated[
    list[Annotated[RequestedEdit, Field(discriminator="op")]], Field(min_length=1, max_length=MOST_EDITS)
]


def prepare_edits(content: EvaluatedSpec, requested: Sequence[RequestedEdit]) -> tuple[list[edits.Edit], list[str]]:
    """Returns the edits to store, and notes for the caller. Each edit applies to the result of those before it."""
    scheduler, spec = content.scheduler.reusing(content.tree), content.spec
    step: list[edits.Edit] = []
    notes: list[str] = []
    for index, edit in enumerate(requested):
        try:
            plan = edit.plan(scheduler, spec)
            spec, prepared = edits.prepare_all(scheduler.prepare, spec, plan.edits)
            refuse_new_secrets(scheduler, content.spec, prepared)  # The action checks too, but names no edit.
        except InputError as error:
            raise ApiError.invalid({"field": f"edits.{index}", "message": str(error)}) from None
        step += prepared
        notes += [*plan.followed, *plan.flagged]
    return step, [*notes, *override_warnings(content, step)]


def _require_known(name: str, known: Sequence[str], noun: str) -> None:
    if name not in known:
        raise InputError(f"There is no {noun} {name}.{did_you_mean(name, known)}")


def _require_full_path(scheduler: Scheduler, spec: Spec, path: str) -> None:
    parent, name = spec.paths.split(path)
    if not name or spec.paths.join(parent, name) != path or not (parent or scheduler.editors.hierarchy.can_add(None)):
        raise InputError(f"Give the {scheduler.noun}'s full path, and not “{path}”.")
