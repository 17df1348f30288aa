"""Refuses a tree that is too large to work on. Variables, dotted names and labels can make a small file expand."""

from contextlib import suppress

from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.values.types import BadValue

# A queue has one share for each partition.
MAX_SHARES = 250_000
MAX_SUBSTITUTED = 20_000_000


def check_size(spec: Spec) -> None:
    config, expanded_length = Config(spec), 0
    for text in config.with_variables.values():
        with suppress(BadValue):
            expanded_length += len(config.expand(text))
        if expanded_length > MAX_SUBSTITUTED:
            raise InputError(f"The values with ${{…}} expand past the limit of {MAX_SUBSTITUTED:,} characters.")
    in_keys = (label for labels in config.index.labels_by_path.values() for label in labels)
    partitions = len({"", *in_keys, *(group.label for group in spec.nodes)})
    if config.layout.size * partitions > MAX_SHARES:
        raise InputError(f"With {partitions:,} partitions, the limit is {MAX_SHARES // partitions:,} queues.")
