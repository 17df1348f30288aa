"""Site keys that change what becomes of jobs, in ways that queueconf does not work out."""

from typing import TYPE_CHECKING

from queueconf.schedulers.yarn.keys import AUTHORIZER
from queueconf.schedulers.yarn.resolve.scheduler_wide import (
    ENFORCED_LABELS,
    PREPROCESSOR,
    SCHEDULER_WIDE,
)

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.tree import YarnTree

_EFFECTS = {
    AUTHORIZER: "Another authorizer, such as Ranger, may admit other users than the ACLs do",
    PREPROCESSOR: "The submission preprocessor may change a job's queue and label",
    ENFORCED_LABELS: "Enforced partitions may change the label of a job's containers",
}


def unmodelled_keys(tree: "YarnTree") -> dict[str, str]:
    """By key, what each one that is in use does."""
    return {
        key: effect
        for key, effect in _EFFECTS.items()
        if tree.get(key) and tree.get(key) != SCHEDULER_WIDE[key].default
    }
