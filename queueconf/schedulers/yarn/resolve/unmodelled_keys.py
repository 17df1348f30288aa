"""Finds the site keys in use that change what happens to jobs in ways that queueconf does not model."""

from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE
from queueconf.schedulers.yarn.resolve.tree import YarnTree

_EFFECTS = {
    keys.AUTHORIZER: "Another authorizer, such as Ranger, may admit other users than the ACLs do",
    keys.PREPROCESSOR: "The submission preprocessor may change a job's queue and label",
    keys.ENFORCED_LABELS: "Enforced partitions may change the label of a job's containers",
}


def unmodelled_keys(tree: YarnTree) -> dict[str, str]:
    """Maps each such key that is in use to a sentence on what it does."""
    return {
        key: effect
        for key, effect in _EFFECTS.items()
        if tree.get(key) and tree.get(key) != SCHEDULER_WIDE[key].default
    }
