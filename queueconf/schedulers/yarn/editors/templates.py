"""Templates for dynamic queues."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from queueconf.core.protocols.editors.templates import Preview
from queueconf.core.protocols.scheduler import Tree
from queueconf.core.results.traces import StepResult
from queueconf.core.spec.model import Spec
from queueconf.schedulers.yarn.checked_tree import CheckedTree
from queueconf.schedulers.yarn.editors.template_catalogue import YarnCatalogue
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.creation import created_for_now, try_to_create
from queueconf.schedulers.yarn.simulate.running import running
from queueconf.schedulers.yarn.simulate.trace import Trace
from queueconf.schedulers.yarn.warn.dead_ends import labels_to_try
from queueconf.schedulers.yarn.warn.probe import Probe


class YarnTemplates:
    def catalogue(self, tree: Tree) -> YarnCatalogue:
        assert isinstance(tree, YarnTree)
        return YarnCatalogue(tree)

    def preview(self, spec: Spec, leaf: str) -> Preview:
        tree = running(spec)
        queue, trace = try_to_create(tree, leaf)
        return replace(_preview(tree, queue, trace), runs_nothing=_why_nothing_runs(queue) if queue else "")

    @contextmanager
    def trial(self, tree: Tree, leaf: str) -> Iterator[Preview]:
        assert isinstance(tree, CheckedTree)
        with created_for_now(tree, leaf) as (queue, trace):
            yield _preview(tree, queue, trace)


def _preview(tree: CheckedTree, created: YarnQueue | None, trace: Trace) -> Preview:
    return Preview(tree, tuple(trace.steps), StepResult.CREATED if created else trace.steps[-1].verdict)


def _why_nothing_runs(leaf: YarnQueue) -> str:
    if leaf.stopped:
        return f"No job can run in {leaf.path}: it is stopped from the start."
    probe = Probe(leaf.tree)
    obstacle = probe.obstacle(leaf)
    if obstacle is None:
        return ""
    has_other_labels = any(probe.obstacle(leaf, label) is None for label in labels_to_try(leaf)[1:])
    jobs = "No job that names no label" if has_other_labels else "No job"
    return f"{jobs} can run in {leaf.path}{obstacle.condition}: {obstacle.cause}."
