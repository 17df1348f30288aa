"""A person has one draft on a cluster, unless they say that they want another."""

from collections.abc import Sequence

from queueconf.core.changes.merge import merge_overwriting
from queueconf.core.edits import Edit
from queueconf.core.text.words import format_count, format_list
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes.models import Change, ChangeState
from queueconf.web.apps.clusters.models import Cluster, Revision
from queueconf.web.common.questions import choose, confirm

HEADING = "You already have a draft"
JOIN = "Add to that draft"
SECOND = "Start a second draft"


def find_own_draft(user: User, cluster: Cluster) -> Change | None:
    drafts = cluster.changes.filter(author=user, state__in=(ChangeState.DRAFT, ChangeState.CHANGES_REQUESTED))
    return drafts.order_by("-updated_at").first()


def confirm_second_draft(draft: Change, why: str, *, button: str = SECOND) -> None:
    confirm(HEADING, f"{_about(draft)} {why}", button=button)


def ask_to_join(draft: Change, base: Revision, step: Sequence[Edit]) -> list[Edit] | None:
    """The edits that bring a step on `base` into the draft, or None if the person wants a second draft."""
    if draft.base.number > base.number:
        confirm_second_draft(draft, f"This edit is on {base}, so it cannot be added to it.")
        return None
    if draft.base != base:
        confirm_second_draft(draft, f"It must be rebased on {base} before this can be added to it.")
        return None
    merged = merge_overwriting(base.content.scheduler, base.content.spec, step, draft.content.spec, draft.edits)
    edits = [edit for each in merged.steps for edit in each]
    if not edits:
        outcome = "It has this already."
    elif merged.conflicts:
        outcome = f"Adding this replaces what it has for {format_list([each.subject for each in merged.conflicts])}."
    else:
        outcome = "Adding this keeps all that is in it."
    return edits if choose(HEADING, f"{_about(draft)} {outcome}", [JOIN, SECOND]) == JOIN else None


def _about(draft: Change) -> str:
    title = f", “{draft.title}”," if draft.title else ""
    return f"Change {draft.number}{title} has {format_count(len(draft.step_sizes), 'edit')} on {draft.base}."
