"""What the reservation system reads of a plan queue at a start. While it is off, nothing reads those keys."""

from collections.abc import Iterator

from queueconf.core.results.findings import Finding
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check.codes import queue_finding
from queueconf.schedulers.yarn.check.parsing import check_parses
from queueconf.schedulers.yarn.resolve.property_row import RM_PACKAGE, QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.special_lookups import has_invalid_value

# The numbers that each of Hadoop's own classes reads, by the key that chooses the class.
_READ_BY: dict[str, dict[str, tuple[str, ...]]] = {
    "reservation-policy": {
        "CapacityOverTimePolicy": ("average-capacity", "instantaneous-max-capacity", "reservation-window"),
        "NoOverCommitPolicy": (),
    },
    "reservation-planner": {"planning.SimpleCapacityReplanner": ("reservation-enforcement-window",)},
    "reservation-agent": {"planning.AlignedPlannerWithGreedy": (), "planning.GreedyReservationAgent": ()},
}


def check_plan_queue(queue: YarnQueue) -> Iterator[Finding]:
    """Checks the keys that the reservation system reads of a plan queue at a start. While it is off, nothing does."""
    tree = queue.tree
    is_known = tree.config.knows(keys.RESERVATIONS)
    if queue.kind is not QueueKind.PLAN or tree.running or (is_known and not tree.get(keys.RESERVATIONS)):
        return
    condition = "" if is_known else f"{keys.RESERVATIONS} is off"
    for choice, classes in _READ_BY.items():
        names = classes.get(queue.get(choice).removeprefix(RM_PACKAGE + "reservation."))
        if names is None:
            message = f"queueconf cannot tell whether the reservation system can load {queue.get(choice)}."
            yield queue_finding(queue, "not-modelled", choice, message, condition=condition)
        for name in names or ():
            if is_known:
                yield from check_parses(
                    tree, queue.path, queue.key(name), queue.row(name)[0].type, queue.parse_context("")
                )
            elif has_invalid_value(queue.value(name)):
                message = f"{name} of {queue.path} is no number, so YARN would not start with the reservation system."
                yield queue_finding(queue, "bad-value", name, message, condition=condition)
