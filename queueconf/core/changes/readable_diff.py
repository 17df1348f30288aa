"""What people wrote, compared."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from queueconf.core.changes.diff import KeyDifference, key_differences
from queueconf.core.edits import Edit, MoveQueue, phrases
from queueconf.core.edits.moves import QueueMoves
from queueconf.core.spec import specfile
from queueconf.core.spec.model import Address, LiveQueue, SaltState, Scenario, Site, Spec, YamlValue
from queueconf.core.spec.usage import Usage
from queueconf.core.variables.layers import walk_leaves


@dataclass(frozen=True)
class SpecDifference:
    """One difference. It has no address where it is about something other than one key."""

    subject: str
    before: str | None
    after: str | None
    address: Address | None = None
    # Otherwise the route of the page that shows it, and that page's state.
    page: str = ""
    state: tuple[tuple[str, str], ...] = ()

    @property
    def queue(self) -> str:
        return self.address.queue if self.address else dict(self.state).get("queue", "")


def spec_differences(old: Spec, new: Spec, edits: Sequence[Edit] = ()) -> list[SpecDifference]:
    """Given the edits that lead from old to new, a move is one difference, and not one for each of its keys."""
    moved = moved_queues(old, new, edits)
    tops = [
        move_change(path, now)
        for path, now in moved.items()
        if now != old.paths.join(moved.get(old.paths.parent(path), ""), old.paths.name(path))
        or old.paths.parent(path) not in moved
    ]
    old = with_new_paths(old, moved)
    return tops + _differing(_wholes(old), _wholes(new)) + [key_change(each) for each in key_differences(old, new)]


def specs_differ(old: Spec, new: Spec) -> bool:
    return any(key_differences(old, new)) or bool(_differing(_wholes(old), _wholes(new)))


def moved_queues(old: Spec, new: Spec, edits: Sequence[Edit]) -> dict[str, str]:
    """The new path of each queue that the edits moved or renamed, or that went along with one."""
    if not any(isinstance(each, MoveQueue) for each in edits):
        return {}
    return {path: now for path, now in QueueMoves(edits, old.paths).surviving_paths(old, new).items() if now != path}


def with_new_paths(spec: Spec, moved: Mapping[str, str]) -> Spec:
    """Only to compare with the spec after the moves."""
    if not moved:
        return spec
    taken = set(moved.values())
    queues = {moved.get(path, path): each for path, each in spec.queues.items() if path in moved or path not in taken}
    return spec.model_copy(update={"queues": queues})


def premise_differences(old: Spec, new: Spec) -> list[SpecDifference]:
    """In what the checks and figures rest on: version, nodes, site keys, saved replies, scenarios and waivers."""
    sites = [spec.model_copy(update={"queues": {}, "settings": {}, "other": {}}) for spec in (old, new)]
    facts, expectations = _differing(_facts(old), _facts(new)), _differing(_expectations(old), _expectations(new))
    return [*facts, *map(key_change, key_differences(*sites)), *expectations]


def key_change(difference: KeyDifference) -> SpecDifference:
    return SpecDifference(
        phrases.key_named(difference.address), difference.before, difference.after, difference.address
    )


def move_change(path: str, now: str) -> SpecDifference:
    return queue_change(f"the path of {path}", now, path, now)


def variable_change(layer: str, path: tuple[str, ...], before: str | None, after: str | None) -> SpecDifference:
    return SpecDifference(phrases.layer_named(layer, path), before, after, None, "variables", (("layer", layer),))


def preset_change(preset: str, key: str, before: str | None, after: str | None) -> SpecDifference:
    return SpecDifference(phrases.preset_named(preset, key), before, after, None, "presets", (("preset", preset),))


def file_change(name: str) -> SpecDifference:
    return SpecDifference(phrases.file_named(name), None, None, None, "settings")


def queue_change(subject: str, path: str, before: str | None = None, after: str | None = None) -> SpecDifference:
    return SpecDifference(subject, before, after, None, "queues", (("queue", path),))


class _Part(NamedTuple):
    subject: str
    page: str
    state: tuple[tuple[str, str], ...] = ()


def _differing(before: dict[_Part, str | None], after: dict[_Part, str | None]) -> list[SpecDifference]:
    return [
        SpecDifference(part.subject, before.get(part), after.get(part), None, part.page, part.state)
        for part in before | after
        if before.get(part) != after.get(part)
    ]


def _facts(spec: Spec) -> dict[_Part, str | None]:
    return {
        _Part(phrases.VERSION, "settings"): spec.version,
        _Part(phrases.NODES, "nodes"): describe_nodes(spec),
        _Part(phrases.SITE, "settings"): _site_in_words(spec.site),
        _Part(phrases.LIVE, "settings"): describe_live(spec.live),
        _Part(phrases.USAGE, "settings"): describe_usage(spec.usage),
        _Part(phrases.SALT, "settings"): describe_salt(spec.salt),
    }


def _wholes(spec: Spec) -> dict[_Part, str | None]:
    """All that is authored besides keys, as text."""
    names = [f"{each.name} (from {each.tree})" if each.tree else each.name for each in spec.layers]
    parts = _facts(spec) | {_Part(phrases.LAYERS, "variables"): ", ".join(names) or None}
    for layer in spec.layers:
        for variable, value in walk_leaves(layer.values):
            # Quotes tell the text "null" from null, and "[a]" from a list.
            text = value if isinstance(value, str) and not value.startswith(("null", "[", "{}", '"')) else _json(value)
            parts[_Part(phrases.layer_named(layer.name, variable), "variables", (("layer", layer.name),))] = text
    for preset, values in spec.presets.items():
        for key, text in ({"": "defined"} | values).items():
            parts[_Part(phrases.preset_named(preset, key), "presets", (("preset", preset),))] = text
    for path, names in spec.children().items():
        parts[_Part(phrases.children_of(path), "queues", (("queue", path),))] = ", ".join(names)
    for path, queue in spec.queues.items():
        if queue.presets:
            parts[_Part(phrases.presets_of(path), "queues", (("queue", path),))] = ", ".join(queue.presets)
    parts[_Part(phrases.LAYOUT, "settings")] = _layout_in_words(spec)
    for file in spec.files[1:]:
        parts[_Part(phrases.file_named(file.name), "settings")] = file.text
    return parts | _expectations(spec)


def _layout_in_words(spec: Spec) -> str | None:
    """The main file's text would mislead, since its values are not the spec's. The exports show what differs."""
    return f"fingerprint {_fingerprint(spec.files[0].model_dump_json())}" if spec.files else None


def _fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _expectations(spec: Spec) -> dict[_Part, str | None]:
    parts: dict[_Part, str | None] = {}
    for each in spec.scenarios:
        parts[_Part(phrases.scenario_named(each.name), "scenarios")] = describe_scenario(each)
    for waiver in spec.waivers:
        parts[_Part(phrases.waiver_of(waiver), "findings", (("show", "waived"),))] = waiver.reason
    return parts


def _json(value: YamlValue) -> str:
    return json.dumps(value, ensure_ascii=False)


def describe_nodes(spec: Spec) -> str | None:
    lines = [
        f"{group.count:,} × {group.per_node} ({group.resources})" + (f", labelled {group.label}" if group.label else "")
        for group in spec.nodes
    ]
    return "\n".join(lines) or None


def describe_salt(salt: SaltState | None) -> str | None:
    return "\n".join(f"{field}: {text}" for field, text in salt if text) if salt else None


def describe_scenario(scenario: Scenario) -> str:
    return specfile.to_yaml(scenario.model_dump(mode="json", exclude_defaults=True, exclude={"name"})).strip()


def describe_live(live: Sequence[LiveQueue] | None) -> str | None:
    if live is None:
        return None
    lines = [
        f"{each.path}: {'dynamic ' * each.dynamic}{'leaf' if each.leaf else 'parent'}"
        + f", {each.state}" * bool(each.state)
        + f", applications: {each.applications:,}" * bool(each.applications)
        + f", held back: {each.held_back:,}" * bool(each.held_back)
        for each in live
    ]
    return "\n".join([phrases.live_summary(live), *lines])


def describe_usage(usage: Usage | None) -> str | None:
    """Nearly every figure differs from one snapshot to the next, so a fingerprint stands for them."""
    if usage is None:
        return None
    return f"{phrases.usage_summary(usage)}, fingerprint {_fingerprint(usage.model_dump_json(exclude_defaults=True))}"


def _site_in_words(site: Site | None) -> str | None:
    """Its keys are compared one by one."""
    if site is None:
        return None
    supplied = "supplied" if site.whole else "supplied in part"
    if site.with_resource_types:
        supplied += ", with its resource types"
    finals = [f"with final {', '.join(site.final)}"] if site.final else []
    sources = [f"{key} from {file}" for key, file in site.sources.items()]
    others = [f"{key} also {text} in {file}" for key, texts in site.shadowed.items() for file, text in texts.items()]
    return ", ".join([supplied, *finals, *sources, *others])
