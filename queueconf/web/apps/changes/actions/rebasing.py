"""Rebases a change onto the latest revision: on request, or in the background after another change is published."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from django_tasks import task

from queueconf.core.changes.merge import MergeResult, Side, merge
from queueconf.core.changes.readable_diff import moved_queues
from queueconf.core.edits import edits_to_json
from queueconf.core.edits.moves import QueueMoves
from queueconf.core.results.findings import Severity
from queueconf.core.results.traces import JobResult
from queueconf.core.spec.events import Submission
from queueconf.core.text.words import format_count, format_list
from queueconf.evaluation.deferral import outside_transaction
from queueconf.evaluation.evaluated_spec import EvaluatedSpec, evaluate_spec
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.values import HIDDEN, LoggedValue, values_between
from queueconf.web.apps.changes.actions.shared import (
    lock_change,
    record_change_event,
    update_approval_state,
    void_approvals,
)
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from queueconf.web.apps.changes.discussion import rebased_edits
from queueconf.web.apps.changes.inbox_summary import store_inbox_summary
from queueconf.web.apps.changes.lineage import edits_published_between
from queueconf.web.apps.changes.models import UNDER_REVIEW, Change, ChangeState
from queueconf.web.apps.changes.notifications import notify_everyone, notify_participants
from queueconf.web.apps.clusters.actions import lock_and_reload
from queueconf.web.apps.clusters.models import Revision, Role
from queueconf.web.common.refusals import ReadOnly, Refused, Stale
from queueconf.web.common.transactions import atomic_action


def merge_onto_latest(change: Change, choices: Mapping[str, Side]) -> MergeResult:
    """Merges the change's steps with what was published since its base. `choices` settle conflicts, by their ids."""
    base, latest = change.base, change.cluster.latest
    published = edits_published_between(base, latest)
    return outside_transaction(
        ("merged", base.pk, change.edits_json, tuple(change.step_sizes), latest.pk, frozenset(choices.items())),
        lambda: merge(
            latest.content.scheduler, base.content.spec, change.steps, latest.content.spec, published, choices
        ),
    )


@atomic_action
def rebase(actor: User, change: Change, *, seen: str, onto: int, choices: Mapping[str, Side]) -> Change:
    """Rebases with the actor's `choices`. `onto` is the number of the revision whose conflicts they were shown."""
    change = lock_change(actor, change, Role.EDITOR, seen=seen)
    latest = change.cluster.latest
    if not change.is_behind:
        raise Refused("This change is already on the latest revision.")
    if onto != latest.number:
        raise Stale(f"Revision {latest.number} was published after you loaded the page. Look again.")
    result = merge_onto_latest(change, choices)
    if undecided := [conflict.subject for conflict in result.conflicts if conflict.id not in choices]:
        raise Refused(f"Choose a side for {format_list(undecided)}.")
    if result.conflicts:
        _rebase_with_choices(actor, change, result, choices)
    else:
        _rebase_without_conflicts(actor, change, result)
    return change


@atomic_action
def rebase_unattended(change: Change, onto: Revision) -> None:
    """Rebases a change under review, or reports its conflicts. Does nothing if it or the cluster has moved on since."""
    change = lock_and_reload(change.cluster).changes.get(pk=change.pk)
    if change.state not in UNDER_REVIEW or not change.is_behind or change.cluster.latest != onto:
        return
    result = merge_onto_latest(change, {})
    if result.conflicts:
        conflicts = format_count(len(result.conflicts), "conflict")
        summary = f"could not rebase it on {onto}: an editor must settle {conflicts}"
        record_change_event(change, None, "rebase", summary)
        notify_participants(change, None, "rebase", summary)
    else:
        _rebase_without_conflicts(None, change, result)


def _rebase_with_choices(actor: User, change: Change, result: MergeResult, choices: Mapping[str, Side]) -> None:
    """Choosing a side counts as editing, so the approvals are voided and the actor becomes an editor."""
    values = _set_new_base(change, result)
    if not change.needs_review_request:
        change.state = ChangeState.DRAFT
    change.save()
    change.editors.add(actor)
    summary = f"rebased it on {change.base}"
    for side, words in ((Side.OURS, "overwriting"), (Side.THEIRS, "keeping as published")):
        if subjects := [conflict.subject for conflict in result.conflicts if choices[conflict.id] is side]:
            summary += f", {words} {format_list(subjects, 20)}"
    voided = void_approvals(change, "Choosing a side is an edit, so the change needs a new review.")
    record_change_event(change, actor, "rebase", summary + voided, edits=change.edits_json, values=values)
    if voided:
        notify_participants(change, actor, "rebase", summary + voided)


def _rebase_without_conflicts(actor: User | None, change: Change, result: MergeResult) -> None:
    """Keeps the approvals if the change's effects stay the same. Nobody chose anything, so nobody becomes an editor."""
    approvals = change.approvals.filter(voided=False)
    approved_effects = _effects_of(change) if approvals.exists() else None
    values = _set_new_base(change, result)
    summary = f"rebased it on {change.base}"
    have_effects_changed = approved_effects is not None and approved_effects != _effects_of(change)
    if have_effects_changed:
        voided = void_approvals(change, f"On {change.base}, its effects are not those that were approved.")
        summary += f". Its effects are no longer the same{voided}"
    elif approved_effects:
        summary += ". Its effects are the same, so its approvals stand"
        approvals.update(rebased_to=change.digest)
        approvals.filter(digest=change.digest).update(rebased_to="")
    store_inbox_summary(change)
    change.save()
    status = update_approval_state(change) if change.state in UNDER_REVIEW else ApprovalStatus(change)
    record_change_event(change, actor, "rebase", summary, edits=change.edits_json, values=values)
    if have_effects_changed:
        notify_everyone(status, actor, "rebase", summary)


def _effects_of(change: Change) -> tuple[object, ...]:
    """Sums up what the change does: its impact, what the scheduler refuses, and where its new rules place sample jobs.

    The jobs are there because, on a new base, the same rule may place them elsewhere.
    """
    content, impact = change.content, change.impact
    findings = content.checks.findings
    errors = {finding.subject for finding in findings if finding.severity is Severity.ERROR and not finding.scenario}
    jobs = () if errors else tuple(job for rule in impact.rules if rule.is_added for job in rule.jobs)
    return outside_transaction(
        ("effects", change.base_id, change.edits_json), lambda: (impact.fingerprint, errors, _placements(content, jobs))
    )


def _placements(content: EvaluatedSpec, jobs: Sequence[Submission]) -> list[JobResult]:
    placements = []
    if jobs:
        simulation = content.job_simulator.simulate(content.spec)
        for number, job in enumerate(jobs, 1):
            placements.append(simulation.submit(job).result)
            simulation.finish(number)
    return placements


def _set_new_base(change: Change, result: MergeResult) -> list[LoggedValue]:
    """Puts the merged edits on the latest revision, without saving the change.

    Returns the values that it sets now and did not before, such as those of a queue that was renamed.
    """
    known = set(_values_set_by(change))
    moves = QueueMoves(edits_published_between(change.base, change.cluster.latest), result.spec.paths)
    for comment in change.comments.exclude(queue=""):
        comment.queue = moves.surviving_path(comment.queue) or comment.queue
        comment.save()
    authors = [sorted({change.author_of_step(index) for index in sources}) for sources in result.sources]
    change.step_authors = [" or ".join(names) for names in authors]
    for reviewer, edits in change.objected_edits.items():
        change.objected_edits[reviewer] = rebased_edits(edits, change.base, change.cluster.latest)
    change.base, change.undone = change.cluster.latest, []
    change.edits_json = edits_to_json(edit for step in result.steps for edit in step)
    change.step_sizes = [len(step) for step in result.steps]
    key = "rebased content", change.base_id, change.edits_json
    change.digest = outside_transaction(key, lambda: evaluate_spec(result.spec)).digest
    # A hidden value is always listed, because the event leaves out the edits that hold it.
    return [value for value in _values_set_by(change) if value not in known or value.after == HIDDEN]


def _values_set_by(change: Change) -> list[LoggedValue]:
    old, new = change.base.content, change.content
    return outside_transaction(
        ("values", change.base_id, change.edits_json),
        lambda: values_between(
            old.tree.composition, new.tree.composition, moved_queues(old.spec, new.spec, change.edits)
        ),
    )


@task()
def rebase_in_review(change_id: int, revision_id: int) -> None:
    # The cluster may have been archived or deleted since.
    change = Change.objects.select_related("cluster").filter(pk=change_id).first()
    revision = Revision.objects.filter(pk=revision_id).first()
    if change and revision:
        with suppress(ReadOnly):
            rebase_unattended(change, revision)


def schedule_rebases(revision: Revision) -> None:
    """Queues a rebase of each change under review. Not of drafts, whose editors' open forms would go stale."""
    for pk in revision.cluster.changes.filter(state__in=UNDER_REVIEW).order_by("pk").values_list("pk", flat=True):
        rebase_in_review.enqueue(pk, revision.pk)
