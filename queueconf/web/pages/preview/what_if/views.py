"""Serves the what-if page: it tries the user's answers out, and can save the edits that they amount to."""

from collections.abc import Mapping, Sequence

from django import forms
from django.http import HttpRequest, HttpResponse

from queueconf.core.edits import Edit
from queueconf.core.edits.phrases import describe_step
from queueconf.core.protocols.capabilities import AnswersWhatIf, require
from queueconf.core.protocols.tree import Field
from queueconf.core.protocols.what_if import WhatIfResult
from queueconf.core.text.inputs import InputError
from queueconf.web.common.forms import code_input
from queueconf.web.common.locations import Location
from queueconf.web.common.refusals import refusal_on
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.forms import EditForm
from queueconf.web.pages.workbench.scope import Scope
from queueconf.web.pages.workbench.value_table import ValueTable, queue_tiles, value_rows

MAX_SUGGESTIONS = 1000
MAX_LISTED_QUEUES = 200


class QuestionForm(forms.Form):
    """Has the fields that the scheduler asks for. None is required here, since the scheduler says what it lacks."""

    def __init__(self, query: Mapping[str, str], fields: Sequence[Field]) -> None:
        super().__init__(query if any(field.name in query for field in fields) else None)
        self.suggestions = {f"{field.name}-choices": field.choices[:MAX_SUGGESTIONS] for field in fields}
        for field in fields:
            widget = code_input(list=f"{field.name}-choices", placeholder=field.hint)
            self.fields[field.name] = forms.CharField(
                required=False, max_length=1000, help_text=field.help, widget=widget
            )


class ApplyForm(EditForm):
    """Saves the edits of the result on screen."""

    prefix = "make"

    def __init__(self, scope: Scope, result: WhatIfResult | None) -> None:
        super().__init__(scope)
        self._edits = list(result.edits) if result else []

    def edits(self) -> list[Edit]:
        if not self._edits:
            raise InputError("There is nothing left to change for that, so nothing was saved.")
        return self._edits

    def after_save(self, draft: Scope) -> str:
        assert draft.change
        draft.notify(f"Done in the draft: {describe_step(self._edits)}.")
        return draft.change.get_absolute_url()


def what_if(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope.for_form_page(request, name, at)
    simulator = require(scope.scheduler, AnswersWhatIf).what_if
    form = QuestionForm(request.GET, simulator.fields(scope.content.tree))
    here = Location.from_request(request, *form.fields, "queue", "show", "open")
    result = None
    if form.is_valid():
        with refusal_on(form):
            result = simulator.try_out(scope.content.spec, form.cleaned_data)
    apply_form = ApplyForm(scope, result)
    if saved := saving.submit(scope, "what-if", here, [apply_form]):
        return saved
    context = {"here": here, "question": simulator.question, "form": form, "apply_form": apply_form, "result": result}
    if result:
        context |= _result_context(scope, here, result)
    return scope.render("preview/what_if/what_if.html", context, section="what-if")


def _result_context(scope: Scope, here: Location, result: WhatIfResult) -> dict[str, object]:
    """Lists the queues that would appear or change, and gives the values of the one that the URL names."""
    paths = (*result.created, *result.altered)
    context: dict[str, object] = {
        "affected_paths": [queue.path for queue in map(result.tree.find, paths[:MAX_LISTED_QUEUES]) if queue],
        "more_affected": len(paths[MAX_LISTED_QUEUES:]),
    }
    if queue := result.tree.find(here["queue"] or result.subject):
        rows = value_rows(scope, queue, scope.content.tree.find(queue.path), in_spec=False)
        table = ValueTable(scope, here, rows, compared=False)
        context |= {"queue": queue, "tiles": queue_tiles(scope, queue, ""), "table": table}
    return context
