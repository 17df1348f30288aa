"""Works out how other nodes would change the partitions' totals and the top-level queues' guarantees."""

import re
from typing import NamedTuple

from queueconf.core.edits import SetNodes
from queueconf.core.protocols.tree import Tree
from queueconf.core.resources.amounts import Resources, parse_node_resources
from queueconf.core.spec.model import NodeGroup
from queueconf.evaluation.evaluated_spec import EvaluatedSpec

_LIKE_AN_AMOUNT = re.compile(r"[-+]?[0-9][0-9._, ]*+([kmgtp]i?b?)?", re.IGNORECASE)


class ResourceChange(NamedTuple):
    """A partition's total, or a queue's guarantee in it. None stands for a size that was not supplied."""

    label: str
    before: Resources | None
    after: Resources | None
    queue: str = ""
    nodes_before: int = 0
    nodes_after: int = 0

    @property
    def differs(self) -> bool:
        return (self.before, self.nodes_before) != (self.after, self.nodes_after)


class NodeEffects:
    """Compares one configuration on two sets of nodes."""

    def __init__(self, content: EvaluatedSpec, before: tuple[NodeGroup, ...], after: tuple[NodeGroup, ...]) -> None:
        self.before, self.after = before, after
        self.changed = before != after
        self._nothing = content.scheduler.resources()
        self._new_tree = _tree_with(content, after)
        self._old_tree = _tree_with(content, before) if self.changed else self._new_tree
        self._labels = sorted({group.label for group in (*before, *after)})

    def totals(self) -> list[ResourceChange]:
        return [
            ResourceChange(
                label,
                before=self._old_tree.partitions.get(label, self._nothing) if self.before else None,
                after=self._new_tree.partitions.get(label, self._nothing) if self.after else None,
                nodes_before=sum(group.count for group in self.before if group.label == label),
                nodes_after=sum(group.count for group in self.after if group.label == label),
            )
            for label in self._labels
        ]

    def guarantees(self) -> list[ResourceChange]:
        """Lists the top-level queues that are guaranteed anything, partition by partition."""
        changes = []
        for label in self._labels:
            old = _guarantees(self._old_tree, label) if self.before else {}
            new = _guarantees(self._new_tree, label) if self.after else {}
            for path in new | old:
                before = old.get(path, self._nothing) if self.before else None
                after = new.get(path, self._nothing) if self.after else None
                if before or after:
                    changes.append(ResourceChange(label, before, after, path))
        return changes

    def uncounted_resources(self) -> list[str]:
        """Lists the resources that the nodes have and the scheduler leaves out."""
        totals = self._new_tree.partitions
        return sorted({name for group in self.after for name in group.total if name not in totals[group.label]})

    def ids_like_amounts(self) -> list[str]:
        """Lists terms such as disk=100G, which look like an amount but name one device."""
        resources = (item for group in self.after for item in parse_node_resources(group.resources).items())
        single_ids = ((name, ids[0]) for name, ids in resources if isinstance(ids, tuple) and len(ids) == 1)
        return sorted({f"{name}={device}" for name, device in single_ids if _LIKE_AN_AMOUNT.fullmatch(device)})


def _tree_with(content: EvaluatedSpec, nodes: tuple[NodeGroup, ...]) -> Tree:
    if nodes == content.spec.nodes:
        return content.tree
    return content.resolve_edited(SetNodes(nodes=nodes).apply(content.spec))


def _guarantees(tree: Tree, label: str) -> dict[str, Resources]:
    if label not in tree.partitions:
        return {}
    return {queue.path: queue.share(label).guaranteed for root in tree.roots for queue in root.children}
