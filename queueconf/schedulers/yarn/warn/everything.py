"""Runs every warning."""

from collections.abc import Iterator

from queueconf.core.findings import Finding
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.warn import unread


def warnings(tree: YarnTree) -> Iterator[Finding]:
    yield from unread.typos(tree)
