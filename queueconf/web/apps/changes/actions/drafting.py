"""Starts a draft and edits it: add a step, undo, redo, revert, retitle.

A step is the list of edits from one save. Undo and redo work on whole steps, which the pages call edits.
"""

from collections.abc import Sequence

from django.db.models import Max

from queueconf.core.changes.diff import content_edits
from queueconf.core.changes.readable_diff import moved_queues, specs_differ
from queueconf.core.edits import (
    Edit,
    MoveQueue,
    apply_edits,
    apply_to_other_base,
    edits_from_json,
    edits_to_json,
)
from queueconf.core.edits.phrases import describe_step, working_title
from queueconf.core.protocols.capabilities import prepare_user_edits
from queueconf.core.secrets.redaction import refuse_secret_text
from queueconf.core.secrets.secret_search import refuse_new_secrets
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError
from queueconf.evaluation.deferral import outside_transaction
from queueconf.evaluation.evaluated_spec import EvaluatedSpec, evaluate_spec
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.values import LoggedValue, values_between
from queueconf.web.apps.changes.actions.shared import lock_change, record_change_event, void_approvals
from queueconf.web.apps.changes.models import Change, ChangeState
from queueconf.web.apps.changes.own_draft import ask_to_join, confirm_second_draft, find_own_draft
from queueconf.web.apps.clusters.actions import lock_cluster
from queueconf.web.apps.clusters.models import Cluster, Revision, Role
from queueconf.web.common.questions import can_ask, confirm
from queueconf.web.common.refusals import Refused, Stale, Unchanged
from queueconf.web.common.transactions import atomic_action


@atomic_action
def start_draft(
    actor: User,
    cluster: Cluster,
    edits: Sequence[Edit],
    *,
    seen: str,
    prepared: bool = False,
    title: str = "",
    base: Revision | None = None,
    may_join: bool = False,
    is_rollback: bool = False,
) -> Change:
    """Opens a draft with these edits, on `base` or else on the latest revision. `seen` is that revision's digest.

    On a page, someone who has a draft is asked first, and with `may_join` can add the edits to that one instead.
    """
    cluster = lock_cluster(actor, cluster, Role.EDITOR)
    base = cluster.revisions.get(pk=base.pk) if base else cluster.latest
    if seen != base.digest:
        raise Stale(
            f"Revision {base.number} was published after you loaded the page, so nothing was saved. "
            "You now see that revision: look again, and repeat if you still mean it."
        )
    refuse_secret_text("the title", title)
    step, edited = _prepare_and_apply(base.content, edits, prepared, is_rollback=is_rollback)
    if can_ask() and (draft := find_own_draft(actor, cluster)):
        if draft.base == base and draft.steps[-1:] == [step]:
            return draft  # The same request, sent again.
        if not may_join:
            confirm_second_draft(draft, "This stands for a whole configuration, so it needs a draft of its own.")
        elif (merged_edits := ask_to_join(draft, base, step)) is not None:
            return edit(actor, draft, merged_edits, seen=draft.digest, prepared=True) if merged_edits else draft
    number = (cluster.changes.aggregate(last=Max("number"))["last"] or 0) + 1
    change = cluster.changes.create(number=number, title=title, author=actor, base=base, digest=base.digest)
    _add_step(actor, change, step, edited, "edit", describe_step(step))
    return change


@atomic_action
def edit(actor: User, change: Change, edits: Sequence[Edit], *, seen: str, prepared: bool = False) -> Change:
    """Adds one step. `prepared` edits are already in the form to store, and preparing them again could move a key."""
    change = lock_change(actor, change, Role.EDITOR, seen=seen)
    step, edited = _prepare_and_apply(change.content, edits, prepared)
    _add_step(actor, change, step, edited, "edit", describe_step(step))
    return change


@atomic_action
def undo(actor: User, change: Change, *, seen: str, number: int = 0) -> Change:
    """Takes back the last step. `number` says which the user meant, since several steps can leave the same digest."""
    change = lock_change(actor, change, Role.EDITOR, seen=seen)
    if number and number != len(change.step_sizes):
        raise Stale(f"Edit {number} is no longer the last one, so nothing was undone.")
    if not change.step_sizes:
        raise Refused("There is nothing to undo.")
    edits, size = change.edits, change.step_sizes.pop()
    kept, undone = edits[:-size], edits[-size:]
    change.undone.append(edits_to_json(undone))
    summary = f"undid: {describe_step(undone)}"
    _store(actor, change, kept, _with_edits(change.base.content, kept), "undo", summary, undone)
    return change


@atomic_action
def redo(actor: User, change: Change, *, seen: str) -> Change:
    change = lock_change(actor, change, Role.EDITOR, seen=seen)
    if not change.undone:
        raise Refused("There is nothing to redo.")
    step = edits_from_json(change.undone.pop())
    change.step_sizes.append(len(step))
    edited = _with_edits(change.content, step)
    _store(actor, change, [*change.edits, *step], edited, "redo", f"redid: {describe_step(step)}", step)
    return change


@atomic_action
def revert(actor: User, change: Change, number: int, *, seen: str) -> Change:
    """Adds a step that makes the content what it would be without step `number`, so this too can be undone."""
    change = lock_change(actor, change, Role.EDITOR, seen=seen)
    if not 1 <= number <= len(change.step_sizes):
        raise Refused("There is no such edit.")
    key = "revert", change.base_id, change.edits_json, tuple(change.step_sizes), number
    step, edited = outside_transaction(key, lambda: _without_step(change, number))
    _add_step(actor, change, step, edited, "revert", f"reverted: {describe_step(change.steps[number - 1])}")
    return change


def _without_step(change: Change, number: int) -> tuple[list[Edit], EvaluatedSpec]:
    """Returns the step that reverts step `number`, and the content that it gives."""
    steps, current = change.steps, change.content.spec
    reverted = steps[number - 1]
    # Replays the later steps on two specs side by side: one without the reverted step, and one with it.
    without = apply_edits(change.base.content.spec, change.edits[: sum(change.step_sizes[: number - 1])])
    original = apply_edits(without, reverted)
    for later, step in enumerate(steps[number:], number + 1):
        try:
            without, original = apply_to_other_base(without, step, original), apply_edits(original, step)
        except InputError:
            raise Refused(
                f"Edit {later} builds on edit {number}: it {describe_step(step)}. Undo back to there."
            ) from None
    step = _inverse_step(reverted, current, without)
    spec = apply_edits(current, step)
    if not specs_differ(current, spec):
        raise Refused(f"Edit {number} has no effect any more, since a later edit replaced or reverted it.")
    return step, evaluate_spec(spec)


@atomic_action
def retitle(actor: User, change: Change, title: str) -> Change:
    change = lock_change(actor, change, Role.EDITOR, seen=None)
    if title != change.title:
        if not change.needs_review_request:
            raise Refused("Reviewers have seen the title, and it becomes the revision's, so it stays.")
        refuse_secret_text("the title", title)
        change.title = title
        change.save()
        record_change_event(change, actor, "retitle", f"named it “{title}”")
    return change


def _prepare_and_apply(
    content: EvaluatedSpec, edits: Sequence[Edit], is_prepared: bool, *, is_rollback: bool = False
) -> tuple[list[Edit], EvaluatedSpec]:
    """Returns the edits in the form to store, and what they give. Only a rollback may bring back a secret."""

    def prepare() -> tuple[list[Edit], EvaluatedSpec]:
        if is_prepared:
            spec, step = apply_edits(content.spec, edits), list(edits)
        else:
            spec, step = prepare_user_edits(content.scheduler, content.spec, edits)
        if not is_rollback:
            refuse_new_secrets(content.scheduler, content.spec, step)
        if not specs_differ(content.spec, spec):
            raise Unchanged("That is how it stands already, so there is nothing to save.")
        return step, evaluate_spec(spec)

    return outside_transaction(("prepared", content.digest, edits_to_json(edits), is_prepared, is_rollback), prepare)


def _with_edits(content: EvaluatedSpec, edits: Sequence[Edit]) -> EvaluatedSpec:
    key = "edited", content.digest, edits_to_json(edits)
    return outside_transaction(key, lambda: evaluate_spec(apply_edits(content.spec, edits)))


def _add_step(
    actor: User, change: Change, step: Sequence[Edit], edited: EvaluatedSpec, action: str, summary: str
) -> None:
    earlier_authors = map(change.author_of_step, range(len(change.step_sizes)))
    change.step_authors = [*earlier_authors, actor.username]
    change.step_sizes.append(len(step))
    change.undone = []
    _store(actor, change, [*change.edits, *step], edited, action, summary, step)


def _inverse_step(step: Sequence[Edit], current: Spec, wanted: Spec) -> list[Edit]:
    """Returns the edits from `current` to `wanted`. A move is reversed by a move, so the queue keeps its identity."""
    moves: list[Edit] = [MoveQueue(queue=edit.to, to=edit.queue) for edit in step if isinstance(edit, MoveQueue)]
    try:
        return moves + content_edits(apply_edits(current, moves), wanted)
    except InputError:
        return content_edits(current, wanted)


def _store(
    actor: User,
    change: Change,
    edits: Sequence[Edit],
    edited: EvaluatedSpec,
    action: str,
    summary: str,
    step: Sequence[Edit],
) -> None:
    """Saves the change with new edits. Only this and a rebase alter its content, so no approval outlives an edit."""
    before = change.content
    voided = "" if change.needs_review_request else _leave_review(actor, change)
    key = "values", before.digest, edited.digest, edits_to_json(step), action
    values = outside_transaction(key, lambda: _values_set(before, edited, step, is_undo=action == "undo"))
    if change.title in ("", working_title(change.edits)):
        change.title = working_title(edits)
    change.edits_json = edits_to_json(edits)
    change.digest = edited.digest
    change.save()
    change.editors.add(actor)
    record_change_event(change, actor, action, summary + voided, edits=edits_to_json(step), values=values)


def _values_set(
    before: EvaluatedSpec, after: EvaluatedSpec, step: Sequence[Edit], *, is_undo: bool
) -> list[LoggedValue]:
    if is_undo:
        moved = {now: path for path, now in moved_queues(after.spec, before.spec, step).items()}
    else:
        moved = moved_queues(before.spec, after.spec, step)
    return values_between(before.tree.composition, after.tree.composition, moved)


def _leave_review(actor: User, change: Change) -> str:
    """Makes the change a draft again, once the actor confirms. Returns a clause about approvals for the audit log."""
    why = f"Editing change {change.number} makes it a draft again, and review must be requested anew."
    if actor == change.author and (draft := find_own_draft(actor, change.cluster)):
        why += f" You then have two drafts, with change {draft.number}."
    voided = void_approvals(change, why)
    if not voided:
        confirm("Take it out of review?", why, button="Take it out of review")
    change.state = ChangeState.DRAFT
    return voided
