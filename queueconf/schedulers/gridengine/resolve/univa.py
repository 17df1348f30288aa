"""Lists the queue attributes that only Univa's and Altair's Grid Engine have. They are kept, and not checked."""

from collections.abc import Collection

from queueconf.core.protocols.tree import Field

# The attributes, with the value of each in a new queue.
DEFAULTS = {"jc_list": "NO_JC,ANY_JC", "rerun_limit": "0", "rerun_limit_action": "NONE", "d_rt": "INFINITY"}


def attributes_in(names: Collection[str]) -> list[str]:
    return [name for name in DEFAULTS if name in names]


def rightly_lacks(names: Collection[str], attribute: str) -> bool:
    """Returns whether a queue with these keys is from Univa or Altair, whose queues have no `processors`."""
    return attribute == "processors" and attribute not in names and bool(attributes_in(names))


def field(name: str) -> Field:
    text = "An attribute of Univa's and Altair's Grid Engine. It is exported as written, and not checked."
    return Field(name, "Not checked", text)
