"""A role's headline figures, and the few words for its row."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from queueconf.core.protocols.tree import Highlight
from queueconf.core.results.provenance import format_percent
from queueconf.schedulers.mesos import keys
from queueconf.schedulers.mesos.amounts import UNKNOWN, in_usual_order, spelled
from queueconf.schedulers.mesos.resolve.properties import RELATIVE_WEIGHT
from queueconf.schedulers.mesos.resolve.rollup import CONSUMED

if TYPE_CHECKING:
    from queueconf.schedulers.mesos.resolve.role import Role


def summary(role: "Role") -> str:
    """It asks for no roll-up, since every row of the tree has one."""
    weight = role.value(keys.WEIGHT)
    words = [f"weight {weight.text}"] * weight.source.is_own
    if role.is_nested and (role.limits or role.guarantees):
        words.append("planned quota")
    elif role.limits or role.guarantees:
        first = in_usual_order(amounts := role.limits or role.guarantees)[0]
        words.append(f"{'≤' if role.limits else '≥'} {spelled(first, amounts[first])} {first}")
    return " · ".join(words) or "in the snapshot" * (role.path not in role.tree.spec.queues and not role.dynamic)


def of(role: "Role") -> list[Highlight]:
    part = f"{role.value(RELATIVE_WEIGHT).text} among its siblings"
    return [Highlight("Weight", role.value(keys.WEIGHT).text, part), *_consumption(role)]


def _consumption(role: "Role") -> Iterator[Highlight]:
    top, consumed = role.top, role.value(CONSUMED)
    whose = f"the limit of {top.path}" if role.is_nested else "its limit"
    if consumed.value is UNKNOWN:
        yield Highlight(
            "Limits", str(top.limits or "unlimited"), f"set on {top.path}" * bool(role.is_nested and top.limits)
        )
        yield Highlight("Consumed", consumed.text, consumed.note, consumed.assumed)
        return
    for resource in in_usual_order({*top.limits, "cpus", "mem"}):
        amount, label = consumed.value.of(resource), f"Consumed {resource}"
        if resource not in top.limits:
            yield Highlight(label, spelled(resource, amount), "no limit")
            continue
        limit, of_top = top.limits[resource], top.value(CONSUMED).value
        # A reply of /roles can have a role and lack its ancestors.
        if of_top is UNKNOWN:
            detail = f"under {whose}, of which the snapshot does not tell what is left"
        elif (whole := of_top.of(resource)) > limit:
            detail = f"{top.path} is {spelled(resource, whole - limit)} over its limit"
        else:
            part = f"{format_percent(float(amount / limit))} of " if limit else "at "
            detail = f"{part}{whose}, {spelled(resource, limit - whole)} left"
        yield Highlight(label, f"{spelled('', amount)} of {spelled(resource, limit)}", detail)
