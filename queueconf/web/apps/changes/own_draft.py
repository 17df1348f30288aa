"""Keeps each person to one draft on a cluster, by asking before they start a second."""

from collections.abc import Sequence

from queueconf.core.changes.merge import merge_overwriting
from queueconf.core.edits import Edit, edits_to_json
from queueconf.core.text.words import format_count, format_list
from queueconf.evaluation.deferral import outside_transaction
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes.models import Change, ChangeState
from queueconf.web.apps.clusters.models import Cluster, Revision
from queueconf.web.common.questions import choose, confirm

QUESTION_HEADING = "You already have a draft"
JOIN_BUTTON = "Add to that draft"
SECOND_DRAFT_BUTTON = "Start a second draft"


def find_own_draft(user: User, cluster: Cluster) -> Change | None:
    drafts = cluster.changes.filter(author=user, state__in=(ChangeState.DRAFT, ChangeState.CHANGES_REQUESTED))
    return drafts.order_by("-updated_at").first()


def confirm_second_draft(draft: Change, why: str, *, button: str = SECOND_DRAFT_BUTTON) -> None:
    confirm(QUESTION_HEADING, f"{_describe(draft)} {why}", button=button)


def ask_to_join(draft: Change, base: Revision, step: Sequence[Edit]) -> list[Edit] | None:
    """Asks whether to add a step, which was made on `base`, to the person's draft.

    Returns the edits that do so, or None if they want a second draft.
    """
    if draft.base != base:
        if draft.base.number > base.number:
            confirm_second_draft(draft, f"This edit is on {base}, so it cannot be added to it.")
        else:
            confirm_second_draft(draft, f"It must be rebased on {base} before this can be added to it.")
        return None
    merged = outside_transaction(
        ("joined", base.pk, edits_to_json(step), draft.edits_json),
        lambda: merge_overwriting(base.content.scheduler, base.content.spec, step, draft.content.spec, draft.edits),
    )
    edits = [edit for merged_step in merged.steps for edit in merged_step]
    if not edits:
        outcome = "It has this already."
    elif merged.conflicts:
        outcome = f"Adding this replaces what it has for {format_list([clash.subject for clash in merged.conflicts])}."
    else:
        outcome = "Adding this keeps all that is in it."
    answer = choose(QUESTION_HEADING, f"{_describe(draft)} {outcome}", [JOIN_BUTTON, SECOND_DRAFT_BUTTON])
    return edits if answer == JOIN_BUTTON else None


def _describe(draft: Change) -> str:
    title = f", “{draft.title}”," if draft.title else ""
    return f"Change {draft.number}{title} has {format_count(len(draft.step_sizes), 'edit')} on {draft.base}."
