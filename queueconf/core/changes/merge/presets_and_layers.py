"""Merges presets and variable layers. One that was renamed is still merged with its other versions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from queueconf.core.changes.merge.conflicts import ConflictResolver, ThreeWay, fingerprint
from queueconf.core.changes.merge.tree_merge import Position, TreeItem, TreeMerge, TreeVersion
from queueconf.core.edits import Edit, RenameLayer, RenamePreset, phrases
from queueconf.core.edits.moves import QueueMoves
from queueconf.core.spec.model import MAX_LAYERS, Layer, Spec
from queueconf.core.text.words import format_list
from queueconf.core.variables.layers import format_yaml_value, variable_name, walk_leaves


class Branch(NamedTuple):
    """One version of the spec, with the edits that led to it from the base."""

    spec: Spec
    edits: Sequence[Edit]
    # For each queue that the base had too: its path in the base, by its path here.
    origins: dict[str, str]

    @classmethod
    def since(cls, base: Spec, edits: Sequence[Edit], spec: Spec) -> "Branch":
        return cls(
            spec, edits, {now: path for path, now in QueueMoves(edits, base.paths).surviving_paths(base, spec).items()}
        )


def merge_presets(
    resolver: ConflictResolver, branches: ThreeWay[Branch]
) -> tuple[TreeMerge, dict[str, dict[str, str]]]:
    """Returns the merge of the presets' names, and the merged presets. Newly listing one counts as touching it."""
    base = branches.base.spec

    def version(branch: Branch) -> TreeVersion:
        renamings = [(edit.preset, edit.to) for edit in branch.edits if isinstance(edit, RenamePreset)]
        identities = _identities(base.presets, renamings, branch.spec.presets)
        users: dict[str, list[str]] = {name: [] for name in identities}
        newly_used = set()
        for path, queue in branch.spec.queues.items():
            for name in filter(identities.__contains__, queue.presets):
                users[name].append(path)
                if identities[name] not in base.presets_of(branch.origins.get(path, "")):
                    newly_used.add(name)
        return TreeVersion(
            {
                identities[name]: TreeItem(
                    Position("", name),
                    name,
                    (values, name in newly_used),
                    partial(_describe_values, values, users[name]),
                )
                for name, values in branch.spec.presets.items()
            }
        )

    tree = TreeMerge(resolver, "preset", branches.map(version))
    values = branches.map(lambda branch: branch.spec.presets)
    return tree, {
        name: _merge_values(
            resolver, tree, identity, values, lambda preset, path: phrases.preset_named(preset, path[0])
        )
        for identity, (_, name) in tree.places.items()
    }


def merge_layers(resolver: ConflictResolver, branches: ThreeWay[Branch]) -> tuple[TreeMerge, tuple[Layer, ...]]:
    """Returns the merge of the layers' names, and the merged layers in order."""

    values = branches.map(lambda branch: {layer.name: layer.values for layer in branch.spec.layers})

    def version(branch: Branch, by_name: dict[str, dict[str, Any]]) -> TreeVersion:
        renamings = [(edit.layer, edit.to) for edit in branch.edits if isinstance(edit, RenameLayer)]
        identities = _identities(values.base, renamings, by_name)
        return TreeVersion(
            {
                identities[name]: TreeItem(Position("", name), name, content, partial(_describe_values, content))
                for name, content in by_name.items()
            }
        )

    tree = TreeMerge(resolver, "layer", ThreeWay(*map(version, branches, values)))
    if len(tree.places) > MAX_LAYERS:
        names = values.map(lambda by_name: ", ".join(by_name) or None)
        side = resolver.choose_side(
            ["layers"], f"the layers, since together they are past the limit of {MAX_LAYERS:,}", names
        )
        return tree, branches.get(side).spec.layers
    trees = {layer.name: layer.tree for branch in (branches.ours, branches.theirs) for layer in branch.spec.layers}
    return tree, tuple(
        Layer(
            name=tree.path(identity),
            values=_merge_values(resolver, tree, identity, values, phrases.layer_named),
            tree=trees.get(tree.path(identity), ""),
        )
        for identity in tree.order("", tree.places, phrases.LAYERS)
    )


def _identities(
    base: Iterable[str], renamings: Iterable[tuple[str, str]], now: Mapping[str, Mapping[str, Any]]
) -> dict[str, str]:
    """Maps each current name to its identity: the name in the base, or "+" and a hash for one that was added.

    So what both sides added with the same name and values is treated as one.
    """
    origins = {name: name for name in base}
    for old, new in renamings:
        origins[new] = origins.pop(old, "")
    return {
        name: origins.get(name) or f"+{fingerprint((name, sorted(walk_leaves(values))))}"
        for name, values in now.items()
    }


def _merge_values(
    resolver: ConflictResolver,
    tree: TreeMerge,
    identity: str,
    values: ThreeWay[dict[str, dict[str, Any]]],
    subject: Callable[[str, tuple[str, ...]], str],
) -> dict[str, Any]:
    base = values.base.get(identity, {})
    # A side that removed it, and lost that conflict, counts as having left its values alone.
    sides = ThreeWay(
        *(
            by_name.get(version.path(identity) or "", base)
            for by_name, version in zip(values, tree.versions, strict=True)
        )
    )
    return resolver.merge_mapping((tree.kind, "value", identity), partial(subject, tree.path(identity)), sides)


def _describe_values(values: dict[str, Any], users: Sequence[str] = ()) -> list[str]:
    lines = [
        f"{path[0] if len(path) == 1 else variable_name(path)}: {format_yaml_value(value)}"
        for path, value in walk_leaves(values)
    ]
    return lines + ([f"listed by {format_list(users)}"] if users else [])
