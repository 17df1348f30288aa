"""What a conversion does to the resources and limits of a subtree."""

import math

from queueconf.core.protocols.editors.shares import ConversionDrift
from queueconf.core.resources.amounts import Resources, format_amount
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.queue import YarnQueue

_RESOURCES = ("guaranteed-resources", "maximum-resources")
_LEAF_RESOURCES = ("am-resource-limit", "user-am-resource-limit")
_COUNTS = ("maximum-applications", "maximum-applications-per-user")


def measure_drift(before: YarnQueue, after: YarnQueue) -> list[ConversionDrift]:
    found = []
    for old in before.subtree():
        if (new := after.tree.find(old.path)) is None:
            found.append(
                ConversionDrift(old.path, _RESOURCES[0], str(old.get(_RESOURCES[0])), "cannot be created", "", None)
            )
            continue
        per_label = _RESOURCES + _LEAF_RESOURCES * old.is_leaf
        names = [keys.with_label(label, name) for label in old.labels for name in per_label]
        for name in (*names, *_COUNTS * old.is_leaf):
            if old.get(name) != new.get(name):
                found.append(_moved(old.path, name, old.get(name), new.get(name)))
    return sorted(found, key=lambda each: -(each.size or math.inf))


def _moved(path: str, name: str, before: Resources | int, after: Resources | int) -> ConversionDrift:
    old, new = (each if isinstance(each, Resources) else Resources({"": each}) for each in (before, after))
    steps = {each: new[each] - old[each] for each in sorted({*old, *new}) if new[each] != old[each]}
    words = (("+" if step > 0 else "−") + format_amount(each, abs(step)).strip() for each, step in steps.items())
    size = max(abs(step / old[each]) if old[each] else math.inf for each, step in steps.items())
    return ConversionDrift(path, name, str(before), str(after), ", ".join(words), size if size < math.inf else None)
