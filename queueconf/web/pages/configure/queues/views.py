"""Serves the Queues page, which is where a cluster opens."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from queueconf.core.protocols.tree import lineage
from queueconf.core.spec.model import Section
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.common.locations import Location
from queueconf.web.pages.configure.queues.forms import available_actions, tree_form_for
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.chart import Chart
from queueconf.web.pages.workbench.forms import value_table_forms
from queueconf.web.pages.workbench.outline import Outline, wants_only_outline
from queueconf.web.pages.workbench.scope import Scope
from queueconf.web.pages.workbench.template_tags import working_at
from queueconf.web.pages.workbench.value_table import ValueTable, key_rows, queue_tiles, value_rows


@require_safe
def cluster_home(request: HttpRequest, name: str) -> HttpResponse:
    return redirect("queues", name, working_at(ClusterVisit(request, name)))


def queues(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at)
    here = Location.from_request(request, "queue", "partition", "find", "show", "open")
    tree = scope.content.tree
    path = here["queue"] or next((root.path for root in tree.roots), "")
    # Keys can be written under a path that is no queue, such as a wildcard or a queue that its parent does not list.
    queue = tree.find(path)
    if queue is None and (queue := tree.find(scope.moves.after(path))):
        # An older link or another tab has the path from before a move. A posted form is then about the moved queue.
        here.state["queue"] = path = queue.path
    if wants_only_outline(request) and request.method == "GET":
        outline = Outline(scope, here, tree, queue)
        return scope.render("workbench/outline.html#outline", {"here": here, "outline": outline})

    before = scope.queue_on_base(path) if queue else None
    values = value_rows(scope, queue, before, in_spec=not queue.dynamic) if queue else []
    table = ValueTable(scope, here, [*values, *key_rows(scope, Section.QUEUE, path, values, here["open"])])
    forms = value_table_forms(scope, here, table, path)
    if queue and queue.dynamic:
        forms.pop("key_form", None)
    action = request.GET.get("do", "")
    if form := tree_form_for(scope, action, path):
        forms["tree_form"] = form
    if saved := saving.submit(scope, "queues", here, forms.values()):
        return saved

    outline, problems, old_path = Outline(scope, here, tree, queue), scope.problems_if_quick, scope.moves.before(path)
    context = {
        "here": here,
        "values_page": Location(here.path, here.without("show", "find")),
        "outline": outline,
        "chart": Chart(tree, queue, outline.partition, here) if tree.partitions else None,
        "actions": available_actions(scope.content, path) if scope.can_edit else (),
        "action": action,
        "path": path,
        "old_path": "" if old_path == path else old_path,
        "queue": queue,
        "is_bare_root": queue and not queue.parent and not queue.children,
        "ancestors": lineage(queue)[:-1],
        "queue_presets": scope.content.spec.presets_of(path),
        "queue_problems": problems.of_queue(path) if problems else [],
        "tiles": queue_tiles(scope, queue, outline.partition, before) if queue else (),
        "table": table,
        **forms,
    }
    return scope.render("configure/queues/queues.html", context, section="queues")
