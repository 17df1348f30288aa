"""Finds how a running ResourceManager differs from a spec.

A cluster with a configuration store is compared key by key. Any other is compared by the values that /scheduler shows.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping

from queueconf.core.protocols.live import ClusterReading, Drift, DriftDifference, RunningQueue
from queueconf.core.results.provenance import Source
from queueconf.core.spec.model import Section, Spec
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.files import daemon_files
from queueconf.schedulers.yarn.files.read import spec_from_keys
from queueconf.schedulers.yarn.releases import RELEASES
from queueconf.schedulers.yarn.remote import expected_values, reported_values
from queueconf.schedulers.yarn.resolve.live_queues import with_live_queues
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree

LEAF, PARENT = "a leaf", "a parent"

_UNSEEN = (
    "Not visible here: placement rules and other scheduler-wide keys, except through a queue's values; user weights; "
    "priority ACLs; v1 templates; the number, depth and expiry of dynamic queues; reservations; ordering options; "
    "root's state and labels; and a key that gives the value which a queue would have anyway."
)
_TEMPLATES = tuple(f"{keys.V2}{kind}." for kind in reported_values.TEMPLATES)
_FLOATS = ("maximum-am-resource-percent", "minimum-user-limit-percent", "user-limit-factor")
_DECIMAL = re.compile(r"[0-9]+(\.[0-9]+)?")
_AMOUNTS = re.compile(r"([0-9]{1,19}) MiB ([0-9]{1,19}) MiB")


def find_drift(spec: Spec, reading: ClusterReading) -> Drift:
    notes = []
    if release_line(reading) is None:
        notes.append(
            f"The cluster runs Hadoop {reading.release}, which is not modelled. It is taken to be {spec.version}."
        )
    elif release_line(reading) != spec.version:
        notes.append(f"The cluster runs Hadoop {reading.release}, and the revision is for {spec.version}.")
    if reading.keys is not None:
        tree = YarnTree(spec)
        # An old revision may hold a secret, and a reading never does.
        secrets = daemon_files.secrets_among(tree.config.own)
        differences = compare_keys(
            {key: text for key, text in tree.config.own.items() if key not in secrets}, reading.keys
        )
        notes.append(f"The store holds neither {keys.SITE_FILE} nor a file of rules.")
        return Drift(True, tuple(differences), tuple(notes), (*secrets, *_in_other_files(tree)))
    tree = resolve_on_cluster(spec, reading)
    notes.append(_UNSEEN)
    if not tree.release.has_weights:
        notes.append("Hadoop 3.3 also hides max-parallel-apps, whether a parent creates queues, and its default label.")
    if parents := [parent.rstrip(".") for parent in _parents_of_duplicates(reading)]:
        notes.append(
            f"The cluster has a queue twice in {format_list(parents)}, so limits that follow shares are left out."
        )
    if not tree.config.site.whole:
        notes.append(
            f"The revision has no whole {keys.SITE_FILE}. So preemption and the largest container are mostly not "
            "compared, and a scheduler's key in that file shows as drift."
        )
    not_compared = (*_keys_not_shown(tree, reading), *_in_other_files(tree))
    return Drift(False, tuple(compare_values(tree, reading)), tuple(notes), not_compared)


def _in_other_files(tree: YarnTree) -> Iterator[str]:
    """Names what a revision delivers outside its main file.

    Other site keys only describe the cluster, so they cannot drift from the revision.
    """
    if path := tree.text(keys.JSON_FILE):
        yield f"the rules in {path}"
    for key in tree.config.site.set:
        if key.startswith(keys.PREFIX) and key not in tree.config.own:
            yield f"{key} in {keys.SITE_FILE}"


def _keys_not_shown(tree: YarnTree, reading: ClusterReading) -> Iterator[str]:
    """Names the file's keys that /scheduler shows no comparable value for."""
    running = {reported.path: reported for reported in reading.queues}
    for key in tree.config.own:
        section, path, name = keys.locate_key(key, tree.spec.queues)
        if section is not Section.QUEUE:
            yield name
        elif name != "queues" and (queue := tree.find(path)) and path in running:
            is_compared = name in running[path].values and (
                name.startswith(_TEMPLATES) or expected_values.expected_value(queue, name) is not None
            )
            if not is_compared:
                yield f"{name} of {path}"


def compare_keys(wanted: Mapping[str, str], found: Mapping[str, str]) -> list[DriftDifference]:
    """Returns the keys whose values differ, sorted by queue and name."""
    unlike = [key for key in {*wanted, *found} if not keys.same_text(key, wanted.get(key), found.get(key))]
    paths = {path for item in (wanted, found) if unlike for path in spec_from_keys(item, "").queues}
    places = {key: keys.locate_key(key, paths) for key in unlike}
    differences = [
        DriftDifference(path, name if section is Section.QUEUE else key, wanted.get(key), found.get(key))
        for key, (section, path, name) in places.items()
    ]
    return sorted(differences, key=lambda item: (item.queue, item.name))


def resolve_on_cluster(spec: Spec, reading: ClusterReading) -> YarnTree:
    """Resolves the spec with the cluster's Hadoop version, nodes and dynamic queues."""
    version = release_line(reading) or spec.version
    return with_live_queues(YarnTree(reading.with_cluster_state(spec).model_copy(update={"version": version})))


def release_line(reading: ClusterReading) -> str | None:
    """Returns the modelled version, such as 3.4, that the cluster runs, or None."""
    return next((line for line in RELEASES if reading.release.startswith(f"{line}.")), None)


def compare_values(tree: YarnTree, reading: ClusterReading) -> Iterator[DriftDifference]:
    """Compares the static queues only. A dynamic one keeps what the templates said when it was created."""
    running, beside_duplicates = {queue.path: queue for queue in reading.queues}, _parents_of_duplicates(reading)
    for queue in tree.walk():
        if not queue.dynamic and (queue.path not in running or _is_only_dynamic(queue, running[queue.path])):
            yield DriftDifference(queue.path, "", _describe_kind(queue.is_leaf), None)
    for found in reading.queues:
        listed, parent = tree.find(found.path), tree.find(found.path.rpartition(".")[0])
        if found.dynamic or (listed and listed.is_reservation) or (parent and parent.kind is QueueKind.PLAN):
            continue
        if listed is None or listed.is_leaf != found.leaf:
            yield DriftDifference(
                found.path, "", _describe_kind(listed.is_leaf) if listed else None, _describe_kind(found.leaf)
            )
        if listed:
            is_share_known = not found.path.startswith(beside_duplicates)
            for difference in _compare_queue(listed, found):
                is_measurable = reading.nodes or not _is_amount(difference.name)
                if is_measurable and (is_share_known or not _follows_share(listed, difference)):
                    yield difference


def _is_only_dynamic(listed: YarnQueue, found: RunningQueue) -> bool:
    """Hadoop 3.3 does not say how a queue was made, so all below a v1 parent look dynamic, listed or not."""
    is_certain = listed.tree.release.has_weights or not any(
        above.kind is QueueKind.MANAGED for above in listed.lineage()
    )
    return found.dynamic and is_certain


def _parents_of_duplicates(reading: ClusterReading) -> tuple[str, ...]:
    """Returns the parents, with a trailing dot, under which YARN holds two queues of one path. Each takes a share."""
    counts = Counter(queue.path for queue in reading.queues)
    return tuple(path[: path.rindex(".") + 1] for path, count in counts.items() if count > 1)


def _follows_share(queue: YarnQueue, difference: DriftDifference) -> bool:
    name = difference.name
    return _is_amount(name) or (name == "maximum-applications" and queue.value(name).source is Source.DERIVED)


def _compare_queue(queue: YarnQueue, found: RunningQueue) -> Iterator[DriftDifference]:
    for name, text in found.values.items():
        wanted = None if name.startswith(_TEMPLATES) else expected_values.expected_value(queue, name)
        if wanted is not None and not _is_same(name, wanted, text):
            yield DriftDifference(queue.path, name, wanted, text)
    if queue.has_v2 and found.values.get(keys.V2 + "enabled") == "true":
        templates = expected_values.expected_templates(queue)
        for name in sorted({*templates, *(key for key in found.values if key.startswith(_TEMPLATES))}):
            if templates.get(name) != found.values.get(name):
                yield DriftDifference(queue.path, name, templates.get(name), found.values.get(name))


def _is_amount(name: str) -> bool:
    return name.endswith(reported_values.MAXIMUM_RESOURCES)


def _is_same(name: str, wanted: str, found: str) -> bool:
    """A percentage may be off by one in its sixth digit, and a refresh rounds amounts in another order."""
    if _is_amount(name) and (amounts := _AMOUNTS.fullmatch(f"{wanted} {found}")):
        return math.isclose(int(amounts[1]), int(amounts[2]), rel_tol=0.01, abs_tol=16)
    if name.endswith("capacity") and _DECIMAL.fullmatch(wanted) and _DECIMAL.fullmatch(found):
        return math.isclose(float(wanted), float(found), rel_tol=2e-5)
    if name in _FLOATS and _DECIMAL.fullmatch(wanted) and _DECIMAL.fullmatch(found):
        return java.f32(float(wanted)) == java.f32(float(found))
    return wanted == found


def _describe_kind(is_leaf: bool) -> str:
    return LEAF if is_leaf else PARENT
