from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from queueconf.core.protocols.tree import lineage
from queueconf.core.spec.model import Section
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.common.forms import render_form
from queueconf.web.common.locations import Location
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.chart import Chart
from queueconf.web.pages.workbench.outline import Outline, wants_only_outline
from queueconf.web.pages.workbench.scope import Scope
from queueconf.web.pages.workbench.template_tags import working_at
from queueconf.web.pages.workbench.tiles import problems_of, queue_tiles
from queueconf.web.pages.workbench.tree_forms import ADD_AT_TOP, available_actions, shape_form
from queueconf.web.pages.workbench.value_table import ValueTable, key_rows, value_rows


@require_safe
def cluster(request: HttpRequest, name: str) -> HttpResponse:
    return redirect("queues", name, working_at(ClusterVisit(request, name)))


def queues(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at)
    here = Location.from_request(request, "queue", "partition", "find", "show", "open")
    tree = scope.content.tree
    path = here["queue"] or next((root.path for root in tree.roots), "")
    # Keys can be authored under a path that is no queue, such as a wildcard or a queue that its parent does not list.
    queue = tree.find(path)
    if queue is None and (queue := tree.find(scope.moves.after(path))):
        # From an older link or another tab. A form that comes back is then about the queue that was meant.
        here.state["queue"] = path = queue.path
    if wants_only_outline(request) and request.method == "GET":
        outline = Outline(request, scope, here, tree, queue)
        return render(request, "workbench/outline.html#outline", {"scope": scope, "here": here, "outline": outline})

    before = scope.on_base(path) if queue else None
    values = list(value_rows(scope, queue, before, authored=not queue.dynamic)) if queue else []
    table = ValueTable(scope, here, [*values, *key_rows(scope, Section.QUEUE, path, values, here["open"])])
    forms = saving.table_forms(request, scope, here, table, path)
    if queue and queue.dynamic:
        forms.pop("key_form", None)
    do = request.GET.get("do", "")
    shaping = saving.data_posted_to(request, "shape")
    may_shape = shaping is not None or (scope.can_edit and (do == ADD_AT_TOP or (queue and not queue.dynamic)))
    if may_shape and (form := shape_form(do, shaping, path, scope.content)) and (form.title or form.is_bound):
        forms["shape_form"] = form
    if request.method == "POST" and (saved := saving.submit(request, scope, "queues", here, forms)):
        return saved

    outline = Outline(request, scope, here, tree, queue)
    context = {
        "section": "queues",
        "visit": scope,
        "scope": scope,
        "here": here,
        "values_page": Location(here.path, here.without("show", "find")),
        "outline": outline,
        "chart": Chart(tree, queue, outline.partition, here) if tree.partitions else None,
        "actions": available_actions(scope.content, path) if scope.can_edit else (),
        "path": path,
        "queue": queue,
        "do": do,
        "former_path": former if (former := scope.moves.before(path)) != path else "",
        "queue_presets": scope.content.spec.presets_of(path),
        "ancestors": lineage(queue)[:-1],
        "tiles": queue_tiles(scope, queue, outline.partition, before) if queue else (),
        "queue_problems": problems_of(scope, path),
        "table": table,
        **forms,
    }
    return render_form(request, "workbench/queues.html", context)
