"""Defines the two forms that edit one placement rule: field by field, or as text."""

from dataclasses import asdict, replace
from typing import Any

from django import forms

from queueconf.core.protocols.editors import require_editor
from queueconf.core.protocols.editors.rules import RuleEdits, RuleEntry, RuleField, RuleOptions
from queueconf.core.text.inputs import MAX_VALUE_LENGTH
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.forms import CODE_ATTRS, ExactTextField

LONGEST_NAME = 2000


class RuleForm(forms.Form):
    """Edits `entry`, or adds a rule if that is None."""

    entry: RuleEntry | None

    def rule(self) -> object:
        """Returns what was entered, as `RulesEditor.put` takes it."""
        raise NotImplementedError

    def step(self, content: EvaluatedSpec) -> RuleEdits:
        """Returns the edits that save the rule."""
        editor, position = require_editor(content.scheduler.editors.rules), self.entry.position if self.entry else None
        return editor.put(content.tree, position, self.rule(), self.cleaned_data.get("number"))


class RuleFieldsForm(RuleForm):
    """Has the fields that the scheduler declares for a rule, and the rule's number."""

    number = forms.IntegerField(label="Rule number", required=False, min_value=1)

    def __init__(self, data: Any, options: RuleOptions, entry: RuleEntry | None) -> None:
        self.entry, self._options = entry, options
        clauses = entry.clauses if entry and entry.clauses else options.blank
        number = entry.sentences[0].number if entry else options.number
        super().__init__(data, initial=asdict(clauses) | {"number": number}, auto_id="rule-%s")
        self.fields |= {field.name: _form_field(field) for field in options.fields}
        self.fields[options.fields[0].name].widget.attrs["autofocus"] = True

    @property
    def declared(self) -> list[tuple[RuleField, forms.BoundField]]:
        return [(field, self[field.name]) for field in self._options.fields]

    @property
    def typed_queue(self) -> str:
        return next((bound.value() or "" for field, bound in self.declared if field.kind == "queue"), "")

    def rule(self) -> object:
        values = {field.name: self.cleaned_data[field.name] for field in self._options.fields}
        for field in self._options.fields:
            # Spaces at the ends are a slip, unless they stood there already.
            if field.kind in ("text", "queue") and values[field.name] != self.initial[field.name]:
                values[field.name] = values[field.name].strip()
        return replace(self._options.blank, **values)


def _form_field(field: RuleField) -> forms.Field:
    common: dict[str, Any] = {"label": field.label, "help_text": field.help, "required": field.required}
    if field.kind == "checkbox":
        return forms.BooleanField(**common)
    if field.kind == "choice":
        by_text = {str(value): value for value in field.choices}
        return forms.TypedChoiceField(choices=list(field.choices.items()), coerce=by_text.get, **common)
    suggestions = {"list": "rule-queues"} if field.kind == "queue" else {}
    return ExactTextField(max_length=LONGEST_NAME, widget=forms.TextInput(CODE_ATTRS | suggestions), **common)


class RuleTextForm(RuleForm):
    """Has one field, with the rule as the scheduler's file writes it."""

    text = ExactTextField(label="As written", max_length=MAX_VALUE_LENGTH)

    def __init__(self, data: Any, entry: RuleEntry | None) -> None:
        self.entry = entry
        text = entry.text if entry else ""
        super().__init__(data, initial={"text": text}, auto_id="rule-%s")
        rows = min(20, text.count("\n") + 3)
        self.fields["text"].widget = forms.Textarea(CODE_ATTRS | {"rows": rows, "autofocus": True})

    def rule(self) -> object:
        return self.cleaned_data["text"]
