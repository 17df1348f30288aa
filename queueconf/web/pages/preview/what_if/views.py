from typing import NamedTuple

from django.http import HttpRequest, HttpResponse

from queueconf.core.protocols.capabilities import Rehearses, require
from queueconf.core.protocols.scheduler import Queue, Tree
from queueconf.core.protocols.what_if import Rehearsal
from queueconf.web.apps.clusters.access import needed_for
from queueconf.web.common.addresses import Location
from queueconf.web.common.forms import render_form
from queueconf.web.common.refusals import refusal_on
from queueconf.web.pages.preview.what_if.forms import MakeItSoForm, QuestionForm
from queueconf.web.pages.workbench import editing
from queueconf.web.pages.workbench.panel import tiles
from queueconf.web.pages.workbench.scope import Scope
from queueconf.web.pages.workbench.table import Table, value_rows

MOST_LISTED = 200


class Touched(NamedTuple):
    queue: Queue
    is_new: bool


def what_if(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, needed_for(request))
    content = scope.content
    question = require(content.scheduler, Rehearses).what_if
    form = QuestionForm(request.GET, question.fields(content.tree))
    here = Location.of(request, *form.fields, "queue", "show", "open")
    rehearsal = None
    if form.is_valid():
        with refusal_on(form):
            rehearsal = question.rehearse(content.spec, form.cleaned_data)
    making = MakeItSoForm(editing.posted_to(request, "make"), rehearsal)
    if request.method == "POST" and (saved := editing.submit(request, scope, "what-if", here, {"make": making})):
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


def _answer(scope: Scope, here: Location, rehearsal: Rehearsal, before: Tree) -> dict[str, object]:
    paths = (*rehearsal.created, *rehearsal.altered)
    found = filter(None, map(rehearsal.tree.find, paths[:MOST_LISTED]))
    touched = [Touched(each, each.path in rehearsal.created) for each in found]
    answer: dict[str, object] = {"touched": touched, "beyond": len(paths[MOST_LISTED:])}
    if queue := rehearsal.tree.find(here["queue"] or rehearsal.subject):
        rows = value_rows(scope, queue, before.find(queue.path), authored=False)
        answer |= {
            "queue": queue,
            "tiles": tiles(scope, queue, "", None),
            "table": Table(scope, here, rows, compared=False),
            "values_page": here,
            "read_only": True,
        }
    return answer
