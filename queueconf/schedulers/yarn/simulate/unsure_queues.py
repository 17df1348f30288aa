"""Tracks the dynamic queues that may or may not exist on a real ResourceManager, and doubts the jobs that they affect.

A queue is unsure if the job that would create it has an unsure result, or if it has been idle long enough to expire.
Most jobs end the same whether they find their queue or create it, and those stay sure.
"""

from collections import defaultdict

from queueconf.core.results.traces import JobStatus
from queueconf.core.spec.events import Submission
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate import access
from queueconf.schedulers.yarn.simulate.applications import Application
from queueconf.schedulers.yarn.simulate.placement import DEFAULT_QUEUE, OVERRIDE
from queueconf.schedulers.yarn.simulate.trace import Trace, with_ancestors


class UnsureQueues:
    def __init__(self, tree: YarnTree) -> None:
        self._tree = tree
        # Maps each unsure path to the reason, as a clause.
        self._why: dict[str, str] = {}
        self._by_parent: defaultdict[str, set[str]] = defaultdict(set)
        self._by_name: defaultdict[str, set[str]] = defaultdict(set)
        # The unsure paths that a job may have created as a leaf.
        self._leaves: set[str] = set()

    def add(self, leaf: str, why: str) -> None:
        """Marks a leaf as unsure, along with each dynamic parent that would come or go with it."""
        self._leaves.add(leaf)
        for path in with_ancestors(leaf):
            queue = self._tree.find(path)
            if queue and (not queue.dynamic or (queue.applications and path != leaf and path not in self._why)):
                break
            parent, _, name = path.rpartition(".")
            self._why.setdefault(path, why)
            self._by_parent[parent].add(path)
            self._by_name[name].add(path)

    def settle(self, path: str) -> None:
        """Marks a queue as sure again."""
        if self._why.pop(path, None):
            parent, _, name = path.rpartition(".")
            self._by_parent[parent].remove(path)
            self._by_name[name].remove(path)
            self._leaves.discard(path)

    def settle_as_gone(self, leaf: str) -> None:
        for path in with_ancestors(leaf):
            if not (self._tree.find(path) or self._by_parent.get(path)):
                self.settle(path)

    def note_room(self, destination: str, trace: Trace) -> None:
        """Adds a doubt if unsure siblings decide whether the job's queue fits under its parents."""
        if not self._why:
            return
        for path in with_ancestors(destination):
            if self._tree.find(path) and path not in self._why:
                break
            parent = self._tree.find(path.rpartition(".")[0])
            if parent and parent.creates_queues:
                self._note_room_in(parent, path, trace)

    def _note_room_in(self, parent: YarnQueue, path: str, trace: Trace) -> None:
        unsure, is_v1 = self._by_parent[parent.path], parent.is_v1_parent
        limit = (keys.V1 if is_v1 else keys.V2) + "max-queues"
        maximum, exists = parent.get(limit), self._tree.find(path) is not None
        count = len(parent.child_queues) - 1 if exists else len(parent.child_queues)
        if is_v1 and parent.get(keys.FAIL_ON_EXCEEDING) and (others := unsure - {path}):
            trace.doubt(
                f"{parent.path} may have no capacity left", self._why[min(others)], parent.key(keys.FAIL_ON_EXCEEDING)
            )
        if count + len(unsure) < maximum or not (others := unsure - {path}):
            return
        present = sum(1 for other in others if self._tree.find(other))
        if count - present < maximum <= count - present + len(others):
            text = f"{parent.path} may or may not have its {maximum:,} children"
            trace.doubt(text, self._why[min(others)], parent.deciding_key(limit))

    def note_shares(self, leaf: YarnQueue, trace: Trace) -> None:
        """Adds a doubt if an unsure sibling of the leaf, or of an ancestor, would change the leaf's share."""
        for queue in leaf.lineage():
            if queue.parent and (others := self._by_parent.get(queue.parent.path, set()) - {queue.path}):
                trace.doubt(f"The share of {leaf.path} may differ", self._why[min(others)])
                return

    def find_deciding_queue(
        self, job: Submission, destination: str, application: Application | None
    ) -> tuple[str, str] | None:
        """Returns an unsure queue on which the job's result depends, and why it is unsure, or None."""
        if not self._why:
            return None
        paths = [path for name in self._names_looked_up(job) for path in self._by_name.get(name, ())]
        on_the_way = [path for path in with_ancestors(destination) if path in self._why]
        paths += [path for path in on_the_way if (path in self._leaves) != (path == destination)]
        if destination in self._why:
            paths += self._by_parent.get(destination, ())
        if on_the_way and not (application and self._ends_the_same(job, application)):
            paths += on_the_way
        return (min(paths), self._why[min(paths)]) if paths else None

    def _names_looked_up(self, job: Submission) -> set[str]:
        """Returns the short queue names that the job or a rule may look up."""
        tree = self._tree
        names = {(job.queue or DEFAULT_QUEUE).partition(".")[0]}
        if job.queue not in ("", DEFAULT_QUEUE) and not tree.get(OVERRIDE) and tree.release.has_rule_engine:
            return names
        values = {
            "%user": [job.user],
            "%primary_group": job.groups[:1],
            "%secondary_group": job.groups[1:],
            "%application": [job.application],
            "%specified": job.queue.split("."),
        }
        for rule in tree.rules.rules:
            parts = rule.target.split(".")
            # A rule that creates missing queues depends only on its first segment. Any other depends on them all.
            may_fail = not (rule.may_create and tree.release.has_rule_engine) or "%secondary_group" in parts
            for part in parts if may_fail else parts[:1]:
                names.update(value.replace(".", "_dot_") for value in values.get(part, [part]))
        return names

    def _ends_the_same(self, job: Submission, application: Application) -> bool:
        """Whether the job ends the same if its queue exists as if it is created.

        YARN checks label and size only in a queue that exists, and a template's ACL only in a new one.
        """
        leaf, container = application.leaf, application.container
        largest = leaf.get("maximum-allocation")
        return (
            application.status in (JobStatus.ACCEPTED, JobStatus.WAITING)
            and not container.label
            and all(amount <= largest[name] for name, amount in container.asked.items())
            and access.admits_without_templates(self._tree, leaf.path, job)
        )
