"""The page that previews a subtree in another style of capacity, and applies it."""

from collections.abc import Sequence

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from queueconf.core.edits import apply_edits
from queueconf.core.protocols.editors import require_editor
from queueconf.core.protocols.tree import lineage
from queueconf.core.text.words import format_count
from queueconf.evaluation.evaluated_spec import evaluate_spec
from queueconf.web.apps.clusters.access import role_needed_for
from queueconf.web.common.locations import Location
from queueconf.web.common.refusals import Refused, refusal_as_message
from queueconf.web.pages.configure.shares.balance_page import PER_PAGE, find_parent
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.problems import Problems
from queueconf.web.pages.workbench.scope import Scope


def convert(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, role_needed_for(request))
    asked, now = Location.from_request(request, "queue", "to", "tab"), scope.content
    if not (top := find_parent(scope, asked["queue"])):
        return redirect(scope.queues.with_query(queue=asked["queue"]))
    editor = require_editor(now.scheduler.editors.shares)
    style = asked["to"] if asked["to"] in editor.styles else ""
    tab = asked["tab"] if asked["tab"] in ("drift", "new") else ""
    here = Location(request.path, {"queue": top.path, "to": style, "tab": tab})
    conversion = editor.convert(top, style) if style else None

    if request.method == "POST":
        with refusal_as_message(request):
            if not conversion or conversion.obstacles:
                raise Refused("This cannot be converted as it stands, so nothing was saved.")
            change = saving.save(scope, conversion.edits, seen=request.POST.get("seen", ""))
            count = format_count(len(conversion.rewrites), "value")
            messages.success(request, f"Converted {count} to {editor.styles[style]} in the draft, as one step.")
            return redirect(change.page("queues").with_query(queue=top.path))
        return redirect(str(here))

    context = {
        "section": "queues",
        "visit": scope,
        "scope": scope,
        "here": here,
        "parent": top,
        "came_from": asked["queue"] or top.path,
        "ancestors": lineage(top)[:-1],
        "styles": editor.styles,
        "style": editor.styles.get(style),
        "conversion": conversion,
    }
    if conversion and conversion.rewrites:
        then = evaluate_spec(apply_edits(now.spec, conversion.edits))
        drift = editor.drift(top, then.tree.find(top.path) or top)
        running, refresh, appearing = scope.base or now, None, []
        # The warnings of a large tree take long, so they wait until they are asked for.
        if tab == "new" or then.is_quick_to_refresh_from(running):
            refresh, known = then.refresh_from(running), {each.subject for each in scope.problems.unwaived}
            appearing = [each for each in Problems(then, refresh).unwaived if each.subject not in known]
        tabs: dict[str, Sequence[object]] = {"": conversion.rewrites, "drift": drift, "new": appearing}
        context |= {
            "verdict": then.tree.verdict(),
            "refresh": refresh,
            "drift": drift,
            "appearing": appearing,
            "replaced": sum(bool(each.slot.origin) for each in conversion.rewrites),
            "size_assumed": now.size_assumed,
            "page": Paginator(tabs[tab], PER_PAGE).get_page(request.GET.get("page")),
        }
    return render(request, "configure/shares/convert.html", context)
