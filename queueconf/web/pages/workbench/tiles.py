"""The head of a queue's panel."""

from dataclasses import dataclass

from queueconf.core.protocols.tree import Highlight, Queue
from queueconf.web.pages.workbench.problems import Problem
from queueconf.web.pages.workbench.scope import Scope


@dataclass(frozen=True)
class Tile:
    highlight: Highlight
    # The text on the draft's base, where it differs.
    was: str


def queue_tiles(scope: Scope, queue: Queue, partition: str, before: Queue | None) -> list[Tile]:
    comparable = before and scope.base and partition in (scope.base.tree.partitions or [""])
    old = {each.label: each.text for each in before.highlights(partition)} if before and comparable else {}
    return [
        Tile(each, was if (was := old.get(each.label, "")) != each.text else "") for each in queue.highlights(partition)
    ]


def problems_of(scope: Scope, path: str) -> list[Problem]:
    problems = scope.problems_if_quick
    return [each for each in (problems.unwaived if problems else ()) if each.finding.queue == path]
