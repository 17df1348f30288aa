"""A ResourceManager that has been up for a while: it has dynamic queues, and may have been refreshed."""

from queueconf.core.spec import Spec
from queueconf.schedulers.yarn.check.tree import CheckedTree


def running(spec: Spec) -> CheckedTree:
    return CheckedTree(spec)


def refreshed(old: Spec, new: Spec) -> CheckedTree:
    raise NotImplementedError
