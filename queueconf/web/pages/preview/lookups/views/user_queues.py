from collections.abc import Callable
from typing import NamedTuple

from django.core.paginator import Paginator
from django.http import HttpRequest

from queueconf.core.protocols.lookups import MOST_TRIED, AccessStatus, QueueAccess, UserAccess
from queueconf.core.spec.events import Submission
from queueconf.evaluation.cache import Cache
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.locations import Location
from queueconf.web.common.refusals import refusal_on
from queueconf.web.pages.preview.lookups.forms import UserForm
from queueconf.web.pages.preview.lookups.pages import Context, lookup_page
from queueconf.web.pages.preview.simulator.groups import with_groups
from queueconf.web.pages.workbench.scope import Scope

PER_PAGE = 50
GAINED, LOST, IN_DOUBT = "gained", "lost", "may be lost"


class AccessRow(NamedTuple):
    door: QueueAccess
    change: str = ""
    # The draft no longer has it, and the door is the base's.
    is_gone: bool = False


FILTERS: dict[str, tuple[str, Callable[[AccessRow], bool]]] = {
    "": ("Admitted", lambda row: row.door.status is not AccessStatus.DENIED or bool(row.change)),
    "usable": ("May submit", lambda row: row.door.is_usable and not row.is_gone),
    "blocked": (
        "Something in the way",
        lambda row: row.door.status in (AccessStatus.BLOCKED, AccessStatus.NEVER_STARTS),
    ),
    "unsure": ("Cannot tell", lambda row: row.door.status is AccessStatus.UNSURE),
    "denied": ("Not admitted", lambda row: row.door.status is AccessStatus.DENIED),
    "changed": ("Gained or lost", lambda row: bool(row.change)),
}

# Paging and filtering would otherwise try every queue again.
_access_cache: Cache[UserAccess] = Cache(capacity=40_000, weigh=lambda access: max(500, len(access.queue_accesses)))


@lookup_page("preview/lookups/user_queues.html")
def user_queues(request: HttpRequest, scope: Scope) -> Context:
    form = UserForm(request.GET if "user" in request.GET else None, initial={"groups": request.GET.get("groups")})
    here = Location.from_request(request, "user", "groups", "show", "find")
    context: Context = {"form": form, "here": here}
    if form.is_valid():
        with refusal_on(form):
            job = with_groups(request, scope.cluster, form.submission())
            context |= _answer(scope, here, job, request.GET.get("page"))
    return context


def _answer(scope: Scope, here: Location, job: Submission, number: str | None) -> Context:
    base = scope.runnable_base
    search, shown = here["find"].strip().lower(), here["show"] if here["show"] in FILTERS else ""
    access, before = _access(scope.content, job, search), _access(base, job, search) if base else None
    rows = _compare_with_base(scope, access, before) if before else [AccessRow(door) for door in access.queue_accesses]
    found = [row for row in rows if search in row.door.path.lower()]
    counts = {name: sum(map(keeps, found)) for name, (_, keeps) in FILTERS.items()}
    page = Paginator([row for row in found if FILTERS[shown][1](row)], PER_PAGE).get_page(number)
    return {
        "job": job,
        "access": access,
        "before": before,
        "lands_differently": before
        and access.default_outcome.result.differs_from(before.default_outcome.result, scope.moves),
        "filters": [
            {"name": name, "label": label, "count": counts[name], "on": name == shown}
            for name, (label, _) in FILTERS.items()
            if counts[name] or name in ("", "usable", shown) or (before and name == "changed")
        ],
        "untried": sum(row.door.status is AccessStatus.UNTRIED for row in found),
        "most_tried": MOST_TRIED,
        "page": page,
        "rows": [(row, *_links(scope, row)) for row in page],
    }


def _access(content: EvaluatedSpec, job: Submission, search: str) -> UserAccess:
    prefer = search if content.size > MOST_TRIED else ""
    return _access_cache.get(
        (content.digest, job.user, job.groups, prefer),
        lambda: content.lookups.access(content.tree, job.user, job.groups, prefer),
    )


def _compare_with_base(scope: Scope, access: UserAccess, before: UserAccess) -> list[AccessRow]:
    """A queue that the draft moves is compared with itself."""
    old = {(door.path, door.creates): door for door in before.queue_accesses}
    rows = [
        AccessRow(door, _change(old.pop((scope.moves.before(door.path) or door.path, door.creates), None), door))
        for door in access.queue_accesses
    ]
    return rows + [AccessRow(door, LOST, is_gone=True) for door in old.values() if _change(door, None)]


def _change(*sides: QueueAccess | None) -> str:
    """Where either side was not tried, only the access lists are compared."""
    before, after = sides
    if after and after.status is AccessStatus.UNSURE:
        return IN_DOUBT if before and before.is_usable else ""
    is_tried = all(door is None or door.status is not AccessStatus.UNTRIED for door in sides)
    was, now = (
        door is not None and (door.is_usable if is_tried else door.status is not AccessStatus.DENIED) for door in sides
    )
    return "" if was == now else LOST if was else GAINED


def _links(scope: Scope, row: AccessRow) -> tuple[str, str]:
    obstacle = row.door.obstacle
    return scope.setting_url(row.door.permission.address), scope.setting_url(obstacle.address if obstacle else None)
