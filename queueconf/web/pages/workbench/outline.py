"""Builds the queue tree in the side pane. It has rows only for open branches, so it stays small in any cluster."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

from django.http import HttpRequest

from queueconf.core.protocols.tree import Queue, Share, Tree, lineage
from queueconf.core.results.findings import Severity
from queueconf.core.results.provenance import Assumption, format_percent
from queueconf.web.common.locations import Location, parse_whole_number
from queueconf.web.pages.workbench.badge import Badge
from queueconf.web.pages.workbench.scope import Scope

CHILDREN_PER_PAGE = 50
MAX_INITIAL_ROWS = 40
MAX_MATCHES = 100
MAX_INDENT = 10
# The page's script sends back the open branches, each with the index of its first visible child.
BRANCHES_HEADER = "X-Open-Branches"


class QueueRow(NamedTuple):
    queue: Queue
    indent: int
    url: str
    # None in a tree that has no shares.
    share: Share | None
    # The percentage before the draft or the simulated step, or "" if it reads the same.
    was: str
    expanded: bool
    selected: bool
    badge: Badge | None
    # Of the queue's worst problem.
    severity: Severity | None


class PagingRow(NamedTuple):
    """A link to another page of a parent's children, which starts at the index `first`."""

    parent: str
    indent: int
    url: str
    first: int
    label: str


def wants_only_outline(request: HttpRequest) -> bool:
    return request.headers.get("HX-Target") == "outline"


class Outline:
    """The visible rows of a tree, compared with the draft's base.

    The simulator compares them with `before_step` instead, and has the branches of the `created` paths opened.
    """

    def __init__(
        self,
        scope: Scope,
        here: Location,
        tree: Tree,
        selected: Queue | None,
        *,
        before_step: Tree | None = None,
        created: Iterable[str] = (),
    ) -> None:
        self._scope, self._here, self._tree = scope, here, tree
        self._is_simulated = before_step is not None
        self._old_tree = before_step or (scope.base.tree if scope.base else None)
        self._selected = selected.path if selected else None
        self._problems = scope.problems_if_quick
        self.partition = here["partition"] if here["partition"] in tree.partitions else ""
        self.partitions = list(tree.partitions)
        self.total = tree.partitions.get(self.partition)
        self._open = self._open_branches(selected, created)
        self.branches = urlencode(self._open)
        self.search = here["find"].strip().lower()
        self.rows = self._matches() if self.search else list(self._branch(None, tree.roots, 0))
        self.is_cut_short = bool(self.search) and len(self.rows) == MAX_MATCHES

    @property
    def hidden_fields(self) -> dict[str, str]:
        """The query parameters that the form for filter and partition must keep."""
        return self._here.without("find", "partition")

    @property
    def compared_with(self) -> str:
        """Says what the struck-out figures belong to, or is "" if there can be none."""
        if self._is_simulated:
            return "" if self._old_tree is self._tree else "before this step"
        return str(self._scope.revision) if self._scope.base else ""

    @property
    def size_assumption(self) -> Assumption | None:
        return next((assumed for assumed in self._scope.content.tree.assumptions if assumed.subject == "nodes"), None)

    def _open_branches(self, selected: Queue | None, created: Iterable[str]) -> dict[str, int]:
        """Returns the index of the first visible child, by the path of each open parent."""
        sent = self._scope.request.headers.get(BRANCHES_HEADER)
        if sent is None:
            branches = _initially_open_branches(self._tree) | ({selected.path: 0} if selected else {})
        else:
            branches = {path: parse_whole_number(first) for path, first in parse_qsl(sent)}
        if not wants_only_outline(self._scope.request):
            branches = {above.path: 0 for path in created for above in lineage(self._tree.find(path))[:-1]} | branches
            for queue in lineage(selected):
                siblings = queue.parent.children if queue.parent else self._tree.roots
                index = next((index for index, sibling in enumerate(siblings) if sibling.path == queue.path), 0)
                branches[queue.parent.path if queue.parent else ""] = index - index % CHILDREN_PER_PAGE
        return branches

    def _matches(self) -> list[QueueRow | PagingRow]:
        found = (queue for queue in self._tree.walk() if self.search in queue.path.lower())
        return [self._row(queue, 0, expanded=False) for queue in islice(found, MAX_MATCHES)]

    def _branch(self, parent: Queue | None, children: Sequence[Queue], depth: int) -> Iterator[QueueRow | PagingRow]:
        path, indent = parent.path if parent else "", min(depth, MAX_INDENT)
        first = self._open.get(path, 0)
        first = first if first < len(children) else 0
        previous, end = max(0, first - CHILDREN_PER_PAGE), first + CHILDREN_PER_PAGE
        if first:
            yield PagingRow(path, indent, self._url(children[previous]), previous, f"{first:,} earlier")
        for queue in children[first:end]:
            expanded = queue.path in self._open and queue.has_children
            yield self._row(queue, indent, expanded=expanded)
            if expanded:
                yield from self._branch(queue, queue.children, depth + 1)
        if end < len(children):
            yield PagingRow(path, indent, self._url(children[end]), end, f"{len(children) - end:,} more")

    def _row(self, queue: Queue, indent: int, *, expanded: bool) -> QueueRow:
        old_tree, share = self._old_tree, queue.share(self.partition) if self.partitions else None
        old_path = queue.path if self._is_simulated else self._scope.moves.before(queue.path)
        old = old_tree.find(old_path) if old_tree else None
        was = ""
        if old and old_tree and self.partition in old_tree.partitions:
            was = format_percent(old.share(self.partition).fraction)
        return QueueRow(
            queue=queue,
            indent=indent,
            url=self._url(queue),
            share=share,
            was=was if share and was != format_percent(share.fraction) else "",
            expanded=expanded,
            selected=queue.path == self._selected,
            badge=self._badge(queue, is_new=old_tree is not None and old is None),
            severity=self._problems.worst_by_queue.get(queue.path) if self._problems else None,
        )

    def _badge(self, queue: Queue, *, is_new: bool) -> Badge | None:
        """A row has room for one badge, so this picks the most telling."""
        base, spec, moves = self._scope.base, self._scope.content.spec, self._scope.moves
        if is_new and (self._is_simulated or not queue.dynamic):
            return Badge("new", "purple")
        if queue.dynamic:
            return Badge("dynamic", "purple")
        old_path = moves.before(queue.path)
        # A queue that only went along with its parent does not count as moved.
        path_in_old_parent = spec.paths.join(moves.before(spec.paths.parent(queue.path)), queue.name)
        if old_path not in ("", queue.path, path_in_old_parent):
            return Badge("moved", "amber")
        if base and base.spec.queues.get(old_path) != spec.queues.get(queue.path):
            return Badge("edited", "amber")
        if queue.stopped:
            return Badge("stopped")
        return Badge("creates queues", "purple yields") if queue.creates_queues else None

    def _url(self, queue: Queue) -> str:
        return self._here.with_query(queue=queue.path, open="")


def _initially_open_branches(tree: Tree) -> dict[str, int]:
    """Opens whole levels for as long as they fit in MAX_INITIAL_ROWS. A lone root is always open."""
    branches: dict[str, int] = {}
    level, rows = tree.roots, len(tree.roots)
    while level and rows <= MAX_INITIAL_ROWS:
        below = [child for queue in level for child in queue.children]
        if rows == 1 or rows + len(below) <= MAX_INITIAL_ROWS:
            branches |= {queue.path: 0 for queue in level if queue.has_children}
        level, rows = below, rows + len(below)
    return branches
