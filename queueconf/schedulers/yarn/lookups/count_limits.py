"""The limits on the number of applications, whatever their size."""

from collections.abc import Iterator

from queueconf.core.protocols.lookups import AppLimit, LimitOutcome
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.yarn import java
from queueconf.schedulers.yarn.lookups.addresses import address_to_edit
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.settings import key_for
from queueconf.schedulers.yarn.resolve.special_lookups import has_invalid_value
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.applications import user_parallel_limit

PARALLEL = "max-parallel-apps"


def limits(leaf: YarnQueue, user: str) -> Iterator[AppLimit]:
    tree = leaf.tree
    most, address = tree.get("maximum-applications"), tree.settings.address("maximum-applications")
    yield AppLimit(
        "Applications in the cluster", _text(most), _count(most), _count(most), LimitOutcome.REJECTED, address
    )
    yield _of_leaf(leaf, "Applications in the queue", "maximum-applications", for_each_user=False)
    yield _of_leaf(leaf, "Applications of one user", "maximum-applications-per-user", for_each_user=True)
    yield _of_user(tree, user)
    for queue in leaf.lineage():
        most = queue.get(PARALLEL)
        if queue is leaf or most != java.INT_MAX:
            name = f"Parallel applications in {'the queue' if queue is leaf else queue.path}"
            yield AppLimit(
                name, _text(most), _count(most), _count(most), LimitOutcome.HELD, address_to_edit(queue, PARALLEL)
            )


def _each_alone(allowed: int | None) -> int | None:
    """A limit for each user holds back users with one application only if it allows none."""
    return 0 if allowed == 0 else None


def _count(most: int) -> int | None:
    return None if most == java.INT_MAX else max(most, 0)


def _text(most: int) -> str:
    return "no limit" if most == java.INT_MAX else f"{most:,}"


def _of_leaf(leaf: YarnQueue, title: str, name: str, *, for_each_user: bool) -> AppLimit:
    most = leaf.value(name)
    address = address_to_edit(leaf, "user-limit-factor" if for_each_user and leaf.dynamic else name)
    if leaf.is_v1_leaf and leaf.tree.release.has_full_v1_leaves:
        return AppLimit(
            title, _text(most.value), None, None, LimitOutcome.REJECTED, address, "not enforced on a v1 leaf"
        )
    one = _count(most.value)
    everyone = _each_alone(one) if for_each_user else one
    return AppLimit(title, _text(most.value), one, everyone, LimitOutcome.REJECTED, address, most.trail, most.assumed)


def _of_user(tree: YarnTree, user: str) -> AppLimit:
    usual, (most, key) = tree.settings.value(f"user.{PARALLEL}"), user_parallel_limit(tree, user)
    is_own = key != key_for(f"user.{PARALLEL}")
    if most is None or has_invalid_value(usual):
        raise InputError(f"A user's {PARALLEL} is not a whole number, so a submission would bring YARN down.")
    address = tree.config.origin(key).address
    detail = f"set for {user}, in all queues together" if is_own else "in all queues together"
    everyone = _each_alone(_count(usual.value))
    return AppLimit(
        "Parallel applications of one user", _text(most), _count(most), everyone, LimitOutcome.HELD, address, detail
    )
