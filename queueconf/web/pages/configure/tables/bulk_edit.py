"""Sets or clears one key on many queues."""

from collections.abc import Iterator, Sequence
from typing import Any

from django import forms

from queueconf.core.edits import SetValue, UnsetValue
from queueconf.core.protocols.tree import Queue, lineage
from queueconf.core.text.inputs import MAX_FILE_BYTES, MAX_VALUE_LENGTH, InputError
from queueconf.core.text.words import format_count, format_list
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.forms import CODE_ATTRS, ExactTextField
from queueconf.web.pages.configure.tables.cells import effective_value, invalid_candidate, properties_of
from queueconf.web.pages.workbench.confirmations import ask_before_replacing
from queueconf.web.pages.workbench.saving import override_warnings


class BulkForm(forms.Form):
    use_required_attribute = False

    name = forms.CharField(
        label="Property or key",
        max_length=1000,
        widget=forms.TextInput(CODE_ATTRS | {"list": "properties"}),
        error_messages={"required": "Choose a property, or type a key."},
    )
    text = ExactTextField(
        label="Value",
        required=False,
        max_length=MAX_VALUE_LENGTH,
        widget=forms.TextInput(CODE_ATTRS | {"data-shows-spaces": True}),
    )

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.clears = self.data.get("do") == "clear"

    def clean_text(self) -> str | None:
        if not self.clears and not self.cleaned_data["text"]:
            raise forms.ValidationError("Type a value first. To remove the key, use Clear.")
        return None if self.clears else self.cleaned_data["text"]


class BulkEdit:
    """`text` is None to clear the key. It asks before it replaces any, since the table shows only some of them."""

    def __init__(self, content: EvaluatedSpec, queues: Sequence[Queue], name: str, text: str | None) -> None:
        self._content, self._name, self._text = content, name, text
        self._noun = content.scheduler.noun
        self.edits: list[SetValue | UnsetValue] = []
        self._edited: list[str] = []
        self._skipped: dict[str, list[str]] = {}
        fields = {field.name: field for field in properties_of(content).all_fields(content.tree)}
        if text is not None and name in fields and not fields[name].editable:
            raise InputError(f"{name} is worked out from other values, so it cannot be set.")
        if len(queues) * (len(name) + len(text or "")) > MAX_FILE_BYTES:
            raise InputError(f"On so many {self._noun}s, this value is past the limit of {MAX_FILE_BYTES >> 20} MB.")
        for queue in queues:
            if why := self._why_skipped(queue):
                self._skipped.setdefault(why, []).append(queue.path)
            else:
                self.edits.append(self._edit(queue))
                self._edited.append(queue.path)
        if not self.edits:
            raise InputError(" ".join(["Nothing was saved.", *self._skips()]))
        ask_before_replacing(content, self.edits)

    @property
    def deed(self) -> str:
        return (
            f"{'Cleared' if self._text is None else 'Set'} {self._name} on {format_count(len(self.edits), self._noun)}."
        )

    def remarks(self, after: EvaluatedSpec) -> Iterator[str]:
        yield from self._skips()
        yield from override_warnings(self._content, self.edits)
        refused: dict[str, list[str]] = {}
        is_only_text = self._text is not None
        for queue in filter(None, map(after.tree.find, self._edited)):
            is_only_text &= properties_of(after).value(queue, self._name) is None
            if invalid := invalid_candidate(effective_value(after, queue, self._name)):
                refused.setdefault(invalid.why, []).append(queue.path)
        for why, paths in refused.items():
            yield f"The value is invalid on {format_list(paths)}. {why}"
        if is_only_text:
            title = after.scheduler.title
            yield f"This is a plain key, stored as typed. Problems lists it if {title} never reads it."

    def _skips(self) -> Iterator[str]:
        for why, paths in self._skipped.items():
            yield f"Skipped {format_count(len(paths), self._noun)}, since {why}: {format_list(paths)}."

    def _why_skipped(self, queue: Queue) -> str:
        content, address = self._content, queue.address(self._name)
        if queue.dynamic:
            return "a dynamic queue takes its values from a template"
        own = content.spec.text_at(address)
        if self._text is not None:
            unread = properties_of(content).why_unread(queue, self._name)
            return unread or "the value is set there already" * (own == self._text)
        if own is None and (preset := content.tree.composition.recipe(address).preset):
            return f"the value comes from the preset {preset}"
        return "the key is not set there" * (own is None)

    def _edit(self, queue: Queue) -> SetValue | UnsetValue:
        at = queue.address(self._name)
        edit = UnsetValue(at=at) if self._text is None else SetValue(at=at, value=self._text)
        # A node that is not listed may keep its keys on a queue above it.
        is_within = any(each.path == at.queue for each in lineage(queue))
        if not is_within or self._content.scheduler.prepare(self._content.spec, edit) != edit:
            raise InputError(
                f"{self._name} is not a key of {queue.path} itself. Type only what follows a queue's path."
            )
        return edit
