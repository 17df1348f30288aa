from typing import NamedTuple

from django.http import HttpRequest, HttpResponse

from queueconf.core.protocols.capabilities import AnswersWhatIf, require
from queueconf.core.protocols.tree import Queue, Tree
from queueconf.core.protocols.what_if import WhatIfResult
from queueconf.web.apps.clusters.access import role_needed_for
from queueconf.web.common.forms import render_form
from queueconf.web.common.locations import Location
from queueconf.web.common.refusals import refusal_on
from queueconf.web.pages.preview.what_if.forms import ApplyForm, QuestionForm
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.scope import Scope
from queueconf.web.pages.workbench.tiles import queue_tiles
from queueconf.web.pages.workbench.value_table import ValueTable, value_rows

MOST_LISTED = 200


class AffectedQueue(NamedTuple):
    queue: Queue
    is_new: bool


def what_if(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, role_needed_for(request))
    content = scope.content
    question = require(content.scheduler, AnswersWhatIf).what_if
    form = QuestionForm(request.GET, question.fields(content.tree))
    here = Location.from_request(request, *form.fields, "queue", "show", "open")
    rehearsal = None
    if form.is_valid():
        with refusal_on(form):
            rehearsal = question.try_out(content.spec, form.cleaned_data)
    making = ApplyForm(saving.data_posted_to(request, "make"), rehearsal)
    if request.method == "POST" and (saved := saving.submit(request, scope, "what-if", here, {"make": making})):
        return saved

    context = {
        "section": "what-if",
        "visit": scope,
        "scope": scope,
        "here": here,
        "question": question.question,
        "form": form,
        "making": making,
        "rehearsal": rehearsal,
        **(_answer(scope, here, rehearsal, content.tree) if rehearsal else {}),
    }
    return render_form(request, "preview/what_if/what_if.html", context)


def _answer(scope: Scope, here: Location, rehearsal: WhatIfResult, before: Tree) -> dict[str, object]:
    paths = (*rehearsal.created, *rehearsal.altered)
    found = filter(None, map(rehearsal.tree.find, paths[:MOST_LISTED]))
    touched = [AffectedQueue(each, each.path in rehearsal.created) for each in found]
    answer: dict[str, object] = {"touched": touched, "beyond": len(paths[MOST_LISTED:])}
    if queue := rehearsal.tree.find(here["queue"] or rehearsal.subject):
        rows = value_rows(scope, queue, before.find(queue.path), authored=False)
        answer |= {
            "queue": queue,
            "tiles": queue_tiles(scope, queue, "", None),
            "table": ValueTable(scope, here, rows, compared=False),
            "values_page": here,
            "read_only": True,
        }
    return answer
