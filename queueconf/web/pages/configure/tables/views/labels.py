from dataclasses import dataclass

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from queueconf.core.protocols.editors import offered
from queueconf.core.protocols.editors.labels import Access
from queueconf.core.protocols.scheduler import Queue, Share
from queueconf.web.apps.clusters.access import needed_for
from queueconf.web.common.addresses import Location
from queueconf.web.common.forms import render_form
from queueconf.web.common.refusals import Refused, refusal_as_message
from queueconf.web.pages.configure.tables.choosing import FILTERS, Choice
from queueconf.web.pages.workbench import editing
from queueconf.web.pages.workbench.replacing import ask_before_removing_expressions
from queueconf.web.pages.workbench.scope import Scope

MOST_ROWS = 100
CELLS_PER_PAGE = 500


@dataclass(frozen=True)
class Crossing:
    label: str
    access: Access
    share: Share
    # On the draft's base, or else the same again.
    access_before: Access
    share_before: Share

    @property
    def changed(self) -> bool:
        then, now = self.access_before, self.access
        return (then.allowed, then.is_default, self.share_before) != (now.allowed, now.is_default, self.share)


def labels(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, needed_for(request))
    here = Location.of(request, *FILTERS, "show", "page")
    if request.method == "POST":
        with refusal_as_message(request):
            return redirect(_switch(request, scope, here))

    tree, editor = scope.content.tree, offered(scope.content.scheduler.editors.labels)
    names = editor.labels(tree)
    context: dict[str, object] = {"section": "table", "visit": scope, "scope": scope, "here": here}
    if names:
        choice = Choice(tree, here)
        queues = choice.queues
        if here["show"] == "wrong":
            queues = [queue for queue in queues if any(editor.access(queue, label).fault for label in names)]
        page = Paginator(queues, min(MOST_ROWS, CELLS_PER_PAGE // len(names) + 1)).get_page(here["page"])
        context |= {
            "choice": choice,
            "page": page,
            "totals": [(label, tree.partitions.get(label)) for label in ("", *names)],
            "assumed": scope.content.size_assumed,
            "rows": [(queue, [_crossing(scope, queue, label) for label in ("", *names)]) for queue in page],
        }
    return render_form(request, "configure/tables/labels.html", context)


def _crossing(scope: Scope, queue: Queue, label: str) -> Crossing:
    editor, before = offered(scope.content.scheduler.editors.labels), scope.on_base(queue.path) or queue
    return Crossing(
        label, editor.access(queue, label), queue.share(label), editor.access(before, label), before.share(label)
    )


def _switch(request: HttpRequest, scope: Scope, here: Location) -> str:
    allowed = "allow" in request.POST
    # A label holds no comma, since queues list their labels with commas.
    label, _, path = request.POST.get("allow" if allowed else "withdraw", "").partition(",")
    if not (queue := scope.content.tree.find(path)):
        raise Refused("That queue is no longer there, so nothing was saved.")
    switch = offered(scope.content.scheduler.editors.labels).switch(queue, label, allowed=allowed)
    ask_before_removing_expressions(scope.content, switch.edits)
    change = editing.save(scope, switch.edits, seen=request.POST.get("seen", ""))
    deed = f"{path} may {'now' if allowed else 'no longer'} use {label}."
    messages.success(request, " ".join([deed, *switch.notes, *editing.displaced(scope.content, switch.edits)]))
    return str(change.page("labels", **here.state))
