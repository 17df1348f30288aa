"""Keeps track of the queues that are ticked in the table, and builds the URLs that hand them to other pages."""

from collections.abc import Iterable, Sequence
from urllib.parse import urlencode

from django.http import QueryDict

from queueconf.core.protocols.tree import Queue
from queueconf.web.common.locations import Location
from queueconf.web.common.refusals import Refused
from queueconf.web.pages.configure.tables.queue_filter import FILTER_PARAMETERS
from queueconf.web.pages.workbench.scope import Scope

# Proxies refuse long URLs.
MAX_QUERY_LENGTH = 3500


class Selection:
    """The ticked paths or, if `is_all`, every queue that matches the table's filters."""

    def __init__(self, scope: Scope, data: QueryDict, matching: Sequence[Queue]) -> None:
        self._scope, self._matching = scope, matching
        self._noun = scope.scheduler.noun
        self.is_all = bool(data.get("all"))
        self.paths = dict.fromkeys(data.getlist("queue"))

    def queues(self) -> Sequence[Queue]:
        """Raises Refused if there are none, or a ticked one is gone."""
        found = {} if self.is_all else {path: self._scope.content.tree.find(path) for path in self.paths}
        if gone := [path for path, queue in found.items() if queue is None]:
            raise Refused(f"There is no {self._noun} {gone[0]} any more, so nothing was done.")
        queues = self._matching if self.is_all else list(filter(None, found.values()))
        if not queues:
            raise Refused(f"Tick some {self._noun}s first.")
        return queues

    def paths_not_in(self, shown: Iterable[Queue]) -> list[str]:
        """Returns the ticked paths that a filter or a page turn has taken off the screen."""
        on_screen = {queue.path for queue in shown}
        return [path for path in self.paths if path not in on_screen and self._scope.content.tree.find(path)]

    def add_to_url(self, url: str) -> str:
        """Keeps the ticks after a save, if they fit, so that the next property can be set on the same queues."""
        query = "all=yes" if self.is_all else urlencode({"queue": list(self.paths)}, doseq=True)
        separator = "&" if "?" in url else "?"
        return url + separator + query if len(query) <= MAX_QUERY_LENGTH else url

    def compare_url(self) -> str:
        if len(queues := self.queues()) != 2:
            raise Refused(f"Tick exactly two {self._noun}s to compare them.")
        return self._scope.page("compare").with_query(left=queues[0].path, right=queues[1].path)

    def extract_url(self, here: Location) -> str:
        """Returns the URL that extracts a preset from the queues. Where they are too many, it passes the filters."""
        page, paths = self._scope.page("extract-preset"), [queue.path for queue in self.queues() if not queue.dynamic]
        if not paths:
            raise Refused("A dynamic queue has no keys of its own to make a preset of.")
        if len(query := urlencode({"queue": paths}, doseq=True)) <= MAX_QUERY_LENGTH:
            return f"{page}?{query}"
        if not self.is_all:
            raise Refused("These are too many to send one by one. Filter the table to them, and choose all that match.")
        return page.with_query(**{name: here[name].strip() for name in FILTER_PARAMETERS}, all="yes")
