"""Which queues a page lists, and in which order."""

import math
import re
from collections.abc import Sequence
from functools import cached_property

from queueconf.core.protocols.tree import Queue, Tree, lineage
from queueconf.core.resources.amounts import Resources
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.locations import Location
from queueconf.web.pages.configure.tables.cells import effective_value, invalid_candidate, properties_of

FILTER_PARAMETERS = ("find", "under", "kind")
DYNAMIC = "dynamic"
BY_PATH = "queue"
MOST_PARENTS_OFFERED = 200
NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")

SortKey = tuple[tuple[float, ...], str]


class QueueFilter:
    def __init__(self, tree: Tree, here: Location) -> None:
        self._every = list(tree.walk())
        find, under, kind = here["find"].strip().lower(), here["under"].strip(), here["kind"]
        self.is_narrowed = bool(find or under or kind)
        self.unknown_top = under if under and not tree.find(under) else ""
        self.queues = [
            queue
            for queue in self._every
            if find in queue.path.lower()
            and (not under or any(each.path == under for each in lineage(queue)))
            and kind in ("", *_kinds(queue))
        ]

    @cached_property
    def kinds(self) -> list[str]:
        return sorted({kind for queue in self._every for kind in _kinds(queue)})

    @cached_property
    def parents(self) -> list[str]:
        """To suggest as a subtree: those nearest the top."""
        parents = dict.fromkeys(queue.parent for queue in self._every if queue.parent)
        return [each.path for each in sorted(parents, key=lambda each: len(lineage(each)))][:MOST_PARENTS_OFFERED]


def _kinds(queue: Queue) -> tuple[str, ...]:
    return (queue.kind, DYNAMIC) if queue.dynamic else (queue.kind,)


def sort_queues(content: EvaluatedSpec, queues: Sequence[Queue], by: str, *, descending: bool) -> list[Queue]:
    """Equal values keep the order of the tree, and queues without a value come last either way."""
    ranks = [
        (_text_sort_key(queue.path) if by == BY_PATH else _value_sort_key(content, queue, by), queue)
        for queue in queues
    ]
    ranked = sorted(((rank, queue) for rank, queue in ranks if rank), key=lambda pair: pair[0], reverse=descending)
    return [queue for _, queue in ranked] + [queue for rank, queue in ranks if not rank]


def _value_sort_key(content: EvaluatedSpec, queue: Queue, name: str) -> SortKey | None:
    resolved = effective_value(content, queue, name)
    if resolved is None or invalid_candidate(resolved):
        return None
    value = resolved.value
    if isinstance(value, Resources):
        amount: tuple[float, ...] | None = tuple(value.plain().values())
    elif isinstance(value, int | float) or (isinstance(value, str) and NUMBER.fullmatch(value)):
        amount = (float(value),)
    else:
        amount = properties_of(content).amount(value)
    return (amount, "") if amount and not any(map(math.isnan, amount)) else _text_sort_key(resolved.text)


def _text_sort_key(text: str) -> SortKey:
    """After all numbers, and with team-9 before team-10."""
    return (math.inf,), re.sub("[0-9]+", lambda digits: digits[0].zfill(20), text.casefold())
