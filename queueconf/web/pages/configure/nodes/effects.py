"""What other nodes would mean, with all else as it stands."""

import re
from dataclasses import dataclass
from functools import cached_property

from queueconf.core.edits import SetNodes
from queueconf.core.protocols.tree import Tree
from queueconf.core.resources.amounts import Resources, parse_node_resources
from queueconf.core.spec.model import NodeGroup
from queueconf.evaluation.evaluated_spec import EvaluatedSpec

_LIKE_AN_AMOUNT = re.compile(r"[-+]?[0-9][0-9._, ]*+([kmgtp]i?b?)?", re.IGNORECASE)


@dataclass(frozen=True)
class ResourceChange:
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
    def __init__(self, content: EvaluatedSpec, before: tuple[NodeGroup, ...], after: tuple[NodeGroup, ...]) -> None:
        self.before, self.after = before, after
        self.changed = before != after
        self._new = _tree_with(content, after)
        self._old = _tree_with(content, before) if self.changed else self._new
        self._labels = sorted({group.label for group in (*before, *after)})

    def totals(self) -> list[ResourceChange]:
        return [
            ResourceChange(
                label,
                before=self._old.partitions.get(label, Resources()) if self.before else None,
                after=self._new.partitions.get(label, Resources()) if self.after else None,
                nodes_before=sum(group.count for group in self.before if group.label == label),
                nodes_after=sum(group.count for group in self.after if group.label == label),
            )
            for label in self._labels
        ]

    @cached_property
    def guarantees(self) -> list[ResourceChange]:
        """Of the top-level queues, where they have any."""
        lines = []
        for label in self._labels:
            old = _guarantees(self._old, label) if self.before else None
            new = _guarantees(self._new, label) if self.after else None
            for path in (new or {}) | (old or {}):
                before, after = (None if each is None else each.get(path, Resources()) for each in (old, new))
                if before or after:
                    lines.append(ResourceChange(label, before, after, path))
        return lines

    def uncounted(self) -> list[str]:
        """The resources that the nodes have and the scheduler leaves out."""
        counted = self._new.partitions
        return sorted({name for each in self.after for name in each.total if name not in counted[each.label]})

    def doubtful_ids(self) -> list[str]:
        """Terms such as disk=100G, which name one device."""
        kinds = (each for group in self.after for each in parse_node_resources(group.resources).items())
        lone = ((kind, has[0]) for kind, has in kinds if isinstance(has, tuple) and len(has) == 1)
        return sorted({f"{kind}={name}" for kind, name in lone if _LIKE_AN_AMOUNT.fullmatch(name)})


def _tree_with(content: EvaluatedSpec, nodes: tuple[NodeGroup, ...]) -> Tree:
    if nodes == content.spec.nodes:
        return content.tree
    return content.scheduler.resolve(SetNodes(nodes=nodes).apply(content.spec))


def _guarantees(tree: Tree, label: str) -> dict[str, Resources]:
    if label not in tree.partitions:
        return {}
    return {queue.path: queue.share(label).guaranteed for root in tree.roots for queue in root.children}
