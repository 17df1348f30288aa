"""Defines the records in which a scheduler declares its resources and the types of its values."""

from collections.abc import Callable
from typing import NamedTuple


class ResourceType(NamedTuple):
    """A resource that every node has, and that so gets its own column in the table of nodes."""

    # The name in `Resources`, such as "memory-mb".
    name: str
    # One word for sentences, such as "memory". It also names the form field.
    noun: str
    # The heading of its column, such as "GiB each".
    label: str
    # How many stored units make one typed unit, such as 1024 MiB for a GiB.
    scale: int = 1


class ValueType(NamedTuple):
    """How to read the text that a spec holds for one key."""

    # Raises ValueError, with a message that completes a sentence about the value, such as "must be above 0".
    parse: Callable[[str], object]
    default: object = None
    # Whether the value is a list or a mapping. The spec then holds it as YAML text, pages edit it in a box of
    # several lines, and a queues.yaml may write it without quotes.
    is_structured: bool = False
