"""The page that shows a parent's children together. Only Save stores anything."""

from http import HTTPStatus

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from queueconf.core.protocols.editors import require_editor
from queueconf.core.protocols.tree import Queue, lineage
from queueconf.core.results.verdicts import Verdict
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_count
from queueconf.web.apps.clusters.access import role_needed_for
from queueconf.web.common.locations import Location
from queueconf.web.common.refusals import Refused
from queueconf.web.pages.configure.shares.preview import SharesPreview
from queueconf.web.pages.configure.shares.sheet import LONGEST_TEXT, Sheet
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.scope import Scope

PER_PAGE = 50
MOST_ERRORS = 3
FITS_A_NARROW_FIELD = 10


def find_parent(scope: Scope, path: str) -> Queue | None:
    """A leaf leads to its parent, and no path to the root."""
    tree = scope.content.tree
    queue = tree.find(path) if path else next(iter(tree.roots), None)
    return queue and (queue if queue.children or queue.creates_queues else queue.parent or queue)


def shares(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, role_needed_for(request))
    asked = Location.from_request(request, "queue", "partition")
    if not (parent := find_parent(scope, asked["queue"])):
        return redirect(scope.queues.with_query(queue=asked["queue"]))
    editor = require_editor(scope.content.scheduler.editors.shares)
    partitions = editor.partitions(parent)
    partition = asked["partition"] if asked["partition"] in partitions else ""
    here = Location(request.path, {"queue": parent.path, "partition": partition})
    if not (sheet := Sheet.read(request.POST) if request.method == "POST" else Sheet()):
        messages.error(request, "The form was incomplete, so nothing was saved.")
        return redirect(str(here))

    children = parent.children
    pages = Paginator(children, PER_PAGE)
    # A link from a leaf opens the page that has it.
    own_page = next((index for index, each in enumerate(children) if each.path == asked["queue"]), 0) // PER_PAGE + 1
    page = pages.get_page(request.POST.get("turn") or request.POST.get("page") or request.GET.get("page") or own_page)
    siblings, action = editor.siblings(parent, partition), request.POST.get("do", "")
    preview = SharesPreview(scope, parent, partition, sheet, siblings)
    refusal = preview.refusal
    try:
        if action == "save" and not refusal:
            change = saving.save(scope, preview.edits, seen=request.POST.get("seen", ""))
            messages.success(request, f"Saved {format_count(len(preview.edits), 'value')} in the draft, as one step.")
            draft = change.page("shares", **here.state)
            return redirect(draft.with_query(page=str(page.number) * page.has_previous()))
        if action in ("split", "scale") and not refusal:
            locked = {each.path for each in siblings if sheet.is_locked(each)}
            sheet.fill(editor.fill(preview.after, partition, locked, equally=action == "split"))
            preview = SharesPreview(scope, parent, partition, sheet, siblings)
    except (Refused, InputError) as error:
        refusal = str(error)

    rows = preview.rows(list(page))
    changed = {each.at.queue for each in preview.edits}
    # Another parent's sum that was wrong before is not this sheet's to mend.
    elsewhere = {
        x.subject for x in editor.errors(parent, changed) if x.unbalanced is not None and x.queue != parent.path
    }
    errors = [each for each in editor.errors(preview.after, changed) if each.subject not in elsewhere]
    is_live = request.headers.get("HX-Trigger") == "shares-live"
    context = {
        "section": "queues",
        "visit": scope,
        "scope": scope,
        "here": here,
        "parent": parent,
        "came_from": asked["queue"] or parent.path,
        "ancestors": lineage(parent)[:-1],
        "partitions": partitions,
        "has": preview.after.share(partition),
        "size_assumed": scope.content.size_assumed,
        "balance": editor.balance(preview.after, partition),
        "siblings": siblings,
        "page": page,
        "rows": rows,
        "has_long_texts": any(len(cell.text) > FITS_A_NARROW_FIELD for row in rows for cell in row.cells),
        "sheet": sheet.to_show([row.sibling for row in rows if row.sibling]),
        "longest": LONGEST_TEXT,
        "edits": preview.edits,
        "refusal": refusal,
        "errors": errors[:MOST_ERRORS],
        "cannot_tell": Verdict.from_findings(errors).cannot_tell,
        "more_errors": len(errors[MOST_ERRORS:]),
        "live": is_live,
    }
    status = HTTPStatus.UNPROCESSABLE_ENTITY if refusal else HTTPStatus.OK
    return render(request, "configure/shares/siblings.html" + "#sheet" * is_live, context, status=status)
