"""The forms that add, move and remove queues, and that list presets on one."""

from functools import cached_property
from itertools import islice
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest

from queueconf.core.edits import Edit, PlaceQueue, UsePresets, preset_refactoring
from queueconf.core.edits.phrases import describe_step
from queueconf.core.edits.tree import siblings_of
from queueconf.core.protocols.editors.hierarchy import HierarchyEditor, HierarchyPlan, StopsQueues
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.forms import code_input
from queueconf.web.pages.workbench.forms import EditForm
from queueconf.web.pages.workbench.scope import Scope

MOST_AT_ONCE = 200
MOST_SUGGESTED = 1000
MOST_NOTES = 5


def report_plan(request: HttpRequest, plan: HierarchyPlan) -> None:
    deed = describe_step(plan.edits)
    messages.success(request, " ".join([f"{deed[0].upper()}{deed[1:]}.", *plan.followed[:MOST_NOTES]]))
    for text in plan.flagged[:MOST_NOTES]:
        messages.warning(request, text)
    if more := len(plan.flagged[MOST_NOTES:]):
        messages.warning(request, f"{more:,} more like these are not shown.")


class TreeForm(EditForm):
    prefix = "shape"
    # Without a title it is only a button, and has no panel unless it is refused.
    title = ""
    button = ""

    def __init__(self, data: Any, path: str, content: EvaluatedSpec) -> None:
        super().__init__(data)
        self.path, self.spec, self.editor = path, content.spec, content.scheduler.editors.hierarchy
        self.content, self.paths = content, content.spec.paths
        self.parent, self.name = self.paths.split(path)
        # The queue to show afterwards.
        self.shown = path

    def plan(self, editor: HierarchyEditor, spec: Spec) -> HierarchyPlan:
        raise NotImplementedError

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        self.planned = self.plan(self.editor, self.spec)
        return list(self.planned.edits)

    def done(self, request: HttpRequest, draft: Scope) -> str:
        report_plan(request, self.planned)
        return draft.queues.with_query(queue=self.shown, partition=request.GET.get("partition", ""))


class AddForm(TreeForm):
    button = "Add to draft"

    names = forms.CharField(
        max_length=20_000, widget=code_input(autofocus=True), help_text="One, or several with commas between."
    )
    share = forms.CharField(required=False, max_length=1000, widget=code_input(placeholder="to suit its siblings"))

    def __init__(self, data: Any, path: str, content: EvaluatedSpec) -> None:
        super().__init__(data, path, content)
        self.title = f"Add {content.scheduler.noun}s" + " under" * bool(path)
        self.fields["names"].help_text = f"{self.fields['names'].help_text} {self.editor.naming_help}".strip()
        if share := self.editor.share:
            self.fields["share"].label = f"{share.name.capitalize()} of each"
            self.fields["share"].help_text = f"{share.hint[0].upper()}{share.hint[1:]}."
            if not content.tree.partitions:
                self.fields["share"].widget.attrs["placeholder"] = "the default"
        else:
            del self.fields["share"]

    def clean_names(self) -> list[str]:
        names = list(dict.fromkeys(filter(None, map(str.strip, self.cleaned_data["names"].split(",")))))
        if not 0 < len(names) <= MOST_AT_ONCE:
            raise forms.ValidationError(f"Give from 1 to {MOST_AT_ONCE} names.")
        return names

    def plan(self, editor: HierarchyEditor, spec: Spec) -> HierarchyPlan:
        names = self.cleaned_data["names"]
        self.shown = self.paths.join(self.path, names[0])
        return editor.add(spec, self.path, names, self.cleaned_data.get("share", ""))


class RenameForm(TreeForm):
    title = button = "Rename"

    new_name = forms.CharField(label="Name", max_length=512, widget=code_input(autofocus=True))

    def __init__(self, data: Any, path: str, content: EvaluatedSpec) -> None:
        super().__init__(data, path, content)
        self.initial = {"new_name": self.name}

    def clean_new_name(self) -> str:
        name: str = self.cleaned_data["new_name"]
        if self.paths.separator in name:
            raise forms.ValidationError(f"A name holds no {self.paths.separator_name}.")
        return name

    def plan(self, editor: HierarchyEditor, spec: Spec) -> HierarchyPlan:
        return editor.move(spec, self.path, self.destination())

    def destination(self) -> str:
        self.shown = self.paths.join(self.cleaned_data.get("under", self.parent), self.cleaned_data["new_name"])
        return self.shown


class MoveForm(RenameForm):
    title = button = "Move"
    field_order = ["under"]

    under = forms.CharField(
        label="New parent",
        max_length=4000,
        widget=code_input(list="parents", autofocus=True, placeholder="its full path"),
    )

    def __init__(self, data: Any, path: str, content: EvaluatedSpec) -> None:
        super().__init__(data, path, content)
        if self.editor.can_add(None):
            self.fields["under"].required = False
            self.fields["under"].help_text = "Leave it empty for the top level."

    @property
    def parents(self) -> list[str]:
        """Those that have children already come first."""
        paths = filter(None, dict.fromkeys([*self.spec.children(), *self.spec.queues]))
        return list(islice((path for path in paths if not self.paths.is_within(path, self.path)), MOST_SUGGESTED))


class CopyForm(MoveForm):
    title = button = "Copy"
    field_order = ["new_name"]

    def __init__(self, data: Any, path: str, content: EvaluatedSpec) -> None:
        super().__init__(data, path, content)
        self.initial = {"new_name": f"{self.name}-copy", "under": self.parent}
        self.fields["under"].label = "Parent"
        if not allows_nesting(content):
            del self.fields["under"]

    def plan(self, editor: HierarchyEditor, spec: Spec) -> HierarchyPlan:
        return editor.copy(spec, self.path, self.destination())


class RemoveForm(TreeForm):
    title = button = "Remove"

    def plan(self, editor: HierarchyEditor, spec: Spec) -> HierarchyPlan:
        self.shown = self.parent
        return editor.remove(spec, self.path)

    @property
    def below(self) -> int:
        return len(self.spec.subtree(self.path)) - 1

    @cached_property
    def foreseen(self) -> HierarchyPlan:
        try:
            return self.editor.remove(self.spec, self.path)
        except InputError:
            return HierarchyPlan(())


class StopForm(TreeForm):
    def plan(self, editor: HierarchyEditor, spec: Spec) -> HierarchyPlan:
        assert isinstance(editor, StopsQueues)
        return editor.stop(spec, self.path)


class StartForm(TreeForm):
    def plan(self, editor: HierarchyEditor, spec: Spec) -> HierarchyPlan:
        assert isinstance(editor, StopsQueues)
        return editor.start(spec, self.path)


class ReorderForm(TreeForm):
    by = forms.IntegerField(min_value=-1, max_value=1, widget=forms.HiddenInput)

    def plan(self, editor: HierarchyEditor, spec: Spec) -> HierarchyPlan:
        position = siblings_of(spec, self.path).index(self.path) + self.cleaned_data["by"]
        return HierarchyPlan([PlaceQueue(queue=self.path, position=max(position, 0))])


class PresetsForm(TreeForm):
    title = "Presets of"

    @property
    def unlisted(self) -> list[str]:
        return [name for name in self.spec.presets if name not in self.spec.presets_of(self.path)]

    def plan(self, editor: HierarchyEditor, spec: Spec) -> HierarchyPlan:
        listed = list(spec.presets_of(self.path))
        if "drop" in self.data:
            return HierarchyPlan([preset_refactoring.detach_preset(spec, self.path, self.data["drop"])])
        if self.data.get("earlier") in listed[1:]:
            index = listed.index(self.data["earlier"])
            listed.insert(index - 1, listed.pop(index))
            return HierarchyPlan([UsePresets(queue=self.path, presets=tuple(listed))])
        if self.data.get("preset") not in spec.presets:
            raise InputError("Choose a preset.")
        return HierarchyPlan([preset_refactoring.attach_preset(spec, self.path, self.data["preset"])])

    def done(self, request: HttpRequest, draft: Scope) -> str:
        return draft.queues.with_query(queue=self.path, do="presets", show=request.GET.get("show", ""))


# By the `do` of the page's address.
_FORMS: dict[str, type[TreeForm]] = {
    "add": AddForm,
    "stop": StopForm,
    "start": StartForm,
    "presets": PresetsForm,
    "rename": RenameForm,
    "move": MoveForm,
    "copy": CopyForm,
    "remove": RemoveForm,
    "place": ReorderForm,
}
# Stands for the top level, since an address without a queue means the first one.
ADD_AT_TOP = "add-at-top"


def allows_nesting(content: EvaluatedSpec) -> bool:
    """Whether any queue can be put under another."""
    return any(map(content.scheduler.editors.hierarchy.can_add, content.tree.roots))


def available_actions(content: EvaluatedSpec, path: str) -> set[str]:
    """A queue that another tab has removed keeps its actions, so that what was typed comes back."""
    editor, queue, spec = content.scheduler.editors.hierarchy, content.tree.find(path), content.spec
    is_listed = path in spec.queues
    is_reshaped = editor.can_reshape(queue) if queue else not spec.paths.is_fixed(path)
    offered = {
        ADD_AT_TOP: editor.can_add(None),
        "add": queue is None or editor.can_add(queue),
        "presets": queue is None or is_listed or spec.paths.is_fixed(path) or spec.is_in_usage_snapshot(path),
        "move": is_reshaped and allows_nesting(content),
        "place": is_reshaped and is_listed and content.scheduler.orders_siblings,
        **dict.fromkeys(("stop", "start"), isinstance(editor, StopsQueues)),
        **dict.fromkeys(("rename", "copy", "remove"), is_reshaped),
    }
    return {do for do, is_offered in offered.items() if is_offered}


def shape_form(do: str, data: Any, path: str, content: EvaluatedSpec) -> TreeForm | None:
    if do not in available_actions(content, path):
        return None
    return AddForm(data, "", content) if do == ADD_AT_TOP else _FORMS[do](data, path, content)
