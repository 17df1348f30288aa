"""The forms that edit a draft."""

from typing import Any

from django import forms

from queueconf.core.edits import Edit, SetNodes, SetValue, UnsetValue
from queueconf.core.spec import Address, Section
from queueconf.web.clusters.content import Content
from queueconf.web.clusters.node_forms import node_groups_form
from queueconf.web.forms import ExactTextField
from queueconf.web.workbench.table import Row

LONGEST_VALUE = 1_000_000
LONGEST_ONE_LINE_VALUE = 80
NO_REASON = "Give a reason, so that the next person knows why this was let stand."
_CODE = {"spellcheck": "false", "autocomplete": "off", "autocapitalize": "none", "class": "code"}
_VALUE = _CODE | {"data-shows-spaces": True}


class EditForm(forms.Form):
    # The scheduler has worked the edits out itself, so they are stored as they are.
    is_prepared = False

    def edits(self, content: Content) -> list[Edit]:
        raise NotImplementedError


class ValueForm(EditForm):
    prefix = "value"

    text = ExactTextField(required=False, max_length=LONGEST_VALUE)

    def __init__(self, data: Any, row: Row, content: Content) -> None:
        super().__init__(data, initial={"text": row.authored})
        assert row.address
        self.address = row.address
        self.key = content.scheduler.key(row.address)
        text = self["text"].value() or ""
        attributes = _VALUE | {"aria-describedby": "value-help"}
        if "\n" in text or "\r" in text or len(text) > LONGEST_ONE_LINE_VALUE:
            self.fields["text"].widget = forms.Textarea(attributes | {"rows": min(16, text.count("\n") + 3)})
        else:
            self.fields["text"].widget = forms.TextInput(attributes | {"list": "value-choices"})

    def edits(self, content: Content) -> list[Edit]:
        if "clear" in self.data:
            return [UnsetValue(at=self.address)]
        return [SetValue(at=self.address, value=self.cleaned_data["text"])]

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        if not text and self.initial["text"] is None:
            raise forms.ValidationError("Type a value first.")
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
    name = forms.CharField(label="Key", max_length=1000, widget=forms.TextInput(_CODE))
    text = ExactTextField(label="Value", required=False, max_length=LONGEST_VALUE, widget=forms.TextInput(_VALUE))

    def __init__(self, data: Any, queue: str | None, initial: dict[str, str]) -> None:
        super().__init__(data, initial=initial)
        self.queue = queue
        if queue is not None:
            del self.fields["section"]

    def edits(self, content: Content) -> list[Edit]:
        given = self.cleaned_data
        address = Address(section=given.get("section", Section.QUEUE), queue=self.queue or "", name=given["name"])
        return [SetValue(at=address, value=given["text"])]


class NodesForm(EditForm):
    prefix = "size"

    def __init__(self, data: Any, content: Content) -> None:
        super().__init__(data)
        self.nodes = node_groups_form(data, content.spec.nodes)

    def is_valid(self) -> bool:
        return super().is_valid() and self.nodes.is_valid()

    def edits(self, content: Content) -> list[Edit]:
        return [SetNodes(nodes=self.nodes.groups(content.spec.nodes))]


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
