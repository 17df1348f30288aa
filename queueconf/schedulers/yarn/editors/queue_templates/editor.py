"""Implements the templates editor, and previews the queue that YARN would create at a path."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from queueconf.core.protocols.editors.templates import CreationPreview
from queueconf.core.protocols.tree import Tree
from queueconf.core.results.traces import StepResult
from queueconf.core.spec.model import Spec
from queueconf.schedulers.yarn.checked_tree import CheckedYarnTree
from queueconf.schedulers.yarn.editors.queue_templates.catalogue import YarnCatalogue
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.running_trees import running_tree
from queueconf.schedulers.yarn.simulate.queue_creation import temporary_queue, try_to_create
from queueconf.schedulers.yarn.simulate.trace import Trace
from queueconf.schedulers.yarn.warn.common.job_probe import JobProbe
from queueconf.schedulers.yarn.warn.failing_first_jobs import labels_to_try


class YarnTemplates:
    """YARN's templates editor. The protocol documents each method."""

    def catalogue(self, tree: Tree) -> YarnCatalogue:
        assert isinstance(tree, YarnTree)
        return YarnCatalogue(tree)

    def preview(self, spec: Spec, leaf: str) -> CreationPreview:
        tree = running_tree(spec)
        queue, trace = try_to_create(tree, leaf)
        return replace(_preview(tree, queue, trace), why_no_jobs=_why_nothing_runs(queue) if queue else "")

    @contextmanager
    def trial(self, tree: Tree, leaf: str) -> Iterator[CreationPreview]:
        assert isinstance(tree, CheckedYarnTree)
        with temporary_queue(tree, leaf) as (queue, trace):
            yield _preview(tree, queue, trace)


def _preview(tree: CheckedYarnTree, created: YarnQueue | None, trace: Trace) -> CreationPreview:
    return CreationPreview(tree, tuple(trace.steps), StepResult.CREATED if created else trace.steps[-1].result)


def _why_nothing_runs(leaf: YarnQueue) -> str:
    if leaf.stopped:
        return f"No job can run in {leaf.path}: it is stopped from the start."
    probe = JobProbe(leaf.tree)
    obstacle = probe.obstacle(leaf)
    if obstacle is None:
        return ""
    has_other_labels = any(probe.obstacle(leaf, label) is None for label in labels_to_try(leaf)[1:])
    jobs = "No job that names no label" if has_other_labels else "No job"
    return f"{jobs} can run in {leaf.path}{obstacle.condition}: {obstacle.cause}."
