"""Predicts what /scheduler shows for a queue of a spec, in the same spelling as reported_values.py."""

from queueconf.core.resources.amounts import MEMORY, Resources
from queueconf.core.results.provenance import Source
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.remote import reported_values
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.templates import wildcard_paths
from queueconf.schedulers.yarn.values.acl import Acl
from queueconf.schedulers.yarn.values.capacity import Capacity


def expected_value(queue: YarnQueue, name: str) -> str | None:
    """Returns None where the reported value says nothing sure about the configuration."""
    if name == "state":
        return "STOPPED" if queue.stopped else "RUNNING"
    if name == keys.V1 + "enabled":
        return str(queue.kind is QueueKind.MANAGED).lower()
    if name == keys.V2 + "enabled":
        return str(queue.creates_queues and queue.kind is not QueueKind.MANAGED).lower()
    try:
        row, label = queue.row(name)
    except KeyError:
        return None
    resolved = queue.value(name)
    if resolved.assumed:
        return None
    if row.name == reported_values.MAXIMUM_RESOURCES:
        is_hidden = _maximum(queue, queue.get(keys.with_label(label, "maximum-capacity"))) is None
        return f"{resolved.value[MEMORY]} MiB" if is_hidden and label in queue.labels else None
    if name == "maximum-applications" and resolved.source is Source.DERIVED and _share_depends_on_nodes(queue):
        return None
    if row.name == "capacity":
        return _capacity(queue, resolved.value)
    if row.name == "maximum-capacity":
        return _maximum(queue, resolved.value)
    return _format_value(resolved.value)


def expected_templates(queue: YarnQueue) -> dict[str, str]:
    """Returns the template keys of a v2 parent, including those that wildcard paths add."""
    config, found = queue.tree.config, dict[str, str]()
    for form in reversed(wildcard_paths(config, queue.path)):
        prefix = keys.queue_key(form, "")
        starts = tuple(f"{prefix}{keys.V2}{kind}." for kind in reported_values.TEMPLATES)
        found |= {key.removeprefix(prefix): text for key, text in config.raw.items() if key.startswith(starts)}
    return found


def _share_depends_on_nodes(queue: YarnQueue) -> bool:
    return not queue.tree.is_legacy or any(above.is_absolute for above in queue.lineage())


def _capacity(queue: YarnQueue, capacity: Capacity) -> str | None:
    if queue.kind is QueueKind.PLAN and not capacity.percent:
        return None  # YARN replaces a plan queue's vector.
    if queue.tree.release.has_weights:
        return reported_values.format_vector(
            {name: (amount, mode.value) for name, (mode, amount) in capacity.vector.items()}
        )
    if capacity.amounts:
        return reported_values.format_brackets(capacity.amounts)
    return reported_values.format_number(capacity.percent)


def _maximum(queue: YarnQueue, maximum: Capacity) -> str | None:
    if not queue.tree.is_legacy:
        return None
    if maximum.amounts:
        return reported_values.format_brackets(maximum.amounts)
    if queue.is_absolute:
        return None
    return reported_values.format_number(maximum.percent if 0 < maximum.percent <= 100 else 100.0)


def _format_value(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case float():
            return reported_values.format_number(value)
        case Acl():
            return value.plain()
        case Resources():
            return reported_values.format_allocation(value)
        case tuple():
            return ",".join(sorted(value)) or " "
        case None | "":
            return " "
    return str(value)
