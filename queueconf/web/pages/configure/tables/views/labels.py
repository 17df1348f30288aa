"""Serves the matrix of queues and node labels, which allows and withdraws a queue's access to a label."""

from typing import NamedTuple

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from queueconf.core.protocols.editors import require_editor
from queueconf.core.protocols.editors.labels import LabelAccess, LabelsEditor
from queueconf.core.protocols.tree import Queue, Share
from queueconf.web.common.locations import Location
from queueconf.web.common.refusals import Refused, refusal_as_message
from queueconf.web.pages.configure.tables.queue_filter import FILTER_PARAMETERS, QueueFilter
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.confirmations import ask_before_removing_expressions
from queueconf.web.pages.workbench.scope import Scope

MAX_ROWS = 100
CELLS_PER_PAGE = 500


class LabelCell(NamedTuple):
    """One queue's access to one label, and its share of that partition. The label "" is the default partition."""

    label: str
    access: LabelAccess
    share: Share
    # On the draft's base. They repeat the two above where there is no base, or the queue is new.
    old_access: LabelAccess
    old_share: Share
    # Where the share is edited.
    share_url: str

    @property
    def changed(self) -> bool:
        old, new = self.old_access, self.access
        return (old.allowed, old.is_default, self.old_share) != (new.allowed, new.is_default, self.share)


def labels(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope.for_form_page(request, name, at)
    here = Location.from_request(request, *FILTER_PARAMETERS, "show", "page")
    tree, editor = scope.content.tree, require_editor(scope.scheduler.editors.labels)
    if request.method == "POST":
        with refusal_as_message(request):
            return redirect(_save_access(scope, editor, here))
    context: dict[str, object] = {"here": here}
    if names := editor.labels(tree):
        queue_filter = QueueFilter(tree, here)
        queues = queue_filter.queues
        if here["show"] == "wrong":
            queues = [queue for queue in queues if any(editor.access(queue, label).fault for label in names)]
        page = Paginator(queues, min(MAX_ROWS, CELLS_PER_PAGE // len(names) + 1)).get_page(here["page"])
        context |= {
            "queue_filter": queue_filter,
            "page": page,
            "totals": [(label, tree.partitions.get(label)) for label in ("", *names)],
            "rows": [(queue, [_cell(scope, editor, queue, label) for label in ("", *names)]) for queue in page],
        }
    return scope.render("configure/tables/labels.html", context, section="table")


def _cell(scope: Scope, editor: LabelsEditor, queue: Queue, label: str) -> LabelCell:
    access, old = editor.access(queue, label), scope.queue_on_base(queue.path) or queue
    if queue.parent and queue.dynamic:
        url = scope.queues.with_query(queue=queue.path, partition=label, open=access.capacity_name)
    else:
        url = scope.page("shares").with_query(queue=(queue.parent or queue).path, partition=label)
    return LabelCell(label, access, queue.share(label), editor.access(old, label), old.share(label), url)


def _save_access(scope: Scope, editor: LabelsEditor, here: Location) -> str:
    """Returns the URL of the same page of the draft."""
    allowed = "allow" in scope.request.POST
    # The button's value is "LABEL,PATH". A label holds no comma, since queues list their labels with commas.
    label, _, path = scope.request.POST.get("allow" if allowed else "withdraw", "").partition(",")
    if not (queue := scope.content.tree.find(path)):
        raise Refused("That queue is no longer there, so nothing was saved.")
    switch = editor.switch(queue, label, allowed=allowed)
    ask_before_removing_expressions(scope.content, switch.edits)
    change = saving.save(scope, switch.edits)
    summary = f"{path} may {'now' if allowed else 'no longer'} use {label}."
    warnings = saving.override_warnings(scope.content, switch.edits)
    scope.notify(" ".join([summary, *switch.notes, *warnings]))
    return str(change.page("labels", **here.state))
