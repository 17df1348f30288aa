"""Decides whether a placement rule's target is a usable leaf. Both the start-up checks and the simulator ask this."""

from typing import NamedTuple

from queueconf.schedulers.yarn import java
from queueconf.schedulers.yarn.resolve.tree import YarnTree


class UnusableTarget(Exception):
    """A rule's target cannot be used. The message says why, as a clause that follows "since"."""


class Target(NamedTuple):
    """Where a rule sends a job. Before Hadoop 3.4 the parent may be missing, and the leaf may hold dots."""

    parent: str
    leaf: str

    @classmethod
    def of(cls, path: str) -> "Target":
        parent, _, leaf = trim_path(path).rpartition(".")
        return cls(parent, leaf)

    @property
    def path(self) -> str:
        return f"{self.parent}.{self.leaf}" if self.parent else self.leaf


def trim_path(path: str) -> str:
    """Trims the spaces on both sides of the last dot, as Hadoop does."""
    parent, dot, leaf = path.rpartition(".")
    return f"{java.trim(parent)}.{java.trim(leaf)}" if dot else path


def has_empty_part(path: str) -> bool:
    return "" in trim_path(path).split(".")


def full_path(tree: YarnTree, path: str) -> str:
    """Expands a path whose first segment is any queue's unique short name."""
    first, *rest = java.split(path, ".") or [""]
    start = tree.named(first)
    if start is None:
        raise UnusableTarget(why_not_found(tree, first))
    return ".".join([start.path, *rest])


def why_not_found(tree: YarnTree, name: str) -> str:
    if tree.is_ambiguous(name):
        return f"{name} could be {' or '.join(tree.paths_by_name[name][:4])}"
    return f"there is no queue {name}"


def usable_leaf(tree: YarnTree, target: str, *, may_create: bool) -> str:
    """Returns the full path of a leaf that exists, or that a rule can create along with at most one parent."""
    if has_empty_part(target):
        raise UnusableTarget("part of it is empty" if target else "it is empty")
    path = full_path(tree, trim_path(target))
    if queue := tree.find(path):
        if not queue.is_leaf:
            raise UnusableTarget(f"{path} is not a leaf")
        return path
    parent_path = path.rpartition(".")[0]
    if parent := tree.find(parent_path):
        creatable = parent.creates_queues
    else:
        above = tree.find(parent_path.rpartition(".")[0])
        creatable = above is not None and above.has_v2
    if not creatable:
        where = f"{parent_path} does not create queues" if parent else f"no rule can create {parent_path}"
        raise UnusableTarget(f"{path} does not exist, and {where}")
    if not may_create:
        raise UnusableTarget(f"{path} does not exist, and this rule may not create it")
    return path
