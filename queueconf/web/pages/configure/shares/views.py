"""Serves the page that balances a parent's children, and the page that converts a subtree's capacities."""

from collections.abc import Sequence
from http import HTTPStatus

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from queueconf.core.edits import apply_edits
from queueconf.core.protocols.editors import require_editor
from queueconf.core.protocols.editors.shares import SharesEditor
from queueconf.core.protocols.tree import Queue, lineage
from queueconf.core.results.findings import Finding
from queueconf.core.results.verdicts import Verdict
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_count
from queueconf.evaluation.evaluated_spec import evaluate_spec
from queueconf.web.common.locations import Location, requested_page
from queueconf.web.common.refusals import Refused, refusal_as_message
from queueconf.web.pages.configure.shares.sheet import MAX_TEXT_LENGTH, SharesPreview, Sheet
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.problems import Problems
from queueconf.web.pages.workbench.scope import Scope

PER_PAGE = 50
MAX_ERRORS = 3
NARROW_FIELD_LENGTH = 10


def balance(request: HttpRequest, name: str, at: str) -> HttpResponse:
    """Every POST previews what is typed, and only the Save button stores it."""
    scope = Scope.for_form_page(request, name, at)
    asked = Location.from_request(request, "queue", "partition")
    if not (parent := _find_parent(scope, asked["queue"])):
        return redirect(scope.queues.with_query(queue=asked["queue"]))
    editor = require_editor(scope.scheduler.editors.shares)
    partitions = editor.partitions(parent)
    partition = asked["partition"] if asked["partition"] in partitions else ""
    here = Location(request.path, {"queue": parent.path, "partition": partition})
    sheet = Sheet.from_post(request.POST) if request.method == "POST" else Sheet()
    if sheet is None:
        messages.error(request, "The form was incomplete, so nothing was saved.")
        return redirect(str(here))
    # A link from a leaf opens the page that has it.
    asked_index = next((index for index, child in enumerate(parent.children) if child.path == asked["queue"]), 0)
    number = request.POST.get("turn") or request.POST.get("page") or request.GET.get("page")
    page = Paginator(parent.children, PER_PAGE).get_page(number or asked_index // PER_PAGE + 1)

    siblings, action = editor.siblings(parent, partition), request.POST.get("do", "")
    preview = SharesPreview(scope, parent, partition, sheet, siblings)
    refusal = preview.refusal
    try:
        if action == "save" and not refusal:
            draft_page = saving.save(scope, preview.edits).page("shares", **here.state)
            scope.notify(f"Saved {format_count(len(preview.edits), 'value')} in the draft, as one step.")
            return redirect(draft_page.with_query(page=str(page.number) if page.has_previous() else ""))
        if action in ("split", "scale") and not refusal:
            locked = {sibling.path for sibling in siblings if sheet.is_locked(sibling)}
            sheet.set_capacities(editor.fill(preview.new_parent, partition, locked, equally=action == "split"))
            preview = SharesPreview(scope, parent, partition, sheet, siblings)
    except (Refused, InputError) as error:
        refusal = str(error)

    rows, errors = [preview.row(child) for child in page], _errors_to_show(editor, parent, preview)
    is_typing = request.headers.get("HX-Trigger") == "shares-live"
    context = {
        "here": here,
        "parent": parent,
        "came_from": asked["queue"] or parent.path,
        "ancestors": lineage(parent)[:-1],
        "partitions": partitions,
        "parent_share": preview.new_parent.share(partition),
        "balance": editor.balance(preview.new_parent, partition),
        "siblings": siblings,
        "page": page,
        "rows": rows,
        "has_long_texts": any(len(cell.text) > NARROW_FIELD_LENGTH for row in rows for cell in row.cells),
        "sheet": sheet.to_hidden_field([row.sibling for row in rows if row.sibling]),
        "max_length": MAX_TEXT_LENGTH,
        "unsaved_count": len(preview.edits),
        "refusal": refusal,
        "errors": errors[:MAX_ERRORS],
        "more_errors": len(errors[MAX_ERRORS:]),
        "cannot_tell": Verdict.from_findings(errors).cannot_tell,
        # While the user types, htmx swaps in only the figures, so that the inputs keep their text and the focus.
        "swap_while_typing": "hx-swap-oob=true" if is_typing else "",
    }
    template = "configure/shares/balance.html#sheet" if is_typing else "configure/shares/balance.html"
    return scope.render(template, context, section="queues", status=None if refusal else HTTPStatus.OK)


def convert(request: HttpRequest, name: str, at: str) -> HttpResponse:
    """Previews the capacities below a queue in another style, such as weights. A POST saves them."""
    scope = Scope.for_form_page(request, name, at)
    asked = Location.from_request(request, "queue", "to", "tab")
    if not (top := _find_parent(scope, asked["queue"])):
        return redirect(scope.queues.with_query(queue=asked["queue"]))
    editor = require_editor(scope.scheduler.editors.shares)
    style = asked["to"] if asked["to"] in editor.styles else ""
    tab = asked["tab"] if asked["tab"] in ("drift", "new") else ""
    here = Location(request.path, {"queue": top.path, "to": style, "tab": tab})
    conversion = editor.convert(top, style) if style else None
    if request.method == "POST":
        with refusal_as_message(request):
            if not conversion or conversion.obstacles:
                raise Refused("This cannot be converted as it stands, so nothing was saved.")
            change = saving.save(scope, conversion.edits)
            count = format_count(len(conversion.rewrites), "value")
            scope.notify(f"Converted {count} to {editor.styles[style]} in the draft, as one step.")
            return redirect(change.page("queues").with_query(queue=top.path))
        return redirect(str(here))

    context = {
        "here": here,
        "parent": top,
        "came_from": asked["queue"] or top.path,
        "ancestors": lineage(top)[:-1],
        "styles": editor.styles,
        "style": editor.styles.get(style),
        "conversion": conversion,
    }
    if conversion and conversion.rewrites:
        converted = evaluate_spec(apply_edits(scope.content.spec, conversion.edits))
        drift = editor.side_effects(top, converted.tree.find(top.path) or top)
        running, refresh, new_problems = scope.base or scope.content, None, []
        # The warnings of a large tree take long, so they wait until they are asked for.
        if tab == "new" or converted.is_quick_to_refresh_from(running):
            refresh, known = converted.refresh_from(running), {old.subject_id for old in scope.problems.unwaived}
            new_problems = [new for new in Problems(converted, refresh).unwaived if new.subject_id not in known]
        tabs: dict[str, Sequence[object]] = {"": conversion.rewrites, "drift": drift, "new": new_problems}
        context |= {
            "verdict": converted.tree.verdict(),
            "refresh": refresh,
            "drift": drift,
            "new_problems": new_problems,
            "overridden_count": sum(1 for rewrite in conversion.rewrites if rewrite.slot.origin),
            "page": requested_page(request, tabs[tab], per_page=PER_PAGE),
        }
    return scope.render("configure/shares/convert.html", context, section="queues")


def _find_parent(scope: Scope, path: str) -> Queue | None:
    """Returns the queue at `path`, or its parent if it is a leaf. The path "" means the first root."""
    tree = scope.content.tree
    queue = tree.find(path) if path else next(iter(tree.roots), None)
    if queue and not (queue.children or queue.creates_queues):
        return queue.parent or queue
    return queue


def _errors_to_show(editor: SharesEditor, parent: Queue, preview: SharesPreview) -> list[Finding]:
    """Returns the preview's errors about capacities, without the sums that were wrong already under other parents."""
    changed = {edit.at.queue for edit in preview.edits}
    old_errors = editor.errors(parent, changed)
    elsewhere = {old.subject for old in old_errors if old.unbalanced is not None and old.queue != parent.path}
    return [error for error in editor.errors(preview.new_parent, changed) if error.subject not in elsewhere]
