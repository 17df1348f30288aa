"""What a refresh refuses besides what a start refuses."""

from collections.abc import Iterator

from queueconf.core.edits import SetValue
from queueconf.core.results.findings import Finding, Fix
from queueconf.core.results.provenance import percent
from queueconf.core.text.words import counted
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import cluster, queues, siblings
from queueconf.schedulers.yarn.check.allocations import Shrinking, shrinks
from queueconf.schedulers.yarn.check.codes import about, finding
from queueconf.schedulers.yarn.check.parsing import unparsable
from queueconf.schedulers.yarn.java import f32_sum
from queueconf.schedulers.yarn.resolve.carryover import RUNNING, STOPPED, state_when_read
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.settings import key_for
from queueconf.schedulers.yarn.resolve.table import Kind
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.values import types


def refusals(running: YarnTree, parsed: YarnTree, merged: YarnTree) -> Iterator[Finding]:
    # By the topmost queue that goes, so that a subtree is one refusal.
    gone: dict[YarnQueue, list[YarnQueue]] = {}
    for old in running.walk():
        if old.is_v1_leaf or old.is_reservation:
            continue
        if new := parsed.find(old.path):
            yield from _conversion(old, new)
        elif not (old.dynamic or STOPPED in (old.get("state"), parsed.text(old.key("state")))):
            gone.setdefault(next((each for each in old.lineage() if each in gone), old), []).append(old)
    yield from (_removal(removed, parsed) for removed in gone.values())
    shrinking = Shrinking(running, merged)
    for queue in merged.walk():
        if queue.before:
            yield from _in_place(queue, queue.before, shrinking)
        yield from queues.one_style(queue)
    if any(each.held_back for each in merged.spec.live or ()):
        # Only then does a refresh look whether the applications that wait may run now.
        yield from unparsable(merged, "", key_for("user.max-parallel-apps"), types.WHOLE, merged.reading)


def may_refuse_unchanged(tree: YarnTree) -> bool:
    """A quick look for what a refresh checks and a start does not. Most trees have none of it."""
    return bool(tree.config.from_core_site()) or any(
        queue.kind is Kind.MANAGED
        or (not (queue.is_leaf or queue.child_names) and (queue.is_absolute or queue.labels[1:]))
        for queue in tree.walk()
    )


def _removal(removed: list[YarnQueue], parsed: YarnTree) -> Finding:
    top, *below = removed
    standing = f"and {counted(len(below), 'queue')} below it are not stopped" if below else f"is {top.get('state')}"
    message = (
        f"{top.path} {standing}, and a refresh removes, renames or moves only stopped queues. "
        "Stop it in an earlier change and let it drain, or restart."
    )
    fix = None
    if not top.applications and parsed.spec.live is not None:
        marks = (SetValue(at=keys.address_of(each.key("state"), parsed.spec), value=STOPPED) for each in removed)
        fix = Fix("Mark it STOPPED as it goes", tuple(marks))
    return finding(parsed, "refresh-removes-queue", message, top.path, top.key("state"), fix)


def _conversion(old: YarnQueue, new: YarnQueue) -> Iterator[Finding]:
    def refused(why: str, name: str) -> Finding:
        message = f"A refresh cannot turn {old.path} from a {old.kind} into a {new.kind}{why}."
        return finding(new.tree, "refresh-changes-kind", message, old.path, new.key(name))

    if old.is_leaf:
        becomes = new.get("state") if new.tree.release.converts_by_resolved_state else new.tree.text(new.key("state"))
        if not new.is_leaf and STOPPED not in (old.get("state"), becomes):
            yield refused(" unless it is stopped", "state")
    elif (old.kind is Kind.MANAGED) != (new.kind is Kind.MANAGED):
        yield refused(". Remove it and add it again, or restart", keys.V1 + "enabled")
    elif old.kind is Kind.PLAN and new.kind is Kind.PARENT:
        yield refused("", "reservable")
    elif old.kind is Kind.PARENT and new.kind is Kind.PLAN:
        message = f"A refresh leaves {old.path} half a parent and half a plan queue. Restart instead."
        yield finding(new.tree, "not-modelled", message, old.path, new.key("reservable"))


def _in_place(queue: YarnQueue, old: YarnQueue, shrinking: Shrinking) -> Iterator[Finding]:
    is_started = queue.has_own("state") and not queue.stopped and state_when_read(queue) != RUNNING
    if is_started and queue.parent and queue.parent.stopped:
        message = f"{queue.path} is to start, but its parent stays stopped. Set RUNNING on the parent too."
        yield about(queue, "running-under-stopped", "state", message)
    if queue.dynamic:
        yield from cluster.read_for_new_queue(queue)
        yield from (each for each in queues.refusals(queue) if each.code != "running-under-stopped")
    elif queue.is_leaf and (resource := shrinking.resource(old, queue)):
        yield shrinks(queue, old, resource)
    if queue.kind is Kind.PARENT:
        yield from siblings.refusals(queue)
    elif queue.kind is Kind.MANAGED and old.kind is Kind.MANAGED:
        yield from _v1_parent(queue, old)


def _v1_parent(parent: YarnQueue, old: YarnQueue) -> Iterator[Finding]:
    if parent.parent is None and parent.tree.release.has_full_v1_leaves:
        message = "Root is a v1 parent, and YARN ends every refresh of such a tree with an error."
        yield about(parent, "refresh-v1-parent", keys.V1 + "enabled", message)
    if old.child_names:
        message = f"{parent.path} is a v1 parent with listed children, and no refresh gets past those."
        yield about(parent, "refresh-v1-parent", "queues", message)
    elif parent.child_names:
        message = f"A refresh does not attach listed children to the v1 parent {parent.path}. Restart instead."
        yield about(parent, "not-modelled", "queues", message)
    yield from queues.v1_template(parent)
    strict, total = keys.V1 + "fail-on-exceeding-parent-capacity", f32_sum(map(_stored_fraction, old.listed))
    if parent.get(strict) and _stored_fraction(old) < total:
        message = (
            f"The leaves of {parent.path} hold {percent(total)} of it. "
            f"YARN compares that with the {percent(_stored_fraction(old))} that it has of its own parent, and refuses."
        )
        yield about(parent, "refresh-v1-parent", strict, message)


def _stored_fraction(queue: YarnQueue) -> float:
    own = queue.allotment("")
    return own.relative if own.from_amounts else queue.claim("").fraction
