"""The forms that edit a draft."""

from typing import Any

from django import forms
from django.http import HttpRequest

from queueconf.core.edits import Edit, SetValue, UnsetValue, phrases
from queueconf.core.edits.values import edit_from_input
from queueconf.core.results.provenance import Resolved
from queueconf.core.spec.model import Address, Section
from queueconf.core.text.inputs import MAX_VALUE_LENGTH
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.forms import CODE_ATTRS, ExactTextField, code_input
from queueconf.web.pages.workbench.confirmations import ask_before_replacing
from queueconf.web.pages.workbench.scope import Scope
from queueconf.web.pages.workbench.value_table import ValueRow, value_or_none

LONGEST_ONE_LINE_VALUE = 80
NO_VALUE = "Type a value first."
NO_REASON = "Give a reason, so that the next person knows why this was let stand."


def value_widget(text: str, *, is_structured: bool = False, **attributes: str | bool) -> forms.Widget:
    attributes |= {"data-shows-spaces": True}
    if is_structured or "\n" in text or "\r" in text or len(text) > LONGEST_ONE_LINE_VALUE:
        attributes.pop("list", None)
        return forms.Textarea(CODE_ATTRS | attributes | {"rows": min(16, text.count("\n") + 3)})
    return code_input(**attributes)


class EditForm(forms.Form):
    # The scheduler has worked the edits out itself, so they are stored as they are.
    is_prepared = False

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        raise NotImplementedError

    def done(self, request: HttpRequest, draft: Scope) -> str:
        """Called once the edits are saved. Gives the address to go to, or "" for the same view of the draft."""
        return ""


class ValueForm(EditForm):
    prefix = "value"

    text = ExactTextField(required=False, max_length=MAX_VALUE_LENGTH)

    def __init__(self, data: Any, row: ValueRow, scope: Scope, queue: str | None) -> None:
        super().__init__(data, initial={"text": row.authored})
        assert row.address
        self.row, self.address, self.content, self.queue = row, row.address, scope.content, queue
        self.key = scope.content.scheduler.key(row.address)
        self.on_base = scope.text_on_base(row.address)
        value_type = scope.scheduler.value_types.get(row.address.name)
        is_structured = value_type is not None and value_type.is_structured
        self.fields["text"].widget = value_widget(
            self["text"].value() or "", is_structured=is_structured, **{"aria-describedby": "value-help"}
        )

    @property
    def if_cleared(self) -> Resolved | None:
        """Resolved anew, since the next candidate in the chain need not be the one that would win."""
        if self.row.resolved is None:
            return None
        tree = self.content.scheduler.resolve(UnsetValue(at=self.address).apply(self.content.spec))
        values = tree.settings if self.queue is None else tree.find(self.queue)
        return value_or_none(values, self.row.field.name) if values else None

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        if "restore" in self.data and self.on_base is not None:
            return [SetValue(at=self.address, value=self.on_base)]
        if "clear" in self.data or "restore" in self.data:
            return [UnsetValue(at=self.address)]
        edit = edit_from_input(self.address, self.data.get("choice", self.cleaned_data["text"]))
        ask_before_replacing(content, [edit], shown=[phrases.key_named(self.address)])
        return [edit]

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        if not text and self.initial["text"] is None and self.data.keys().isdisjoint({"choice", "restore"}):
            raise forms.ValidationError(NO_VALUE)
        return text


class KeyForm(EditForm):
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

    def __init__(self, data: Any, queue: str | None, initial: dict[str, str]) -> None:
        super().__init__(data, initial=initial)
        self.queue = queue
        if queue is not None:
            del self.fields["section"]

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        given = self.cleaned_data
        address = Address(section=given.get("section", Section.QUEUE), queue=self.queue or "", name=given["name"])
        edit = SetValue(at=address, value=given["text"])
        ask_before_replacing(content, [edit])
        return [edit]

    def done(self, request: HttpRequest, draft: Scope) -> str:
        return draft.last_step_url


class WaiverForm(forms.Form):
    reason = ExactTextField(
        label="Why is this acceptable?",
        max_length=2000,
        widget=forms.Textarea({"rows": 3, "autofocus": True}),
        error_messages={"required": NO_REASON},
        help_text="The reason is kept with the configuration, and the approver sees it.",
    )

    def clean_reason(self) -> str:
        reason: str = self.cleaned_data["reason"].strip()
        if not reason:
            raise forms.ValidationError(NO_REASON)
        return reason
