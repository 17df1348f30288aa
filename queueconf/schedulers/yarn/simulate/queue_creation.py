"""Creates the dynamic queues that a submission needs, or rejects the job or crashes where YARN would."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from typing import NamedTuple

from queueconf.core.resources.amounts import format_amount
from queueconf.core.results.findings import Finding, Severity
from queueconf.core.results.provenance import CandidateStatus, format_percent
from queueconf.core.results.traces import StepResult
from queueconf.core.text.inputs import MAX_DEPTH
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.check import allocations, caveats, cluster, queues, siblings
from queueconf.schedulers.yarn.check.codes import queue_finding
from queueconf.schedulers.yarn.resolve import configured_shares, legacy_shares, targets, v1_parents
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.queue_kinds import CreationMethod
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.trace import Rejected, Trace, with_ancestors

# YARN catches these and rejects the application. Any other fault in a new queue's values ends the process.
CAUGHT_ERRORS = ("labels-beyond-parent", "default-label-inaccessible", "user-weight-range")


class CannotCreate(Exception):
    """YARN refuses to create a queue. The message says why, and `key` is the key to change."""

    def __init__(self, reason: str, key: str = "") -> None:
        super().__init__(reason)
        self.key = key


class CreationPath(NamedTuple):
    """The nearest existing ancestor of a new v2 leaf, and the parents to create between them."""

    start: YarnQueue
    # The parents to create, as the submission spells them.
    missing: list[str]


def find_creation_path(tree: YarnTree, parent_name: str) -> CreationPath:
    if tree.is_ambiguous(parent_name):
        raise CannotCreate(targets.why_not_found(tree, parent_name))
    names = with_ancestors(parent_name)
    found = [tree.named(name) for name in names]
    static = next((queue for queue in found if queue and not queue.is_v2_child), None)
    if static is None:
        raise CannotCreate(targets.why_not_found(tree, names[-1]))
    start = next(queue for queue in found if queue)
    if start.is_leaf:
        raise CannotCreate(f"{start.path} is a leaf")
    if not start.has_v2:
        raise CannotCreate(f"{start.path} does not create such queues", start.key(keys.V2 + "enabled"))
    levels, limit = found.index(static) + 1, static.as_written(keys.MAX_QUEUE_DEPTH)
    if levels > limit.value:
        raise CannotCreate(
            f"it would be {levels} levels below {static.path}, which allows {limit.value}",
            static.deciding_key(keys.MAX_QUEUE_DEPTH),
        )
    return CreationPath(start, names[: found.index(start)][::-1])


def create_queue(tree: YarnTree, target: targets.Target, trace: Trace) -> YarnQueue:
    parent_name, name = target
    parent = tree.named(parent_name)
    try:
        if parent and parent.is_v1_parent:
            return _create_v1_leaf(parent, name, trace)
        if keys.V2 + "enabled" not in tree.rows:
            raise CannotCreate(f"{parent_name} is no v1 parent")
        if parent and tree.is_true(key := parent.key(keys.V1 + "enabled")):
            trace.fail_creation(f"{parent.path} is no v1 parent, but YARN takes it for one by this key", key)
        parent, missing = find_creation_path(tree, parent_name)
        if parent.kind is not QueueKind.PARENT:
            trace.fail_creation(f"{parent.path} has both kinds of creation on, and a v1 parent cannot create a parent")
        for missing_name in missing:
            parent = _create_v2_child(parent, missing_name.rpartition(".")[2], CreationMethod.V2_PARENT, trace)
        return _create_v2_child(parent, name, CreationMethod.V2_LEAF, trace)
    except CannotCreate as reason:
        trace.reject(f"{target.path} does not exist and cannot be created", str(reason), reason.key)


def try_to_create(tree: YarnTree, path: str) -> tuple[YarnQueue | None, Trace]:
    """Returns the new leaf, or None if creating it fails, and the trace, which has the reason."""
    trace = Trace(tree)
    try:
        return create_queue(tree, targets.Target.of(path), trace), trace
    except Rejected:
        return None, trace


@contextmanager
def temporary_queue(tree: YarnTree, path: str) -> Iterator[tuple[YarnQueue | None, Trace]]:
    """Like `try_to_create`, but removes whatever was created when the block ends."""
    parent = tree.find(targets.Target.of(path).parent)
    ledger = parent and deepcopy(parent.ledger)
    leaf, trace = try_to_create(tree, path)
    yield leaf, trace
    for queue in reversed(trace.new_queues):
        tree.remove(queue)
    if parent and ledger:
        parent.ledger = ledger


def _create_v2_child(parent: YarnQueue, name: str, creation_method: CreationMethod, trace: Trace) -> YarnQueue:
    detail = _check_max_queues(parent, keys.V2 + "max-queues", trace)
    if parent.tree.is_legacy and parent.child_queues:
        capacity_type = configured_shares.main_capacity_type(parent.cached(legacy_shares.child_capacity_types, ""))
        if capacity_type is not configured_shares.CapacityType.WEIGHT:
            raise CannotCreate(
                f"the children of {parent.path} have {capacity_type}, and a dynamic queue can only join weights",
                parent.child_queues[0].key("capacity"),
            )
    return _attach(_build_queue(parent, name, creation_method, trace), detail, trace)


def _create_v1_leaf(parent: YarnQueue, name: str, trace: Trace) -> YarnQueue:
    leaf = _build_queue(parent, name, CreationMethod.V1_LEAF, trace)
    for label in parent.partitions.intersection(v1_parents.template_labels(parent)):
        if (limit := v1_parents.template_share(parent, label).maximum_fraction) < 0 or limit > 1:
            key = v1_parents.template_key(parent, label, "maximum-capacity")
            trace.fail_creation("The template's maximum-capacity is not from 0 to 100.", key)
    detail = _check_max_queues(parent, keys.V1 + "max-queues", trace)
    if (
        parent.get(keys.FAIL_ON_EXCEEDING)
        and java.f32(v1_parents.next_leaf_fraction(parent) + _children_fraction(parent))
        > parent.effective_share("").fraction
    ):
        raise CannotCreate(f"all the capacity of {parent.path} is handed out", parent.key(keys.FAIL_ON_EXCEEDING))
    v1_parents.grant_capacity(parent, name)
    if "" in leaf.unfunded_labels:
        detail += "; it is guaranteed nothing, since its parent's capacity is all handed out"
    return _attach(leaf, detail, trace)


def _children_fraction(parent: YarnQueue) -> float:
    """Returns the children's total absolute capacity.

    The sum is reused only for legacy percentages, the one kind of share that a new sibling leaves unchanged.
    """
    tree = parent.tree
    is_steady = (
        tree.is_legacy
        and not parent.is_absolute
        and parent.cached(legacy_shares.child_capacity_types, "") <= {configured_shares.CapacityType.PERCENT}
    )
    return parent.fold_children(
        _add_fractions, 0.0, "", while_same=parent.effective_share("") if is_steady else tree.generation
    )


def _add_fractions(total: float, children: Sequence[YarnQueue], label: str) -> float:
    return java.f32_sum((child.effective_share(label).fraction for child in children), total)


def _check_max_queues(parent: YarnQueue, limit: str, trace: Trace) -> str:
    """Raises CannotCreate if the parent is full. Otherwise returns words such as "child 3 of at most 1,000"."""
    maximum, count = parent.value(limit), len(parent.child_queues)
    deciding = (CandidateStatus.WINS, CandidateStatus.INVALID)
    first = next(candidate for candidate in maximum.candidates if candidate.status in deciding)
    if first.status is CandidateStatus.INVALID:
        key = first.origin.key if first.origin else ""
        if key in parent.tree.config.unresolved:
            _note_if_unsure(caveats.unknown_variable_finding(parent.tree, key), trace)
        trace.fail_creation(first.why, key)
    if count >= maximum.value:
        raise CannotCreate(
            f"{parent.path} allows {maximum.value:,} children, static ones included, and has {count:,}",
            parent.deciding_key(limit),
        )
    return f"child {count + 1:,} of at most {maximum.value:,}"


def _build_queue(parent: YarnQueue, name: str, creation_method: CreationMethod, trace: Trace) -> YarnQueue:
    if parent.depth == MAX_DEPTH:
        raise CannotCreate(f"queueconf does not model more than {MAX_DEPTH} levels")
    queue = YarnQueue(parent.tree, parent, name, creation_method)
    parent.tree.note_templates(queue)
    for refusal in (
        *queues.check_labels_within_parent(queue),
        *cluster.check_defaults_for_new_queue(queue),
        *_check_against_unknown_maximum(queue),
        *queues.check_construction(queue),
    ):
        _note_if_unsure(refusal, trace)
        if refusal.code in CAUGHT_ERRORS:
            raise CannotCreate(refusal.message, refusal.key)
        if refusal.severity is Severity.ERROR:
            trace.fail_creation(refusal.message, refusal.key)
    return queue


def _check_vectors(queue: YarnQueue, trace: Trace) -> None:
    """Crashes on a bad vector. The new queue is in the tree by then, so every later division fails too."""
    for refusal in queues.check_vectors(queue):
        _note_if_unsure(refusal, trace)
        if refusal.severity is Severity.ERROR:
            trace.crash(refusal.message, refusal.key)


def _check_against_unknown_maximum(queue: YarnQueue) -> Iterator[Finding]:
    for name, resource, amount in allocations.amounts_above_cluster(queue, assumed=True):
        size = format_amount(resource, amount)
        default = format_amount(resource, queue.tree.cluster_maximum(resource).value)
        effect = "hangs" if queue.tree.release.creates_queue_before_checks else "brings the ResourceManager down"
        message = (
            f"{queue.path} would allow containers of {size}. The job that creates it {effect} unless "
            f"{keys.SITE_FILE} raises the cluster's maximum, which is {default} by default."
        )
        yield queue_finding(
            queue, "allocation-above-cluster", name, message, condition=allocations.site_condition(resource, amount)
        )


def _note_if_unsure(refusal: Finding, trace: Trace) -> None:
    if refusal.condition or refusal.prevents_verdict:
        trace.possible_refusals.append(refusal)
        note_possible_refusal(refusal, trace)


def note_possible_refusal(refusal: Finding, trace: Trace) -> None:
    text = "YARN may be unable to build the new queue"
    if refusal.condition:
        text = f"YARN can build the new queue only if {refusal.condition}"
    trace.doubt(text, refusal.message, refusal.key)


def _attach(queue: YarnQueue, detail: str, trace: Trace) -> YarnQueue:
    tree, parent = queue.tree, queue.parent
    assert parent
    _check_vectors(queue, trace)
    if tree.find(queue.path) or queue.path in tree.hidden_queues:
        detail += "; YARN does not find the one that exists by this name, and makes a second"
    else:
        trace.created.append(queue.path)
    if queue.path_had_other_kind:
        detail += f"; it keeps what templates wrote for an earlier {'parent' if queue.is_leaf else 'leaf'} at this path"
    trace.new_queues.append(queue)
    tree.add(queue)
    trace.add(StepResult.CREATED, f"{'Leaf' if queue.is_leaf else 'Parent'} {queue.name} under {parent.path}", detail)
    if tree.is_legacy and tree.release.has_weights and len(parent.cached(legacy_shares.child_capacity_types, "")) > 1:
        trace.crash(siblings.mixed_capacity_finding(parent).message, queue.deciding_key("capacity"))
    if len(parent.child_queues) == 1:
        _check_vectors(parent, trace)
    if (own := queue.effective_share("")).fraction > own.maximum_fraction:
        text = (
            f"It is guaranteed {format_percent(own.fraction)} of the cluster, "
            f"but may use only {format_percent(own.maximum_fraction)}"
        )
        trace.add(StepResult.NOTED, text, key=queue.deciding_key("maximum-capacity"))
    return queue
