"""Templates for dynamic queues."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy

from queueconf.core.editors.templates import Preview
from queueconf.core.scheduler import Tree
from queueconf.core.simulation import StepResult
from queueconf.core.spec import Spec
from queueconf.schedulers.yarn.check.tree import CheckedTree
from queueconf.schedulers.yarn.editors.template_catalogue import YarnCatalogue
from queueconf.schedulers.yarn.resolve.targets import Target
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.creation import create
from queueconf.schedulers.yarn.simulate.running import running
from queueconf.schedulers.yarn.simulate.trace import Rejected, Trace


class YarnTemplates:
    def catalogue(self, tree: Tree) -> YarnCatalogue:
        assert isinstance(tree, YarnTree)
        return YarnCatalogue(tree)

    def preview(self, spec: Spec, leaf: str) -> Preview:
        tree = running(spec)
        return _created(tree, leaf, Trace(tree))

    @contextmanager
    def trial(self, tree: Tree, leaf: str) -> Iterator[Preview]:
        assert isinstance(tree, CheckedTree)
        trace, parent = Trace(tree), tree.find(Target.of(leaf)[0])
        ledger = parent and deepcopy(parent.ledger)
        yield _created(tree, leaf, trace)
        for queue in reversed(trace.made):
            tree.remove(queue)
        if parent and ledger:
            parent.ledger = ledger


def _created(tree: CheckedTree, leaf: str, trace: Trace) -> Preview:
    verdict = StepResult.CREATED
    try:
        create(tree, Target.of(leaf), trace)
    except Rejected:
        verdict = trace.steps[-1].verdict
    return Preview(tree, tuple(trace.steps), verdict)
