"""Checks what a refresh (`yarn rmadmin -refreshQueues`) refuses, besides what a start refuses."""

from collections.abc import Iterator

from queueconf.core.edits import SetValue
from queueconf.core.results.findings import Finding, Fix
from queueconf.core.results.provenance import format_percent
from queueconf.core.text.words import format_count
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.check import allocations, cluster, parsing, queues, siblings, startup
from queueconf.schedulers.yarn.check.codes import make_finding, queue_finding
from queueconf.schedulers.yarn.resolve.carryover import RUNNING, STOPPED, state_before_own_key
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.values import types


def check_queues(running: YarnTree, parsed: YarnTree, merged: YarnTree) -> Iterator[Finding]:
    """Takes the tree that runs, the new file's tree as parsed, and the result of merging the two."""
    on_reading = [finding for queue in parsed.walk(merged.reach) for finding in startup.queue_findings(queue)]
    yield from on_reading
    # YARN checks siblings again once it has merged them, in another order.
    reported = {(found.code, found.queue, found.unbalanced) for found in on_reading if found.unbalanced is not None}
    on_merging = _check_merging(running, parsed, merged)
    yield from (found for found in on_merging if (found.code, found.queue, found.unbalanced) not in reported)


def _check_merging(running: YarnTree, parsed: YarnTree, merged: YarnTree) -> Iterator[Finding]:
    # Removed queues are grouped under the topmost one, so that a whole subtree gives one error.
    gone: dict[YarnQueue, list[YarnQueue]] = {}
    for old in running.walk(merged.reach):
        if old.is_v1_leaf or old.is_reservation:
            continue
        if new := parsed.find(old.path):
            yield from _check_kind_change(old, new)
        elif not (old.dynamic or STOPPED in (old.get("state"), parsed.text(old.key("state")))):
            gone.setdefault(next((ancestor for ancestor in old.lineage() if ancestor in gone), old), []).append(old)
    yield from (_removal_finding(removed, parsed) for removed in gone.values())
    shrinking = allocations.ShrinkDetector(running, merged)
    for queue in merged.walk(merged.reach):
        if queue.before_refresh:
            yield from _check_surviving_queue(queue, queue.before_refresh, shrinking)
        yield from queues.check_one_capacity_type(queue)


def check_waiting_applications(merged: YarnTree) -> Iterator[Finding]:
    if any(live.held_back for live in merged.spec.live or ()):
        # A refresh reads this key only if applications are waiting, to see whether they may run now.
        yield from parsing.check_parses(merged, keys.key_for("user.max-parallel-apps"), types.INTEGER)


def may_refuse_unchanged(started: YarnTree) -> bool:
    """A quick test of whether refreshing this tree to itself could fail. For most trees it cannot."""
    return bool(started.config.from_core_site()) or any(
        queue.is_v1_parent or (not (queue.is_leaf or queue.child_names) and (queue.is_absolute or queue.labels[1:]))
        for queue in (started.root, *started.switched_queues)
    )


def _removal_finding(removed: list[YarnQueue], parsed: YarnTree) -> Finding:
    top, *below = removed
    problem = f"and {format_count(len(below), 'queue')} below it are not stopped" if below else f"is {top.get('state')}"
    message = (
        f"{top.path} {problem}, and a refresh removes, renames or moves only stopped queues. "
        "Stop it in an earlier change and let it drain, or restart."
    )
    fix = None
    if not top.applications and parsed.spec.live is not None:
        marks = (SetValue(at=keys.address_of(queue.key("state"), parsed.spec), value=STOPPED) for queue in removed)
        fix = Fix("Mark it STOPPED as it goes", tuple(marks))
    return make_finding(parsed, "refresh-removes-queue", message, top.path, top.key("state"), fix)


def _check_kind_change(old: YarnQueue, new: YarnQueue) -> Iterator[Finding]:
    def refused(why: str, name: str) -> Finding:
        message = f"A refresh cannot turn {old.path} from a {old.kind} into a {new.kind}{why}."
        return make_finding(new.tree, "refresh-changes-kind", message, old.path, new.key(name))

    if old.is_leaf:
        becomes = new.get("state") if new.tree.release.converts_by_resolved_state else new.tree.text(new.key("state"))
        if not new.is_leaf and STOPPED not in (old.get("state"), becomes):
            yield refused(" unless it is stopped", "state")
    elif old.is_v1_parent != new.is_v1_parent:
        yield refused(". Remove it and add it again, or restart", keys.V1 + "enabled")
    elif old.is_plan and new.kind is QueueKind.PARENT:
        yield refused("", "reservable")
    elif old.kind is QueueKind.PARENT and new.is_plan:
        message = f"A refresh leaves {old.path} half a parent and half a plan queue. Restart instead."
        yield make_finding(new.tree, "not-modelled", message, old.path, new.key("reservable"))


def _check_surviving_queue(
    queue: YarnQueue, old: YarnQueue, shrinking: allocations.ShrinkDetector
) -> Iterator[Finding]:
    is_started = queue.has_own("state") and not queue.stopped and state_before_own_key(queue) != RUNNING
    if is_started and queue.parent and queue.parent.stopped:
        message = f"{queue.path} is to start, but its parent stays stopped. Set RUNNING on the parent too."
        yield queue_finding(queue, "running-under-stopped", "state", message)
    if queue.dynamic:
        yield from cluster.check_defaults_for_new_queue(queue)
        yield from (finding for finding in queues.check_queue(queue) if finding.code != "running-under-stopped")
    elif queue.is_leaf and (resource := shrinking.resource(old, queue)):
        yield allocations.shrink_finding(queue, old, resource)
    if queue.kind is QueueKind.PARENT:
        yield from siblings.check_children(queue)
    elif queue.is_v1_parent and old.is_v1_parent:
        yield from _check_v1_parent(queue, old)


def _check_v1_parent(parent: YarnQueue, old: YarnQueue) -> Iterator[Finding]:
    if parent.parent is None and parent.tree.release.has_full_v1_leaves:
        message = "Root is a v1 parent, and YARN ends every refresh of such a tree with an error."
        yield queue_finding(parent, "refresh-v1-parent", keys.V1 + "enabled", message)
    if old.child_names:
        message = f"{parent.path} is a v1 parent with listed children, and no refresh gets past those."
        yield queue_finding(parent, "refresh-v1-parent", "queues", message)
    elif parent.child_names:
        message = f"A refresh does not attach listed children to the v1 parent {parent.path}. Restart instead."
        yield queue_finding(parent, "not-modelled", "queues", message)
    yield from queues.check_v1_template(parent)
    total = java.f32_sum(map(_stored_fraction, old.child_queues))
    if parent.get(keys.FAIL_ON_EXCEEDING) and _stored_fraction(old) < total:
        message = (
            f"The leaves of {parent.path} hold {format_percent(total)} of it. "
            f"YARN compares that with the {format_percent(_stored_fraction(old))} "
            "that it has of its own parent, and refuses."
        )
        yield queue_finding(parent, "refresh-v1-parent", keys.FAIL_ON_EXCEEDING, message)


def _stored_fraction(queue: YarnQueue) -> float:
    """Returns the queue's `capacity` field in YARN, which is a fraction of its parent."""
    own = queue.effective_share("")
    return own.relative if own.from_amounts else queue.configured_share("").fraction
