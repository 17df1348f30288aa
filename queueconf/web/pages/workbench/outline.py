"""The visible part of the queue tree. It stays small however many queues there are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Protocol
from urllib.parse import parse_qsl, urlencode

from django.http import HttpRequest

from queueconf.core.protocols.tree import Queue, Share, Tree, lineage
from queueconf.core.results.findings import Severity
from queueconf.core.results.provenance import format_percent
from queueconf.core.results.traces import JobOutcome
from queueconf.web.common.locations import Location, parse_whole_number
from queueconf.web.pages.workbench.scope import Scope

CHILDREN_PER_PAGE = 50
ROWS_AT_FIRST = 40
MOST_MATCHES = 100
DEEPEST_INDENT = 10
# The page's script sends back the open branches, each with the index of its first visible child.
BRANCHES_HEADER = "X-Open-Branches"


@dataclass(frozen=True)
class QueueRow:
    queue: Queue
    indent: int
    url: str
    # None in a tree that has no shares.
    share: Share | None
    # The share on the draft's base, where it reads differently.
    was: str
    expanded: bool
    selected: bool
    edited: bool
    new: bool
    moved: bool
    severity: Severity | None


@dataclass(frozen=True)
class PagingRow:
    """Leads to another page of a parent's children."""

    parent: str
    indent: int
    url: str
    first: int
    label: str


class SimulatedRun(Protocol):
    @property
    def outcomes(self) -> Sequence[JobOutcome]: ...

    @property
    def tree_before(self) -> Tree:
        """As it was before the last step."""


def wants_only_outline(request: HttpRequest) -> bool:
    return request.headers.get("HX-Target") == "outline"


class Outline:
    def __init__(
        self,
        request: HttpRequest,
        scope: Scope,
        here: Location,
        tree: Tree,
        selected: Queue | None,
        simulated: SimulatedRun | None = None,
    ) -> None:
        self._scope, self._here, self._tree = scope, here, tree
        self._simulated = simulated
        self._selected = selected.path if selected else None
        self._problems = scope.problems_if_quick
        self.partition = here["partition"] if here["partition"] in tree.partitions else ""
        self.partitions = list(tree.partitions)
        self.total = tree.partitions.get(self.partition)
        self.other_state = here.without("find", "partition")
        created = [tree.find(path) for outcome in (simulated.outcomes if simulated else ()) for path in outcome.created]
        self._open = self._open_branches(request, selected, created)
        self.search = here["find"].strip().lower()
        self.rows = self._matches() if self.search else list(self._branch(None, tree.roots, 0))

    @property
    def compared_with(self) -> str:
        """What the old figures are of."""
        if self._simulated:
            return "before this step" * (self._simulated.tree_before is not self._tree)
        return str(self._scope.revision) if self._scope.base else ""

    @property
    def branches(self) -> str:
        return urlencode(self._open)

    @property
    def is_cut_short(self) -> bool:
        return bool(self.search) and len(self.rows) == MOST_MATCHES

    def _open_branches(
        self, request: HttpRequest, selected: Queue | None, created: Sequence[Queue | None]
    ) -> dict[str, int]:
        sent = request.headers.get(BRANCHES_HEADER)
        if sent is None:
            branches = _initially_open_branches(self._tree) | ({selected.path: 0} if selected else {})
        else:
            branches = {path: parse_whole_number(first) for path, first in parse_qsl(sent)}
        if not wants_only_outline(request):
            branches = {above.path: 0 for queue in created for above in lineage(queue)[:-1]} | branches
            for queue in lineage(selected):
                siblings = queue.parent.children if queue.parent else self._tree.roots
                index = next((i for i, each in enumerate(siblings) if each.path == queue.path), 0)
                branches[queue.parent.path if queue.parent else ""] = index - index % CHILDREN_PER_PAGE
        return branches

    def _matches(self) -> list[QueueRow | PagingRow]:
        found = (queue for queue in self._tree.walk() if self.search in queue.path.lower())
        return [self._row(queue, 0, expanded=False) for queue in islice(found, MOST_MATCHES)]

    def _branch(self, parent: Queue | None, children: Sequence[Queue], depth: int) -> Iterator[QueueRow | PagingRow]:
        path, indent = parent.path if parent else "", min(depth, DEEPEST_INDENT)
        first = self._open.get(path, 0)
        first = first if first < len(children) else 0
        end = first + CHILDREN_PER_PAGE

        def more(start: int, label: str) -> PagingRow:
            return PagingRow(path, indent, self._url(children[start]), start, label)

        if first:
            yield more(max(0, first - CHILDREN_PER_PAGE), f"{first:,} earlier")
        for queue in children[first:end]:
            expanded = queue.path in self._open and queue.has_children
            yield self._row(queue, indent, expanded=expanded)
            if expanded:
                yield from self._branch(queue, queue.children, depth + 1)
        if end < len(children):
            yield more(end, f"{len(children) - end:,} more")

    def _row(self, queue: Queue, indent: int, *, expanded: bool) -> QueueRow:
        base, path, paths = self._scope.base, queue.path, self._scope.content.spec.paths
        share = queue.share(self.partition) if self.partitions else None
        former = self._scope.moves.before(path)
        earlier = self._simulated.tree_before if self._simulated else base.tree if base else None
        before = earlier.find(path if self._simulated else former) if earlier else None
        is_new = earlier is not None and before is None and bool(self._simulated or not queue.dynamic)
        before = before if earlier and self.partition in earlier.partitions else None
        was = format_percent(before.share(self.partition).fraction) if before else ""
        return QueueRow(
            queue=queue,
            indent=indent,
            url=self._url(queue),
            share=share,
            was=was if share and was != format_percent(share.fraction) else "",
            expanded=expanded,
            selected=path == self._selected,
            edited=base is not None and base.spec.queues.get(former) != self._scope.content.spec.queues.get(path),
            new=is_new,
            moved=former not in ("", path)
            and paths.join(self._scope.moves.before(paths.parent(path)), queue.name) != former,
            severity=self._problems.worst.get(path) if self._problems else None,
        )

    def _url(self, queue: Queue) -> str:
        return self._here.with_query(queue=queue.path, open="")


def _initially_open_branches(tree: Tree) -> dict[str, int]:
    """Opens whole levels while the rows last. A lone root is always open."""
    branches: dict[str, int] = {}
    level, rows = tree.roots, len(tree.roots)
    while level and rows <= ROWS_AT_FIRST:
        below = [child for queue in level for child in queue.children]
        if rows == 1 or rows + len(below) <= ROWS_AT_FIRST:
            branches |= {queue.path: 0 for queue in level if queue.has_children}
        level, rows = below, rows + len(below)
    return branches
