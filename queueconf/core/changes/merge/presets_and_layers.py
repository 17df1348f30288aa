"""Merges presets and layers, which keep their identity when they are renamed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from queueconf.core.changes.merge.conflicts import ConflictResolver, ThreeWay, fingerprint
from queueconf.core.changes.merge.tree_merge import Place, TreeItem, TreeMerge, TreeVersion
from queueconf.core.edits import Edit, RenameLayer, RenamePreset, phrases
from queueconf.core.edits.moves import QueueMoves
from queueconf.core.spec.model import MAX_LAYERS, Layer, Spec
from queueconf.core.text.words import format_list
from queueconf.core.variables.layers import format_yaml_value, variable_name, walk_leaves


class Branch(NamedTuple):
    """One version, and how it came from the base."""

    spec: Spec
    edits: Sequence[Edit]
    # The path in the base of each queue that was there.
    origins: dict[str, str]

    @classmethod
    def since(cls, base: Spec, edits: Sequence[Edit], spec: Spec) -> "Branch":
        return cls(
            spec, edits, {now: path for path, now in QueueMoves(edits, base.paths).surviving_paths(base, spec).items()}
        )


def merge_presets(
    referee: ConflictResolver, histories: ThreeWay[Branch]
) -> tuple[TreeMerge, dict[str, dict[str, str]]]:
    base = histories.base.spec

    def version(history: Branch) -> TreeVersion:
        renamings = [(each.preset, each.to) for each in history.edits if isinstance(each, RenamePreset)]
        identities = _identities(base.presets, renamings, history.spec.presets)
        users: dict[str, list[str]] = {name: [] for name in identities}
        newly_used = set()
        for path, queue in history.spec.queues.items():
            for name in filter(identities.__contains__, queue.presets):
                users[name].append(path)
                if identities[name] not in base.presets_of(history.origins.get(path, "")):
                    newly_used.add(name)
        return TreeVersion(
            {
                identities[name]: TreeItem(
                    Place("", name), name, (values, name in newly_used), partial(_lines, values, users[name])
                )
                for name, values in history.spec.presets.items()
            }
        )

    forest = TreeMerge(referee, "preset", histories.map(version))
    values = histories.map(lambda history: history.spec.presets)
    return forest, {
        name: _values(referee, forest, identity, values, lambda x, path: phrases.preset_named(x, path[0]))
        for identity, (_, name) in forest.places.items()
    }


def merge_layers(referee: ConflictResolver, histories: ThreeWay[Branch]) -> tuple[TreeMerge, tuple[Layer, ...]]:
    def held(history: Branch) -> dict[str, dict[str, Any]]:
        return {layer.name: layer.values for layer in history.spec.layers}

    def version(history: Branch) -> TreeVersion:
        renamings = [(each.layer, each.to) for each in history.edits if isinstance(each, RenameLayer)]
        identities = _identities(values.base, renamings, held(history))
        return TreeVersion(
            {
                identities[name]: TreeItem(Place("", name), name, x, partial(_lines, x))
                for name, x in held(history).items()
            }
        )

    values = histories.map(held)
    forest = TreeMerge(referee, "layer", histories.map(version))
    if len(forest.places) > MAX_LAYERS:
        names = values.map(lambda each: ", ".join(each) or None)
        side = referee.ask(["layers"], f"the layers, since together they are past the limit of {MAX_LAYERS:,}", names)
        return forest, histories.of(side).spec.layers
    trees = {layer.name: layer.tree for history in (histories.ours, histories.theirs) for layer in history.spec.layers}
    return forest, tuple(
        Layer(
            name=forest.path(each),
            values=_values(referee, forest, each, values, phrases.layer_named),
            tree=trees.get(forest.path(each), ""),
        )
        for each in forest.order("", forest.places, phrases.LAYERS)
    )


def _identities(
    base: Iterable[str], renamings: Iterable[tuple[str, str]], now: Mapping[str, Mapping[str, Any]]
) -> dict[str, str]:
    """What both sides added with the same name and values is one and the same."""
    origins = {name: name for name in base}
    for old, new in renamings:
        origins[new] = origins.pop(old, "")
    return {name: origins.get(name) or f"+{fingerprint((name, sorted(walk_leaves(x))))}" for name, x in now.items()}


def _values(
    referee: ConflictResolver,
    forest: TreeMerge,
    identity: str,
    values: ThreeWay[dict[str, dict[str, Any]]],
    subject: Callable[[str, tuple[str, ...]], str],
) -> dict[str, Any]:
    base = values.base.get(identity, {})
    # A side that removed it, and lost, has no say in its values.
    held = ThreeWay(*(x.get(y.path(identity) or "", base) for x, y in zip(values, forest.versions, strict=True)))
    return referee.mapping((forest.kind, "value", identity), partial(subject, forest.path(identity)), held)


def _lines(values: dict[str, Any], users: Sequence[str] = ()) -> list[str]:
    lines = [
        f"{path[0] if len(path) == 1 else variable_name(path)}: {format_yaml_value(value)}"
        for path, value in walk_leaves(values)
    ]
    return lines + ([f"listed by {format_list(users)}"] if users else [])
