"""The two ways to edit one rule."""

from dataclasses import asdict
from typing import Any

from django import forms

from queueconf.core.protocols.editors import offered
from queueconf.core.protocols.editors.rules import Clauses, Entry, Offer, Step, Then, Who
from queueconf.core.text.inputs import LONGEST_VALUE
from queueconf.evaluation.content import Content
from queueconf.web.common.forms import CODE, ExactTextField

LONGEST_NAME = 2000


class RuleForm(forms.Form):
    """Without an entry, it adds one."""

    entry: Entry | None

    def step(self, content: Content) -> Step:
        raise NotImplementedError


class ClausesForm(RuleForm):
    who = forms.ChoiceField(label="Whose jobs", widget=forms.Select({"autofocus": True}))
    name = ExactTextField(label="Name", required=False, max_length=LONGEST_NAME, widget=forms.TextInput(CODE))
    then = forms.ChoiceField(label="What happens")
    queue = ExactTextField(
        label="Queue", required=False, max_length=LONGEST_NAME, widget=forms.TextInput(CODE | {"list": "rule-queues"})
    )
    may_create = forms.BooleanField(label="Create the queue if needed", required=False)
    fallback = forms.ChoiceField(label="If the queue cannot be used", required=False)
    number = forms.IntegerField(label="Rule number", required=False, min_value=1)

    def __init__(self, data: Any, offer: Offer, entry: Entry | None) -> None:
        self.entry = entry
        self.old = entry.clauses if entry and entry.clauses else Clauses(who=list(offer.who)[Who.USER in offer.who])
        number = entry.sentences[0].number if entry else offer.number
        super().__init__(data, initial=asdict(self.old) | {"number": number}, auto_id="rule-%s")
        fields: dict[str, Any] = self.fields
        for name, choices in (("who", offer.who), ("then", offer.then), ("fallback", offer.fallbacks)):
            fields[name].choices = list(choices.items())
        fields["queue"].help_text = offer.queue_help
        if not offer.fallbacks:
            del self.fields["may_create"], self.fields["fallback"]

    def step(self, content: Content) -> Step:
        given = self.cleaned_data
        # Spaces at the ends are a slip, unless they stood there already.
        name, queue = (
            given[each] if given[each] == self.initial[each] else given[each].strip() for each in ("name", "queue")
        )
        may_create, fallback = given.get("may_create", True), given.get("fallback", "")
        clauses = Clauses(Who(given["who"]), name, Then(given["then"]), queue, may_create, fallback)
        position = self.entry.position if self.entry else None
        return offered(content.scheduler.editors.rules).put(content.tree, position, clauses, given["number"])


class TextForm(RuleForm):
    text = ExactTextField(label="As written", max_length=LONGEST_VALUE)

    def __init__(self, data: Any, entry: Entry | None) -> None:
        self.entry = entry
        text = entry.text if entry else ""
        super().__init__(data, initial={"text": text}, auto_id="rule-%s")
        self.fields["text"].widget = forms.Textarea(CODE | {"rows": min(20, text.count("\n") + 3), "autofocus": True})

    def step(self, content: Content) -> Step:
        position = self.entry.position if self.entry else None
        return offered(content.scheduler.editors.rules).put(content.tree, position, self.cleaned_data["text"])
