"""The two ways to edit one rule."""

from dataclasses import asdict
from typing import Any

from django import forms

from queueconf.core.protocols.editors import require_editor
from queueconf.core.protocols.editors.rules import Clauses, RuleAction, RuleEdits, RuleEntry, RuleOptions, RuleSubject
from queueconf.core.text.inputs import MAX_VALUE_LENGTH
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.forms import CODE_ATTRS, ExactTextField

LONGEST_NAME = 2000


class RuleForm(forms.Form):
    """Without an entry, it adds one."""

    entry: RuleEntry | None

    def step(self, content: EvaluatedSpec) -> RuleEdits:
        raise NotImplementedError


class RuleFieldsForm(RuleForm):
    who = forms.ChoiceField(label="Whose jobs", widget=forms.Select({"autofocus": True}))
    name = ExactTextField(label="Name", required=False, max_length=LONGEST_NAME, widget=forms.TextInput(CODE_ATTRS))
    then = forms.ChoiceField(label="What happens")
    queue = ExactTextField(
        label="Queue",
        required=False,
        max_length=LONGEST_NAME,
        widget=forms.TextInput(CODE_ATTRS | {"list": "rule-queues"}),
    )
    may_create = forms.BooleanField(label="Create the queue if needed", required=False)
    fallback = forms.ChoiceField(label="If the queue cannot be used", required=False)
    number = forms.IntegerField(label="Rule number", required=False, min_value=1)

    def __init__(self, data: Any, options: RuleOptions, entry: RuleEntry | None) -> None:
        self.entry = entry
        self.old = (
            entry.clauses
            if entry and entry.clauses
            else Clauses(who=list(options.who)[RuleSubject.USER in options.who])
        )
        number = entry.sentences[0].number if entry else options.number
        super().__init__(data, initial=asdict(self.old) | {"number": number}, auto_id="rule-%s")
        fields: dict[str, Any] = self.fields
        for name, choices in (("who", options.who), ("then", options.then), ("fallback", options.fallbacks)):
            fields[name].choices = list(choices.items())
        fields["queue"].help_text = options.queue_help
        if not options.fallbacks:
            del self.fields["may_create"], self.fields["fallback"]

    def step(self, content: EvaluatedSpec) -> RuleEdits:
        given = self.cleaned_data
        # Spaces at the ends are a slip, unless they stood there already.
        name, queue = (
            given[each] if given[each] == self.initial[each] else given[each].strip() for each in ("name", "queue")
        )
        may_create, fallback = given.get("may_create", True), given.get("fallback", "")
        clauses = Clauses(RuleSubject(given["who"]), name, RuleAction(given["then"]), queue, may_create, fallback)
        position = self.entry.position if self.entry else None
        return require_editor(content.scheduler.editors.rules).put(content.tree, position, clauses, given["number"])


class RuleTextForm(RuleForm):
    text = ExactTextField(label="As written", max_length=MAX_VALUE_LENGTH)

    def __init__(self, data: Any, entry: RuleEntry | None) -> None:
        self.entry = entry
        text = entry.text if entry else ""
        super().__init__(data, initial={"text": text}, auto_id="rule-%s")
        self.fields["text"].widget = forms.Textarea(
            CODE_ATTRS | {"rows": min(20, text.count("\n") + 3), "autofocus": True}
        )

    def step(self, content: EvaluatedSpec) -> RuleEdits:
        position = self.entry.position if self.entry else None
        return require_editor(content.scheduler.editors.rules).put(content.tree, position, self.cleaned_data["text"])
