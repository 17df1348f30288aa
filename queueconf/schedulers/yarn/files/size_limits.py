"""Refuses a tree that is too large to work on. Variables, dotted names and labels can make a small file expand."""

from contextlib import suppress

from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import MAX_DEPTH, MAX_PATH_LENGTH, MAX_QUEUES, InputError
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.values.types import BadValue

# A queue has one share for each partition.
MAX_SHARES = 250_000
MAX_SUBSTITUTED = 20_000_000


def check_size(spec: Spec) -> None:
    tree, expanded_length = YarnTree(spec), 0
    for text in (raw for raw in tree.config.raw.values() if "${" in raw):
        with suppress(BadValue):
            expanded_length += len(tree.config.expand(text))
        if expanded_length > MAX_SUBSTITUTED:
            raise InputError(f"The values with ${{…}} expand past the limit of {MAX_SUBSTITUTED:,} characters.")
    in_keys = (label for labels in tree.config.labels_by_path.values() for label in labels)
    partitions = len({"", *in_keys, *(group.label for group in tree.spec.nodes)})
    for count, queue in enumerate(tree.walk(), 1):
        check_queue(queue.path, count)
        if count * partitions > MAX_SHARES:
            raise InputError(f"With {partitions:,} partitions, the limit is {MAX_SHARES // partitions:,} queues.")


def check_queue(path: str, count: int) -> None:
    if count > MAX_QUEUES:
        raise InputError(f"The tree is past the limit of {MAX_QUEUES:,} queues.")
    if path.count(".") >= MAX_DEPTH:
        raise InputError(f"The path {path[:60]}… is past the limit of {MAX_DEPTH} levels.")
    if len(path) > MAX_PATH_LENGTH:
        raise InputError(f"The path {path[:60]}… is past the limit of {MAX_PATH_LENGTH:,} characters.")
