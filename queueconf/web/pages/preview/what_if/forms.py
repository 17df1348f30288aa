from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest

from queueconf.core.edits import Edit
from queueconf.core.edits.phrases import describe_step
from queueconf.core.protocols.tree import Field
from queueconf.core.protocols.what_if import WhatIfResult
from queueconf.core.text.inputs import InputError
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.forms import code_input
from queueconf.web.pages.workbench.forms import EditForm
from queueconf.web.pages.workbench.scope import Scope

MOST_SUGGESTED = 1000


class QuestionForm(forms.Form):
    """The scheduler says which of the answers it needs."""

    def __init__(self, query: Mapping[str, str], asked: Sequence[Field]) -> None:
        super().__init__(query if any(each.name in query for each in asked) else None)
        self.suggestions = {f"{each.name}-choices": each.choices[:MOST_SUGGESTED] for each in asked}
        for each in asked:
            widget = code_input(list=f"{each.name}-choices", placeholder=each.hint)
            self.fields[each.name] = forms.CharField(
                required=False, max_length=1000, help_text=each.help, widget=widget
            )


class ApplyForm(EditForm):
    def __init__(self, data: Any, rehearsal: WhatIfResult | None) -> None:
        super().__init__(data)
        self._edits = list(rehearsal.edits) if rehearsal else []

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        if not self._edits:
            raise InputError("There is nothing left to change for that, so nothing was saved.")
        return self._edits

    def done(self, request: HttpRequest, draft: Scope) -> str:
        assert draft.change
        messages.success(request, f"Done in the draft: {describe_step(self._edits)}.")
        return draft.change.get_absolute_url()
