"""The head of a queue's panel."""

from dataclasses import dataclass

from queueconf.core.findings import Finding
from queueconf.core.scheduler import Highlight, Queue
from queueconf.web.workbench.scope import Scope


@dataclass(frozen=True)
class Tile:
    highlight: Highlight
    # The text on the draft's base, where it differs.
    was: str


def on_base(scope: Scope, queue: Queue) -> Queue | None:
    return scope.base.tree.find(queue.path) if scope.base else None


def tiles(scope: Scope, queue: Queue, partition: str, before: Queue | None) -> list[Tile]:
    comparable = before and scope.base and partition in scope.base.tree.partitions
    old = {each.label: each.text for each in before.highlights(partition)} if before and comparable else {}
    return [
        Tile(each, was if (was := old.get(each.label, "")) != each.text else "") for each in queue.highlights(partition)
    ]


def findings_of(scope: Scope, path: str) -> list[tuple[int, Finding]]:
    """Each with its place among all findings, by which its fix is asked for."""
    checks = scope.content.checks_if_quick
    return [(index, each) for index, each in enumerate(checks.findings if checks else ()) if each.queue == path]
