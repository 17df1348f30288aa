"""Defines the forms that add, move, copy, stop and remove queues, and that list presets on one."""

from collections.abc import Sequence
from functools import cached_property

from django import forms
from django.utils.text import capfirst

from queueconf.core.edits import Edit, PlaceQueue, UsePresets, preset_refactoring
from queueconf.core.edits.tree import siblings_of
from queueconf.core.protocols.editors.hierarchy import HierarchyPlan, StopsQueues
from queueconf.core.text.inputs import InputError
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.forms import code_input
from queueconf.web.pages.workbench.forms import EditForm
from queueconf.web.pages.workbench.saving import report_plan
from queueconf.web.pages.workbench.scope import Scope

MAX_NEW_QUEUES = 200
MAX_SUGGESTED_PARENTS = 1000
# The action that adds top-level queues. It needs a name of its own, since a URL without a queue means the first root.
ADD_AT_TOP = "add-at-top"


class TreeForm(EditForm):
    """An action on the queue at `path`. The scheduler's hierarchy editor plans the edits."""

    prefix = "shape"
    # Without a title it is only a button, and has no panel unless it is refused.
    title = ""
    button = ""
    help = ""

    def __init__(self, scope: Scope, path: str) -> None:
        super().__init__(scope)
        self.path, self.editor = path, scope.scheduler.editors.hierarchy
        self.parent, self.name = self.spec.paths.split(path)
        self.path_to_show = path

    def plan(self) -> HierarchyPlan:
        raise NotImplementedError

    def edits(self) -> Sequence[Edit]:
        self._plan = self.plan()
        return self._plan.edits

    def after_save(self, draft: Scope) -> str:
        report_plan(draft, self._plan)
        return draft.queues.with_query(queue=self.path_to_show, partition=self.request.GET.get("partition", ""))


class AddForm(TreeForm):
    button = "Add to draft"
    names = forms.CharField(
        max_length=20_000, widget=code_input(autofocus=True), help_text="One, or several with commas between."
    )
    share = forms.CharField(required=False, max_length=1000, widget=code_input(placeholder="to suit its siblings"))

    def __init__(self, scope: Scope, path: str) -> None:
        super().__init__(scope, path)
        self.title = f"Add {scope.scheduler.noun}s under" if path else f"Add {scope.scheduler.noun}s"
        self.fields["names"].help_text = f"{self.fields['names'].help_text} {self.editor.naming_help}".strip()
        if share := self.editor.share:
            self.fields["share"].label = f"{share.name.capitalize()} of each"
            self.fields["share"].help_text = f"{capfirst(share.hint)}."
            if not self.content.tree.partitions:
                self.fields["share"].widget.attrs["placeholder"] = "the default"
        else:
            del self.fields["share"]

    def clean_names(self) -> list[str]:
        names = list(dict.fromkeys(filter(None, map(str.strip, self.cleaned_data["names"].split(",")))))
        if not 0 < len(names) <= MAX_NEW_QUEUES:
            raise forms.ValidationError(f"Give from 1 to {MAX_NEW_QUEUES} names.")
        return names

    def plan(self) -> HierarchyPlan:
        names = self.cleaned_data["names"]
        self.path_to_show = self.spec.paths.join(self.path, names[0])
        return self.editor.add(self.spec, self.path, names, self.cleaned_data.get("share", ""))


class RenameForm(TreeForm):
    title = button = "Rename"
    new_name = forms.CharField(label="Name", max_length=512, widget=code_input(autofocus=True))

    def __init__(self, scope: Scope, path: str) -> None:
        super().__init__(scope, path)
        self.initial = {"new_name": self.name}
        self.help = f"All that is set on it and below it goes along. {self.editor.moving_help}"

    def clean_new_name(self) -> str:
        name: str = self.cleaned_data["new_name"]
        if self.spec.paths.separator in name:
            raise forms.ValidationError(f"A name holds no {self.spec.paths.separator_name}.")
        return name

    def plan(self) -> HierarchyPlan:
        self.path_to_show = self.new_path
        return self.editor.move(self.spec, self.path, self.new_path)

    @property
    def new_path(self) -> str:
        return self.spec.paths.join(self.cleaned_data.get("under", self.parent), self.cleaned_data["new_name"])


class MoveForm(RenameForm):
    title = button = "Move"
    field_order = ["under"]
    under = forms.CharField(
        label="New parent",
        max_length=4000,
        widget=code_input(list="parents", autofocus=True, placeholder="its full path"),
    )

    def __init__(self, scope: Scope, path: str) -> None:
        super().__init__(scope, path)
        if self.editor.can_add(None):
            self.fields["under"].required = False
            self.fields["under"].help_text = "Leave it empty for the top level."

    @property
    def suggested_parents(self) -> list[str]:
        """The queues outside this one's subtree. Those that have children already come first."""
        paths = filter(None, dict.fromkeys([*self.spec.children(), *self.spec.queues]))
        return [path for path in paths if not self.spec.paths.is_within(path, self.path)][:MAX_SUGGESTED_PARENTS]


class CopyForm(MoveForm):
    title = button = "Copy"
    field_order = ["new_name"]

    def __init__(self, scope: Scope, path: str) -> None:
        super().__init__(scope, path)
        self.initial = {"new_name": f"{self.name}-copy", "under": self.parent}
        self.help = "With its subtree, keys and presets."
        self.fields["under"].label = "Parent"
        if not _allows_nesting(self.content):
            del self.fields["under"]

    def plan(self) -> HierarchyPlan:
        self.path_to_show = self.new_path
        return self.editor.copy(self.spec, self.path, self.new_path)


class RemoveForm(TreeForm):
    title = button = "Remove"

    def plan(self) -> HierarchyPlan:
        self.path_to_show = self.parent
        return self.editor.remove(self.spec, self.path)

    @property
    def descendant_count(self) -> int:
        return len(self.spec.subtree(self.path)) - 1

    @cached_property
    def preview(self) -> HierarchyPlan:
        """What the removal would do, so that the panel can say beforehand what else names the queue."""
        try:
            return self.plan()
        except InputError:
            return HierarchyPlan(())


class StopOrStartForm(TreeForm):
    def plan(self) -> HierarchyPlan:
        assert isinstance(self.editor, StopsQueues)
        action = self.editor.stop if self.request.GET["do"] == "stop" else self.editor.start
        return action(self.spec, self.path)


class ReorderForm(TreeForm):
    """Moves the queue one place up or down among its siblings."""

    by = forms.IntegerField(min_value=-1, max_value=1, widget=forms.HiddenInput)

    def plan(self) -> HierarchyPlan:
        position = siblings_of(self.spec, self.path).index(self.path) + self.cleaned_data["by"]
        return HierarchyPlan([PlaceQueue(queue=self.path, position=max(position, 0))])


class PresetsForm(TreeForm):
    """Adds a preset to the queue's list, takes one off, or moves one a place earlier."""

    title = "Presets of"

    @property
    def unlisted(self) -> list[str]:
        return [name for name in self.spec.presets if name not in self.spec.presets_of(self.path)]

    def plan(self) -> HierarchyPlan:
        listed = list(self.spec.presets_of(self.path))
        if "drop" in self.data:
            return HierarchyPlan([preset_refactoring.detach_preset(self.spec, self.path, self.data["drop"])])
        if self.data.get("earlier") in listed[1:]:
            index = listed.index(self.data["earlier"])
            listed.insert(index - 1, listed.pop(index))
            return HierarchyPlan([UsePresets(queue=self.path, presets=tuple(listed))])
        if self.data.get("preset") not in self.spec.presets:
            raise InputError("Choose a preset.")
        return HierarchyPlan([preset_refactoring.attach_preset(self.spec, self.path, self.data["preset"])])

    def after_save(self, draft: Scope) -> str:
        return draft.queues.with_query(queue=self.path, do="presets", show=self.request.GET.get("show", ""))


# By the query parameter `do`.
_FORMS: dict[str, type[TreeForm]] = {
    ADD_AT_TOP: AddForm,
    "add": AddForm,
    "stop": StopOrStartForm,
    "start": StopOrStartForm,
    "presets": PresetsForm,
    "rename": RenameForm,
    "move": MoveForm,
    "copy": CopyForm,
    "remove": RemoveForm,
    "place": ReorderForm,
}


def tree_form_for(scope: Scope, action: str, path: str) -> TreeForm | None:
    """Returns the form of an action, if it was posted or the page should show its panel."""
    queue = scope.content.tree.find(path)
    is_offered = scope.can_edit and (action == ADD_AT_TOP or (queue and not queue.dynamic))
    if not (is_offered or scope.is_posted("shape")) or action not in available_actions(scope.content, path):
        return None
    form = _FORMS[action](scope, "" if action == ADD_AT_TOP else path)
    return form if form.title or form.is_bound else None


def available_actions(content: EvaluatedSpec, path: str) -> set[str]:
    """A queue that another tab has removed keeps its actions, so that a refused form comes back as it was typed."""
    editor, queue, spec = content.scheduler.editors.hierarchy, content.tree.find(path), content.spec
    is_listed = path in spec.queues
    can_reshape = editor.can_reshape(queue) if queue else not spec.paths.is_fixed(path)
    availability = {
        ADD_AT_TOP: editor.can_add(None),
        "add": queue is None or editor.can_add(queue),
        "presets": queue is None or is_listed or spec.paths.is_fixed(path) or spec.is_in_usage_snapshot(path),
        "move": can_reshape and _allows_nesting(content),
        "place": can_reshape and is_listed and content.scheduler.orders_siblings,
        **dict.fromkeys(("stop", "start"), isinstance(editor, StopsQueues)),
        **dict.fromkeys(("rename", "copy", "remove"), can_reshape),
    }
    return {action for action, is_available in availability.items() if is_available}


def _allows_nesting(content: EvaluatedSpec) -> bool:
    """Whether any queue can be put under another."""
    return any(map(content.scheduler.editors.hierarchy.can_add, content.tree.roots))
