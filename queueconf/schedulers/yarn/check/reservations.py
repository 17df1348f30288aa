"""What the reservation system reads of a plan queue at a start. While it is off, nothing reads those keys."""

from collections.abc import Iterator

from queueconf.core.results.findings import Finding
from queueconf.schedulers.yarn.check.codes import about
from queueconf.schedulers.yarn.check.parsing import unparsable
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.scheduler_wide import RESERVATIONS
from queueconf.schedulers.yarn.resolve.special import is_broken
from queueconf.schedulers.yarn.resolve.table import RM, Kind

# The numbers that each of Hadoop's own classes reads, by the key that chooses the class.
_READ_BY: dict[str, dict[str, tuple[str, ...]]] = {
    "reservation-policy": {
        "CapacityOverTimePolicy": ("average-capacity", "instantaneous-max-capacity", "reservation-window"),
        "NoOverCommitPolicy": (),
    },
    "reservation-planner": {"planning.SimpleCapacityReplanner": ("reservation-enforcement-window",)},
    "reservation-agent": {"planning.AlignedPlannerWithGreedy": (), "planning.GreedyReservationAgent": ()},
}


def plan_values(queue: YarnQueue) -> Iterator[Finding]:
    tree = queue.tree
    is_known = tree.config.knows(RESERVATIONS)
    if queue.kind is not Kind.PLAN or tree.running or (is_known and not tree.get(RESERVATIONS)):
        return
    condition = "" if is_known else f"{RESERVATIONS} is off"
    for choice, classes in _READ_BY.items():
        names = classes.get(queue.get(choice).removeprefix(RM + "reservation."))
        if names is None:
            message = f"queueconf cannot tell whether the reservation system can load {queue.get(choice)}."
            yield about(queue, "not-modelled", choice, message, condition=condition)
        for name in names or ():
            if is_known:
                yield from unparsable(tree, queue.path, queue.key(name), queue.row(name)[0].type, queue.reading(""))
            elif is_broken(queue.value(name)):
                message = f"{name} of {queue.path} is no number, so YARN would not start with the reservation system."
                yield about(queue, "bad-value", name, message, condition=condition)
