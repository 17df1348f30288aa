"""Filters a tree's queues by path, subtree and kind, and sorts them by a column."""

import math
import re
from collections.abc import Sequence

from queueconf.core.protocols.tree import Queue, Tree, lineage
from queueconf.core.resources.amounts import Resources
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.locations import Location
from queueconf.web.pages.common.spreadsheet import NUMBER
from queueconf.web.pages.configure.tables.cells import effective_value, invalid_candidate

FILTER_PARAMETERS = ("find", "under", "kind")
# The value of the query parameter `sort` for the first column.
BY_PATH = "queue"
MAX_SUGGESTED_PARENTS = 200

# Numbers to compare first, and then a text.
SortKey = tuple[tuple[float, ...], str]


class QueueFilter:
    """The queues that match the URL's filters, in the order of the tree, and the choices for those filters."""

    def __init__(self, tree: Tree, here: Location) -> None:
        self._all_queues = list(tree.walk())
        find, under, kind = here["find"].strip().lower(), here["under"].strip(), here["kind"]
        self.is_active = bool(find or under or kind)
        self.unknown_subtree = under if under and not tree.find(under) else ""
        self.queues = [
            queue
            for queue in self._all_queues
            if find in queue.path.lower()
            and (not under or any(ancestor.path == under for ancestor in lineage(queue)))
            and kind in ("", *_kinds(queue))
        ]

    def kinds(self) -> list[str]:
        return sorted({kind for queue in self._all_queues for kind in _kinds(queue)})

    def suggested_parents(self) -> list[str]:
        """Those nearest the top come first."""
        parents = dict.fromkeys(queue.parent for queue in self._all_queues if queue.parent)
        top_first = sorted(parents, key=lambda queue: len(lineage(queue)))
        return [parent.path for parent in top_first[:MAX_SUGGESTED_PARENTS]]


def _kinds(queue: Queue) -> tuple[str, ...]:
    return (queue.kind, "dynamic") if queue.dynamic else (queue.kind,)


def sort_queues(content: EvaluatedSpec, queues: Sequence[Queue], by: str, *, descending: bool) -> list[Queue]:
    """Equal values keep the order of the tree, and queues without a value come last either way."""
    keyed = [(_sort_key(content, queue, by), queue) for queue in queues]
    with_value = sorted(((key, queue) for key, queue in keyed if key), key=lambda pair: pair[0], reverse=descending)
    return [queue for _, queue in with_value] + [queue for key, queue in keyed if not key]


def _sort_key(content: EvaluatedSpec, queue: Queue, column: str) -> SortKey | None:
    if column == BY_PATH:
        return _text_sort_key(queue.path)
    resolved = effective_value(content, queue, column)
    if resolved is None or invalid_candidate(resolved):
        return None
    value = resolved.value
    if isinstance(value, Resources):
        amount: tuple[float, ...] | None = tuple(({kind.name: 0 for kind in value.types} | value.plain()).values())
    elif isinstance(value, int | float) or (isinstance(value, str) and NUMBER.fullmatch(value)):
        amount = (float(value),)
    else:
        amount = content.scheduler.editors.properties.amount(value)
    return (amount, "") if amount and not any(map(math.isnan, amount)) else _text_sort_key(resolved.text)


def _text_sort_key(text: str) -> SortKey:
    """Sorts a text after all numbers, and team-9 before team-10."""
    return (math.inf,), re.sub("[0-9]+", lambda digits: digits[0].zfill(20), text.casefold())
