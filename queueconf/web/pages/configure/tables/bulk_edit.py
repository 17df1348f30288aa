"""Sets or clears one key on many queues."""

from collections.abc import Iterator, Sequence

from django import forms

from queueconf.core.edits import SetValue, UnsetValue, set_or_unset
from queueconf.core.protocols.tree import Queue, lineage
from queueconf.core.text.inputs import MAX_FILE_BYTES, MAX_VALUE_LENGTH, InputError
from queueconf.core.text.words import format_count, format_list
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.forms import CODE_ATTRS, ExactTextField
from queueconf.web.pages.configure.tables.cells import effective_value, invalid_candidate
from queueconf.web.pages.workbench.confirmations import ask_before_replacing
from queueconf.web.pages.workbench.saving import override_warnings


class BulkEditForm(forms.Form):
    """Cleans `text` to None if the button that removes the key was pressed."""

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

    def clean_text(self) -> str | None:
        if self.data.get("do") == "clear":
            return None
        if not self.cleaned_data["text"]:
            raise forms.ValidationError("Type a value first. To remove the key, use Clear.")
        return str(self.cleaned_data["text"])


class BulkEdit:
    """The edits that set the key `name` to `text` on the queues, or that clear it if `text` is None.

    It skips the queues where that would do nothing, and raises InputError if none is left. It asks the user before it
    replaces any value, since the table shows only some of them.
    """

    def __init__(self, content: EvaluatedSpec, queues: Sequence[Queue], name: str, text: str | None) -> None:
        self._content, self._name, self._text = content, name, text
        self._noun, self._editor = content.scheduler.noun, content.scheduler.editors.properties
        self.edits: list[SetValue | UnsetValue] = []
        self._edited_paths: list[str] = []
        self._skipped_by_reason: dict[str, list[str]] = {}
        fields = {field.name: field for field in self._editor.all_fields(content.tree)}
        if text is not None and name in fields and not fields[name].editable:
            raise InputError(f"{name} is worked out from other values, so it cannot be set.")
        if len(queues) * (len(name) + len(text or "")) > MAX_FILE_BYTES:
            raise InputError(f"On so many {self._noun}s, this value is past the limit of {MAX_FILE_BYTES >> 20} MB.")
        for queue in queues:
            if reason := self._why_skipped(queue):
                self._skipped_by_reason.setdefault(reason, []).append(queue.path)
            else:
                self.edits.append(self._edit_for(queue))
                self._edited_paths.append(queue.path)
        if not self.edits:
            raise InputError(" ".join(["Nothing was saved.", *self._skip_notes()]))
        ask_before_replacing(content, self.edits)
        self.summary = f"{'Cleared' if text is None else 'Set'} {name} on {format_count(len(self.edits), self._noun)}."

    def warnings(self, saved: EvaluatedSpec) -> Iterator[str]:
        """Yields sentences on the skipped queues, the overridden presets, and a value that is invalid or unknown."""
        yield from self._skip_notes()
        yield from override_warnings(self._content, self.edits)
        edited = list(filter(None, map(saved.tree.find, self._edited_paths)))
        invalid_by_reason: dict[str, list[str]] = {}
        for queue in edited:
            if invalid := invalid_candidate(effective_value(saved, queue, self._name)):
                invalid_by_reason.setdefault(invalid.why, []).append(queue.path)
        for reason, paths in invalid_by_reason.items():
            yield f"The value is invalid on {format_list(paths)}. {reason}"
        if self._text is not None and all(self._editor.value(queue, self._name) is None for queue in edited):
            yield f"This is a plain key, stored as typed. Problems lists it if {saved.scheduler.title} never reads it."

    def _skip_notes(self) -> Iterator[str]:
        for reason, paths in self._skipped_by_reason.items():
            yield f"Skipped {format_count(len(paths), self._noun)}, since {reason}: {format_list(paths)}."

    def _why_skipped(self, queue: Queue) -> str:
        """Returns "" for a queue that is to be edited."""
        if queue.dynamic:
            return "a dynamic queue takes its values from a template"
        address = queue.address(self._name)
        own_text = self._content.spec.text_at(address)
        if self._text is not None:
            why_unread = self._editor.why_unread(queue, self._name)
            return why_unread or ("the value is set there already" if own_text == self._text else "")
        if own_text is None and (preset := self._content.tree.composition.recipe(address).preset):
            return f"the value comes from the preset {preset}"
        return "the key is not set there" if own_text is None else ""

    def _edit_for(self, queue: Queue) -> SetValue | UnsetValue:
        address = queue.address(self._name)
        edit = set_or_unset(address, self._text)
        # A queue that the spec does not list, such as a Grid Engine instance, keeps its keys on an ancestor.
        is_in_lineage = any(ancestor.path == address.queue for ancestor in lineage(queue))
        if not is_in_lineage or self._content.scheduler.prepare(self._content.spec, edit) != edit:
            raise InputError(
                f"{self._name} is not a key of {queue.path} itself. Type only what follows a queue's path."
            )
        return edit
