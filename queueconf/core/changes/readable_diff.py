"""Lists what was written differently in two specs, in words for people and with the page that shows each part.

`diff` compares only keys. This also covers variables, presets, the tree, nodes, files, scenarios and waivers.
"""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from queueconf.core.changes.diff import KeyDifference, changed_items, key_differences
from queueconf.core.edits import Edit, MoveQueue, phrases
from queueconf.core.edits.moves import QueueMoves
from queueconf.core.resources.amounts import MEMORY
from queueconf.core.spec import specfile
from queueconf.core.spec.model import Address, LiveQueue, SaltState, Scenario, Site, Spec
from queueconf.core.spec.usage import Usage
from queueconf.core.variables.layers import variable_name, walk_leaves


@dataclass(frozen=True)
class SpecDifference:
    """One part of a spec that differs, such as "capacity of root.a", with its text on each side."""

    subject: str
    # None on a side that lacks the part.
    before: str | None = None
    after: str | None = None
    # Set if the part is one key.
    address: Address | None = None
    # For any other part: the route of the page that shows it, and that page's query parameters.
    page: str = ""
    state: tuple[tuple[str, str], ...] = ()
    # For a fact about the cluster: the spec's field that holds it, such as "version". It is "children" for a queue's
    # list of children, "layout" for the main file's comments and layout, and "files" for any other file.
    field: str = ""
    # For a variable or a preset's key: its name, without that of the layer or the preset.
    name: str = ""

    @property
    def queue(self) -> str:
        return self.address.queue if self.address else dict(self.state).get("queue", "")


# The text of each part of one spec. A part is named by a difference whose texts are not filled in.
_Parts = dict[SpecDifference, str | None]
# The fields of a spec that may be large, each with its empty value.
_LARGE_FIELDS = {"files": (), "live": None, "usage": None}


def spec_differences(old: Spec, new: Spec, edits: Sequence[Edit] = ()) -> list[SpecDifference]:
    """Lists every difference. Given the edits from old to new, a move is one difference, not one for each key."""
    paths, moved = old.paths, moved_queues(old, new, edits)
    # A queue that only went along with its parent is not listed.
    moves = [
        move_change(path, now)
        for path, now in moved.items()
        if paths.parent(path) not in moved or now != paths.join(moved[paths.parent(path)], paths.name(path))
    ]
    old = with_new_paths(old, moved)
    return [*moves, *_part_differences(old, new), *map(key_change, key_differences(old, new))]


def specs_differ(old: Spec, new: Spec) -> bool:
    return any(key_differences(old, new)) or any(_part_differences(old, new))


def moved_queues(old: Spec, new: Spec, edits: Sequence[Edit]) -> dict[str, str]:
    """Returns the new path of each queue that the edits moved or renamed, or that went along with one."""
    if not any(isinstance(edit, MoveQueue) for edit in edits):
        return {}
    return {path: now for path, now in QueueMoves(edits, old.paths).surviving_paths(old, new).items() if now != path}


def with_new_paths(spec: Spec, moved: Mapping[str, str]) -> Spec:
    """Gives the moved queues their new paths. The result is only fit for comparing with the spec after the moves."""
    taken = set(moved.values())
    queues = {moved.get(path, path): queue for path, queue in spec.queues.items() if path in moved or path not in taken}
    return spec.model_copy(update={"queues": queues})


def premise_differences(old: Spec, new: Spec) -> list[SpecDifference]:
    """Lists the differences in the premises: what the checks and figures rest on, besides the scheduler's own keys.

    Those are the version, nodes, site keys, snapshots, scenarios and waivers.
    """
    sites = [spec.model_copy(update={"queues": {}, "settings": {}, "other": {}}) for spec in (old, new)]
    site_keys = map(key_change, key_differences(*sites))
    return [*_compare(_cluster_parts, old, new), *site_keys, *_compare(_scenarios_and_waivers, old, new)]


def key_change(difference: KeyDifference) -> SpecDifference:
    return SpecDifference(
        phrases.key_named(difference.address), difference.before, difference.after, difference.address
    )


def move_change(path: str, now: str) -> SpecDifference:
    return queue_change(f"the path of {path}", now, path, now)


def variable_change(
    layer: str, path: tuple[str, ...], before: str | None = None, after: str | None = None
) -> SpecDifference:
    subject, name = phrases.layer_named(layer, path), variable_name(path) if path else ""
    return SpecDifference(subject, before, after, page="variables", state=(("layer", layer),), name=name)


def preset_change(preset: str, key: str, before: str | None = None, after: str | None = None) -> SpecDifference:
    return SpecDifference(
        phrases.preset_named(preset, key), before, after, page="presets", state=(("preset", preset),), name=key
    )


def file_change(name: str) -> SpecDifference:
    return SpecDifference(phrases.file_named(name), page="settings", field="files")


def queue_change(subject: str, path: str, before: str | None = None, after: str | None = None) -> SpecDifference:
    """Returns a difference that is shown on the page of the queue at `path`."""
    return SpecDifference(subject, before, after, page="queues", state=(("queue", path),))


def children_change(path: str, after: str | None = None) -> SpecDifference:
    return replace(queue_change(phrases.children_of(path), path, None, after), field="children")


def _compare(parts_of: Callable[[Spec], _Parts], old: Spec, new: Spec) -> Iterator[SpecDifference]:
    for part, before, after in changed_items(parts_of(old), parts_of(new)):
        yield replace(part, before=before, after=after)


def _part_differences(old: Spec, new: Spec) -> Iterator[SpecDifference]:
    """Describing a large tree, snapshot or file takes long, so it leaves out what an edit has not touched."""
    paths = {path for path in old.queues | new.queues if old.queues.get(path) is not new.queues.get(path)}
    is_reshaped = list(old.queues) != list(new.queues)
    shared = {name: empty for name, empty in _LARGE_FIELDS.items() if getattr(old, name) is getattr(new, name)}
    return _compare(lambda spec: _all_parts(spec.model_copy(update=shared), paths, with_children=is_reshaped), old, new)


def _all_parts(spec: Spec, paths: set[str], *, with_children: bool) -> _Parts:
    """Describes everything in a spec apart from its keys, and from the presets of queues that are not in `paths`."""
    parts = _cluster_parts(spec)
    names = [f"{layer.name} (from {layer.tree})" if layer.tree else layer.name for layer in spec.layers]
    parts[SpecDifference(phrases.LAYERS, page="variables")] = ", ".join(names) or None
    for layer in spec.layers:
        for variable, value in walk_leaves(layer.values):
            # Quotes tell the text "null" from null, and "[a]" from a list.
            is_plain = isinstance(value, str) and not value.startswith(("null", "[", "{}", '"'))
            parts[variable_change(layer.name, variable)] = (
                str(value) if is_plain else json.dumps(value, ensure_ascii=False)
            )
    for preset, values in spec.presets.items():
        parts |= {preset_change(preset, key): text for key, text in ({"": "defined"} | values).items()}
    if with_children:
        parts |= {children_change(path): ", ".join(names) for path, names in spec.children().items()}
    for path, queue in spec.queues.items():
        if path in paths and queue.presets:
            parts[queue_change(phrases.presets_of(path), path)] = ", ".join(queue.presets)
    # The main file's text would mislead, since its values are not the spec's. The exports show what differs.
    layout = _fingerprint(spec.files[0].model_dump_json()) if spec.files else None
    parts[SpecDifference(phrases.LAYOUT, page="settings", field="layout")] = layout
    parts |= {file_change(file.name): file.text for file in spec.files[1:]}
    return parts | _scenarios_and_waivers(spec)


def _cluster_parts(spec: Spec) -> _Parts:
    return {
        SpecDifference(phrases.VERSION, page="settings", field="version"): spec.version,
        SpecDifference(phrases.NODES, page="nodes", field="nodes"): describe_nodes(spec),
        SpecDifference(phrases.SITE, page="settings", field="site"): _describe_site(spec.site) if spec.site else None,
        SpecDifference(phrases.LIVE, page="settings", field="live"): describe_live(spec.live),
        SpecDifference(phrases.USAGE, page="settings", field="usage"): describe_usage(spec.usage),
        SpecDifference(phrases.SALT, page="settings", field="salt"): describe_salt(spec.salt),
    }


def _scenarios_and_waivers(spec: Spec) -> _Parts:
    parts: _Parts = {}
    for scenario in spec.scenarios:
        parts[SpecDifference(phrases.scenario_named(scenario.name), page="scenarios")] = describe_scenario(scenario)
    for waiver in spec.waivers:
        parts[SpecDifference(phrases.waiver_of(waiver), page="findings", state=(("show", "waived"),))] = waiver.reason
    return parts


def _fingerprint(text: str) -> str:
    return f"fingerprint {hashlib.sha256(text.encode()).hexdigest()[:12]}"


def describe_nodes(spec: Spec) -> str | None:
    """A spec does not know its scheduler's units, so a size that is not in YARN's is only quoted."""
    lines = [
        f"{group.count:,} × "
        + (f"{group.per_node} ({group.resources})" if MEMORY in group.per_node else group.resources)
        + (f", labelled {group.label}" if group.label else "")
        for group in spec.nodes
    ]
    return "\n".join(lines) or None


def describe_salt(salt: SaltState | None) -> str | None:
    return "\n".join(f"{field}: {text}" for field, text in salt if text) if salt else None


def describe_scenario(scenario: Scenario) -> str:
    return specfile.to_yaml(scenario.model_dump(mode="json", exclude_defaults=True, exclude={"name"})).strip()


def describe_live(live: Sequence[LiveQueue] | None) -> str | None:
    return None if live is None else "\n".join([phrases.live_summary(live), *map(_describe_live_queue, live)])


def _describe_live_queue(queue: LiveQueue) -> str:
    kind = "leaf" if queue.leaf else "parent"
    counts = {"applications": queue.applications, "held back": queue.held_back}
    details = [f"dynamic {kind}" if queue.dynamic else kind, queue.state]
    details += [f"{name}: {count:,}" for name, count in counts.items() if count]
    return f"{queue.path}: {', '.join(filter(None, details))}"


def describe_usage(usage: Usage | None) -> str | None:
    """Nearly every figure differs from one snapshot to the next, so a fingerprint stands for them."""
    if usage is None:
        return None
    return f"{phrases.usage_summary(usage)}, {_fingerprint(usage.model_dump_json(exclude_defaults=True))}"


def _describe_site(site: Site) -> str:
    """Leaves out the site's keys, which are compared one by one."""
    details = ["supplied" if site.whole else "supplied in part"]
    if site.with_resource_types:
        details.append("with its resource types")
    if site.final:
        details.append(f"with final {', '.join(site.final)}")
    details += [f"{key} from {file}" for key, file in site.sources.items()]
    details += [f"{key} also {text} in {file}" for key, texts in site.shadowed.items() for file, text in texts.items()]
    return ", ".join(details)
