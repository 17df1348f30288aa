from dataclasses import dataclass

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from queueconf.core.protocols.editors import require_editor
from queueconf.core.protocols.editors.labels import LabelAccess
from queueconf.core.protocols.tree import Queue, Share
from queueconf.web.apps.clusters.access import role_needed_for
from queueconf.web.common.forms import render_form
from queueconf.web.common.locations import Location
from queueconf.web.common.refusals import Refused, refusal_as_message
from queueconf.web.pages.configure.tables.queue_filter import FILTER_PARAMETERS, QueueFilter
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.confirmations import ask_before_removing_expressions
from queueconf.web.pages.workbench.scope import Scope

MOST_ROWS = 100
CELLS_PER_PAGE = 500


@dataclass(frozen=True)
class LabelCell:
    label: str
    access: LabelAccess
    share: Share
    # On the draft's base, or else the same again.
    access_before: LabelAccess
    share_before: Share

    @property
    def changed(self) -> bool:
        then, now = self.access_before, self.access
        return (then.allowed, then.is_default, self.share_before) != (now.allowed, now.is_default, self.share)


def labels(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, role_needed_for(request))
    here = Location.from_request(request, *FILTER_PARAMETERS, "show", "page")
    if request.method == "POST":
        with refusal_as_message(request):
            return redirect(_save_access(request, scope, here))

    tree, editor = scope.content.tree, require_editor(scope.content.scheduler.editors.labels)
    names = editor.labels(tree)
    context: dict[str, object] = {"section": "table", "visit": scope, "scope": scope, "here": here}
    if names:
        choice = QueueFilter(tree, here)
        queues = choice.queues
        if here["show"] == "wrong":
            queues = [queue for queue in queues if any(editor.access(queue, label).fault for label in names)]
        page = Paginator(queues, min(MOST_ROWS, CELLS_PER_PAGE // len(names) + 1)).get_page(here["page"])
        context |= {
            "choice": choice,
            "page": page,
            "totals": [(label, tree.partitions.get(label)) for label in ("", *names)],
            "assumed": scope.content.size_assumed,
            "rows": [(queue, [_label_cell(scope, queue, label) for label in ("", *names)]) for queue in page],
        }
    return render_form(request, "configure/tables/labels.html", context)


def _label_cell(scope: Scope, queue: Queue, label: str) -> LabelCell:
    editor, before = require_editor(scope.content.scheduler.editors.labels), scope.on_base(queue.path) or queue
    return LabelCell(
        label, editor.access(queue, label), queue.share(label), editor.access(before, label), before.share(label)
    )


def _save_access(request: HttpRequest, scope: Scope, here: Location) -> str:
    allowed = "allow" in request.POST
    # A label holds no comma, since queues list their labels with commas.
    label, _, path = request.POST.get("allow" if allowed else "withdraw", "").partition(",")
    if not (queue := scope.content.tree.find(path)):
        raise Refused("That queue is no longer there, so nothing was saved.")
    switch = require_editor(scope.content.scheduler.editors.labels).switch(queue, label, allowed=allowed)
    ask_before_removing_expressions(scope.content, switch.edits)
    change = saving.save(scope, switch.edits, seen=request.POST.get("seen", ""))
    deed = f"{path} may {'now' if allowed else 'no longer'} use {label}."
    messages.success(request, " ".join([deed, *switch.notes, *saving.override_warnings(scope.content, switch.edits)]))
    return str(change.page("labels", **here.state))
