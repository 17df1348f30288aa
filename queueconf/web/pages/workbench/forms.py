"""Defines the base class of all forms that edit a draft, and the two forms of the table of values."""

from collections.abc import Sequence
from typing import Any

from django import forms

from queueconf.core.edits import Edit, SetValue, UnsetValue, phrases, set_or_unset
from queueconf.core.edits.values import edit_from_input
from queueconf.core.results.provenance import Resolved
from queueconf.core.spec.model import Address, Section
from queueconf.core.text.inputs import MAX_VALUE_LENGTH
from queueconf.web.common.forms import CODE_ATTRS, ExactTextField, code_input
from queueconf.web.common.locations import Location
from queueconf.web.pages.workbench.confirmations import ask_before_replacing
from queueconf.web.pages.workbench.scope import Scope
from queueconf.web.pages.workbench.value_table import ValueRow, ValueTable, value_or_none

MAX_ONE_LINE_LENGTH = 80
NO_VALUE = "Type a value first."


class EditForm(forms.Form):
    """A form whose input becomes one step of a draft. `saving.submit` saves it.

    It binds itself to the request if the posted field `form` equals its `prefix`.
    """

    # True for the only form of a page, which any POST binds.
    is_only_form = False
    # True if the scheduler has already prepared the edits, so that they are stored as they are.
    is_prepared = False

    def __init__(self, scope: Scope, initial: dict[str, Any] | None = None) -> None:
        self.scope, self.request = scope, scope.request
        self.content, self.spec = scope.content, scope.content.spec
        if self.request.method == "POST" and (self.is_only_form or scope.is_posted(str(self.prefix))):
            super().__init__(self.request.POST, self.request.FILES, initial=initial)
        else:
            super().__init__(initial=initial)

    def edits(self) -> Sequence[Edit]:
        """Returns the edits to save, once the form is valid. An InputError becomes an error of the form."""
        raise NotImplementedError

    def after_save(self, draft: Scope) -> str:
        """Adds any messages for the user. Returns the URL to go to, or "" for the same page of the draft."""
        return ""


def value_widget(text: str, *, is_structured: bool = False, **attributes: str | bool) -> forms.Widget:
    """Returns a text input for a short value, and a text area for a long or structured one."""
    attributes |= {"data-shows-spaces": True}
    if is_structured or "\n" in text or "\r" in text or len(text) > MAX_ONE_LINE_LENGTH:
        attributes.pop("list", None)
        return forms.Textarea(CODE_ATTRS | attributes | {"rows": min(16, text.count("\n") + 3)})
    return code_input(**attributes)


class ValueForm(EditForm):
    """Sets, clears or restores the key of the open row. `queue` is None for a scheduler-wide key."""

    prefix = "value"
    text = ExactTextField(required=False, max_length=MAX_VALUE_LENGTH)

    def __init__(self, scope: Scope, row: ValueRow, queue: str | None) -> None:
        super().__init__(scope, {"text": row.own_text})
        assert row.address
        self.row, self.address, self.queue = row, row.address, queue
        self.key = self.content.scheduler.key(row.address)
        self.text_on_base = scope.text_on_base(row.address)
        value_type = scope.scheduler.value_types.get(row.address.name)
        self.fields["text"].widget = value_widget(
            self["text"].value() or "",
            is_structured=value_type is not None and value_type.is_structured,
            **{"aria-describedby": "value-help"},
        )

    @property
    def value_if_cleared(self) -> Resolved | None:
        """Resolves the tree without the key, since the next candidate in the chain need not be the one that wins."""
        if self.row.resolved is None:
            return None
        tree = self.content.resolve_edited(UnsetValue(at=self.address).apply(self.spec))
        values = tree.settings if self.queue is None else tree.find(self.queue)
        return value_or_none(values, self.row.field.name) if values else None

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        if not text and self.initial["text"] is None and self.data.keys().isdisjoint({"choice", "restore"}):
            raise forms.ValidationError(NO_VALUE)
        return text

    def edits(self) -> list[Edit]:
        if "restore" in self.data:
            return [set_or_unset(self.address, self.text_on_base)]
        if "clear" in self.data:
            return [UnsetValue(at=self.address)]
        edit = edit_from_input(self.address, self.data.get("choice", self.cleaned_data["text"]))
        ask_before_replacing(self.content, [edit], shown=[phrases.key_named(self.address)])
        return [edit]


class AddKeyForm(EditForm):
    """Adds a key to a queue or, where `queue` is None, to one of the other sections."""

    prefix = "key"
    section = forms.ChoiceField(
        label="Where",
        choices=[
            (Section.SETTINGS.value, "Scheduler-wide"),
            (Section.OTHER.value, "Full name, in the main file"),
            (Section.SITE.value, "Site file"),
        ],
    )
    name = forms.CharField(label="Key", max_length=1000, widget=code_input())
    text = ExactTextField(
        label="Value", max_length=MAX_VALUE_LENGTH, widget=value_widget(""), error_messages={"required": NO_VALUE}
    )

    def __init__(self, scope: Scope, queue: str | None, initial: dict[str, str]) -> None:
        super().__init__(scope, initial)
        self.queue = queue
        if queue is not None:
            del self.fields["section"]

    def edits(self) -> list[Edit]:
        given = self.cleaned_data
        address = Address(section=given.get("section", Section.QUEUE), queue=self.queue or "", name=given["name"])
        edit = SetValue(at=address, value=given["text"])
        ask_before_replacing(self.content, [edit])
        return [edit]

    def after_save(self, draft: Scope) -> str:
        return draft.last_step_url


def value_table_forms(scope: Scope, here: Location, table: ValueTable, queue: str | None) -> dict[str, EditForm]:
    """Returns the forms that go with a table of values, by their names in the templates."""
    # A link to a key that is not there yet, as from a finding, leads to the form that adds it.
    new_key = {"name": here["open"], **here.without("open")} if here["open"] and not table.open_row else {}
    if scope.is_posted("value") and not table.open_row:
        # Another tab removed the key. What was typed comes back in the form that adds it.
        new_key["text"] = scope.request.POST.get("value-text", "")
    table_forms: dict[str, EditForm] = {}
    if scope.scheduler.takes_unknown_keys:
        table_forms["key_form"] = AddKeyForm(scope, queue, new_key)
    if table.open_row and table.open_row.address:
        table_forms["value_form"] = ValueForm(scope, table.open_row, queue)
    return table_forms
