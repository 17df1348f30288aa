"""Updates a spec to match what a running ResourceManager reports."""

from collections.abc import Mapping

from queueconf.core.changes.reimport import reimport_native_files
from queueconf.core.protocols.live import ClusterReading, DriftDifference
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.results.reimported import ReimportedSpec
from queueconf.core.spec.model import Spec
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import daemon_files, validation
from queueconf.schedulers.yarn.files.read import spec_from_keys, with_values
from queueconf.schedulers.yarn.remote import drift, reported_values
from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.resolve.tree import YarnTree

_BY_VALUES = (
    "The cluster shows values and not keys, so each was set on the highest queue that has it. Its file may say it "
    f"another way, and may differ in what cannot be seen. To be exact, upload its {keys.MAIN_FILE} instead."
)
# What follows from other values is set only if it still differs when those are in place.
_DERIVED = ("default-application-lifetime", "intra-queue-preemption.disable_preemption", "maximum-applications")


def adopt_reading(scheduler: Scheduler, spec: Spec, reading: ClusterReading) -> ReimportedSpec:
    if reading.keys is not None:
        # A reading leaves secrets out, so it cannot tell that a stored one is gone.
        own = Config(spec).own
        unseen = {key: own[key] for key in daemon_files.secrets_among(own) if key not in reading.keys}
        result, notes = with_keys(scheduler, spec, {**reading.keys, **unseen})
        if unseen:
            notes.append(f"Left as it is, since what may be a secret is never read back: {format_list(list(unseen))}.")
        return ReimportedSpec(result, notes)
    result, notes = with_keys(scheduler, spec, _infer_keys(spec, reading))
    differences = drift.compare_values(drift.resolve_on_cluster(result, reading), reading)
    if left := [difference.subject for difference in differences]:
        notes.append(f"No key was found that gives the cluster's {format_list(left)}.")
    return ReimportedSpec(result, [_BY_VALUES, *notes])


def with_keys(scheduler: Scheduler, spec: Spec, values: Mapping[str, str]) -> ReimportedSpec:
    """Returns the spec with exactly these keys. Siblings take the cluster's order, and keys keep the spec's."""
    ordered = {key: values[key] for key in Config(spec).own if key in values} | dict(values)
    read = spec_from_keys(ordered, spec.version)
    validation.validate_keys(read)
    return reimport_native_files(scheduler, spec, read, whole_site=False)


def _infer_keys(spec: Spec, reading: ClusterReading) -> dict[str, str]:
    """Finds keys that give the reported values. It goes level by level, so that an inherited value is not set again."""
    values = dict(Config(spec).own)

    def compare() -> tuple[YarnTree, list[DriftDifference]]:
        tree = drift.resolve_on_cluster(with_values(spec, values), reading)
        return tree, list(drift.compare_values(tree, reading))

    depths = range(1 + max(queue.path.count(".") for queue in reading.queues))
    rounds = [(depth, stage) for stage in ("shape", "kind", "given") for depth in depths]
    rounds += [(depth, name) for name in _DERIVED for depth in depths]
    current, differences = compare()
    for depth, stage in rounds:
        due = [found for found in differences if found.queue.count(".") == depth and _stage(found) == stage]
        for difference in due:
            if not difference.name:
                _add_or_remove_queue(values, difference, current)
            elif difference.found is None:
                values.pop(keys.queue_key(difference.queue, difference.name), None)
            else:
                values[keys.queue_key(difference.queue, difference.name)] = difference.found
        if due:
            current, differences = compare()
    return values


def _stage(difference: DriftDifference) -> str:
    """Names the round that settles a difference: the tree's shape, queue kinds, given values, or a derived one."""
    if difference.name.endswith(reported_values.MAXIMUM_RESOURCES):
        return "never"
    if difference.name in (keys.V1 + "enabled", keys.V2 + "enabled"):
        return "kind"  # It makes a leaf a parent, which has other defaults.
    if not difference.name:
        return "shape"
    return difference.name if difference.name in _DERIVED else "given"


def _add_or_remove_queue(values: dict[str, str], difference: DriftDifference, tree: YarnTree) -> None:
    path, queue = difference.queue, tree.find(difference.queue)
    parent, _, name = path.rpartition(".")
    if queue and difference.found == drift.PARENT:
        return  # Its children, or the key that makes it create them, come in their own turn.
    list_key = keys.queue_key(parent, "queues")
    names = keys.child_names(values.get(list_key, ""))
    if difference.found is None:
        names = [other for other in names if other != name]
        gone = [key for key in values if key.startswith(keys.queue_key(path, ""))]
    else:
        names = list(dict.fromkeys([*names, name]))
        gone = [keys.queue_key(path, part) for part in ("queues", keys.V1 + "enabled", keys.V2 + "enabled") if queue]
        gone += [key for child in (queue.children if queue else ()) for key in values if key.startswith(child.key(""))]
    values[list_key] = ",".join(names)
    for key in gone if names else [*gone, list_key]:
        values.pop(key, None)
