"""Serves "A user's queues": where one user may submit and why, and what the draft changes about that."""

from typing import NamedTuple

from queueconf.core.protocols.lookups import MOST_TRIED, AccessStatus, QueueAccess, UserAccess
from queueconf.core.spec.events import Submission
from queueconf.evaluation import cache
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.locations import Location, requested_page
from queueconf.web.common.refusals import refusal_on
from queueconf.web.pages.preview.lookups.decorators import Context, lookup_page
from queueconf.web.pages.preview.lookups.forms import UserForm
from queueconf.web.pages.preview.simulator.event_forms import fill_in_groups
from queueconf.web.pages.workbench.badge import Badge
from queueconf.web.pages.workbench.row_filters import RowFilters, apply_filters
from queueconf.web.pages.workbench.scope import Scope

PER_PAGE = 50
GAINED, LOST, MAY_BE_LOST = "gained", "lost", "may be lost"
_BADGES = {
    AccessStatus.OPEN: Badge("✓ may submit", "green"),
    AccessStatus.BY_RULE: Badge("✓ by a rule", "green"),
    AccessStatus.NEVER_STARTS: Badge("✕ never starts", "red"),
    AccessStatus.UNSURE: Badge("? cannot tell", "amber"),
    AccessStatus.UNTRIED: Badge("not tried"),
    AccessStatus.BLOCKED: Badge("✕ blocked", "amber"),
    AccessStatus.DENIED: Badge("✕ not admitted", "red"),
}


class AccessRow(NamedTuple):
    """The user's access to one queue, and whether the draft gains or loses it."""

    access: QueueAccess
    change: str = ""
    # True if the draft no longer has the queue, so that `access` is the base's.
    is_gone: bool = False

    @property
    def badge(self) -> Badge:
        return Badge("gone") if self.is_gone else _BADGES[self.access.status]


FILTERS: RowFilters[AccessRow] = {
    "": ("Admitted", lambda row: row.access.status is not AccessStatus.DENIED or row.change),
    "usable": ("May submit", lambda row: row.access.is_usable and not row.is_gone),
    "blocked": (
        "Something in the way",
        lambda row: row.access.status in (AccessStatus.BLOCKED, AccessStatus.NEVER_STARTS),
    ),
    "unsure": ("Cannot tell", lambda row: row.access.status is AccessStatus.UNSURE),
    "denied": ("Not admitted", lambda row: row.access.status is AccessStatus.DENIED),
    "changed": ("Gained or lost", lambda row: row.change),
}


@lookup_page("preview/lookups/user_queues.html")
def user_queues(scope: Scope) -> Context:
    query = scope.request.GET
    form = UserForm(query if "user" in query else None, initial={"groups": query.get("groups")})
    here = Location.from_request(scope.request, "user", "groups", "show", "find")
    context: Context = {"form": form, "here": here}
    if form.is_valid():
        with refusal_on(form):
            context |= _answer(scope, here, fill_in_groups(scope, form.submission()))
    return context


def _answer(scope: Scope, here: Location, job: Submission) -> Context:
    search = here["find"].strip().lower()
    new = _look_up(scope.content, job, search)
    old = _look_up(scope.runnable_base, job, search) if scope.runnable_base else None
    rows = _compare_with_base(scope, new, old) if old else [AccessRow(access) for access in new.queue_accesses]
    found = [row for row in rows if search in row.access.path.lower()]
    kept, chips = apply_filters(FILTERS, found, here["show"])
    always_shown = ("", "usable", "changed") if old else ("", "usable")
    lands_differently = old and new.default_outcome.result.differs_from(old.default_outcome.result, scope.moves)
    return {
        "job": job,
        "user_access": new,
        "differing_base_result": old.default_outcome.result if old and lands_differently else None,
        "chips": [chip for chip in chips if chip.rows or chip.is_current or chip.name in always_shown],
        "untried_count": sum(1 for row in found if row.access.status is AccessStatus.UNTRIED),
        "max_tried": MOST_TRIED,
        "page": requested_page(scope.request, kept, per_page=PER_PAGE),
    }


def _look_up(content: EvaluatedSpec, job: Submission, search: str) -> UserAccess:
    """In a tree with too many queues to try them all, those that match the search are tried first."""
    prefer = search if content.size > MOST_TRIED else ""
    # Paging and filtering would otherwise try every queue again.
    return cache.get(
        ("access", content.actual_digest, job.user, job.groups, prefer),
        lambda: content.lookups.access(content.tree, job.user, job.groups, prefer),
        lambda access: 3000 * len(access.queue_accesses),
    )


def _compare_with_base(scope: Scope, new: UserAccess, old: UserAccess) -> list[AccessRow]:
    """Pairs each queue with the base's, following moves. Removed queues that the user could use come last."""
    unmatched = {(access.path, access.creates): access for access in old.queue_accesses}
    rows = []
    for access in new.queue_accesses:
        before = unmatched.pop((scope.moves.before(access.path) or access.path, access.creates), None)
        rows.append(AccessRow(access, _describe_change(before, access)))
    return rows + [AccessRow(gone, LOST, is_gone=True) for gone in unmatched.values() if _describe_change(gone, None)]


def _describe_change(before: QueueAccess | None, after: QueueAccess | None) -> str:
    """None stands for a queue that is not there. If no job was tried on either side, only the ACLs are compared."""
    if after and after.status is AccessStatus.UNSURE:
        return MAY_BE_LOST if before and before.is_usable else ""
    if any(side and side.status is AccessStatus.UNTRIED for side in (before, after)):
        had, has = (side is not None and side.status is not AccessStatus.DENIED for side in (before, after))
    else:
        had, has = (side is not None and side.is_usable for side in (before, after))
    if had == has:
        return ""
    return LOST if had else GAINED
