"""Works out the four figures at the top of a queue's page."""

from typing import TYPE_CHECKING

from queueconf.core.protocols.tree import Highlight
from queueconf.core.resources.amounts import MEMORY, Resources, format_amount
from queueconf.core.results.provenance import format_percent, format_value
from queueconf.core.text.words import format_count
from queueconf.schedulers.yarn import keys

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.queue import YarnQueue


def queue_highlights(queue: "YarnQueue", label: str) -> list[Highlight]:
    own = queue.effective_share(label)
    return [
        _resources_highlight(queue, "Guaranteed", own.guaranteed, own.fraction),
        _resources_highlight(queue, "May grow to", own.maximum, own.maximum_fraction),
        _user_limit_highlight(queue, label) if queue.is_leaf else _children_highlight(queue),
        _submitters_highlight(queue),
    ]


def _resources_highlight(queue: "YarnQueue", title: str, amounts: Resources, fraction: float) -> Highlight:
    memory, *others = amounts.parts()
    return Highlight(title, memory, " · ".join([*others, format_percent(fraction)]), queue.tree.size_assumed)


def _user_limit_highlight(queue: "YarnQueue", label: str) -> Highlight:
    """Gives the user limit before YARN rounds it up to whole containers, which depends on what the user asks for."""
    own, factor = queue.effective_share(label), queue.get("user-limit-factor")
    memory, detail = own.maximum[MEMORY], "the whole maximum"
    is_unlimited = queue.tree.release.has_unlimited_factor and (factor == -1 or not own.guaranteed)
    if not is_unlimited and (by_factor := own.guaranteed[MEMORY] * factor) < memory:
        memory, detail = int(max(by_factor, 0)), f"{format_value(factor)} × guaranteed"
    return Highlight("One user may take about", format_amount(MEMORY, memory), detail, queue.tree.size_assumed)


def _children_highlight(queue: "YarnQueue") -> Highlight:
    return Highlight(
        "Children", f"{len(queue.children):,}", "more are created on demand" if queue.creates_queues else ""
    )


def _submitters_highlight(queue: "YarnQueue") -> Highlight:
    title, access = "Who may submit", queue.value(keys.SUBMIT_ACL).effective
    switch = queue.tree.settings.value(keys.ACL_ENABLE)
    if access.value.everyone and not access.spelling:
        return Highlight(title, "Everyone", access.note)
    if not switch.value:
        return Highlight(title, "Everyone", "while ACLs are off" if switch.assumed else "ACLs are off", switch.assumed)
    if access.spelling:
        return Highlight(title, "Cannot tell", "another authorizer decides")
    users, groups = access.value.users, access.value.groups
    counts = [format_count(len(names), word) for word, names in (("user", users), ("group", groups)) if names]
    return Highlight(title, ", ".join(counts) or "Nobody", ", ".join(users + groups))
