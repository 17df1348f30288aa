"""Kept until its last importers use Settings.unmodelled_keys."""

from queueconf.schedulers.yarn.resolve.tree import YarnTree


def unmodelled_keys(tree: YarnTree) -> dict[str, str]:
    return tree.settings.unmodelled_keys()
