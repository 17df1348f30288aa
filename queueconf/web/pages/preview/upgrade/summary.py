"""Groups an upgrade's effects by property, since another version tends to do the same thing to every queue."""

from collections.abc import Iterable
from typing import NamedTuple

from queueconf.core.changes.impact.model import QueueImpact
from queueconf.core.changes.impact.queue_comparison import QUEUE
from queueconf.web.pages.workbench.badge import Badge


class ValueChange(NamedTuple):
    """The queues on which a property goes from one value to another."""

    before: str | None
    after: str | None
    paths: list[str]


def group_by_property(queues: Iterable[QueueImpact]) -> dict[str, list[ValueChange]]:
    """Returns the changes of each property, the commonest first. Queues that appear or disappear are left out."""
    paths: dict[str, dict[tuple[str | None, str | None], list[str]]] = {}
    for queue in queues:
        for effect in queue.effects:
            if queue.kind_before and queue.kind_after and effect.name != QUEUE:
                paths.setdefault(effect.name, {}).setdefault((effect.before, effect.after), []).append(queue.path)
    return {
        name: sorted(
            (ValueChange(before, after, affected) for (before, after), affected in by_values.items()),
            key=lambda change: -len(change.paths),
        )
        for name, by_values in paths.items()
    }


def kind_change_badge(queue: QueueImpact) -> Badge:
    """Describes a queue that appears, disappears or changes its kind."""
    if not queue.kind_before:
        return Badge("dynamic queue counted", "purple") if queue.dynamic else Badge("new queue", "green")
    if not queue.kind_after:
        return Badge("dynamic queue left out", "purple") if queue.dynamic else Badge("queue removed", "red")
    return Badge(f"{queue.kind_before} → {queue.kind_after}", "amber")
