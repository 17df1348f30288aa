"""Lists Grid Engine's attributes for the pages that show and edit one attribute across many queues."""

from collections.abc import Sequence

from queueconf.core.protocols.tree import Field, Queue, Tree
from queueconf.schedulers.base.editors import BasePropertiesEditor
from queueconf.schedulers.gridengine.attributes import ATTRIBUTES, PER_HOST, is_known
from queueconf.schedulers.gridengine.editors.comparer import GridComparer, as_node
from queueconf.schedulers.gridengine.keys import HOSTLIST, Key, is_group
from queueconf.schedulers.gridengine.resolve.nodes import AMBIGUOUS, DERIVED, HOSTS, TOTAL_SLOTS, override_field
from queueconf.schedulers.gridengine.resolve.tree import GridTree
from queueconf.schedulers.gridengine.values.parsers import Quantity


class GridProperties(BasePropertiesEditor):
    default_columns = ("slots", "seq_no", "h_rt", "h_vmem", "pe_list", "user_lists")

    def all_fields(self, tree: Tree) -> Sequence[Field]:
        assert isinstance(tree, GridTree)
        overrides = sorted({label for queue in tree.queues.values() for label in queue.overrides})
        return [
            *(row.field() for row in (ATTRIBUTES[HOSTLIST], *PER_HOST.values())),
            *(override_field(Key.parse(label)) for label in overrides),
            *(DERIVED[name] for name in (HOSTS, TOTAL_SLOTS, AMBIGUOUS)),
        ]

    def why_unread(self, queue: Queue, name: str) -> str:
        node, key = as_node(queue), Key.parse(name)
        if key.attribute in ATTRIBUTES and is_group(node.owner) and name != HOSTLIST:
            return "a host group has only its hostlist"
        is_of_queue = name == HOSTLIST or (key.target is not None and key.target.lower() != node.member.lower())
        return "it is set on the cluster queue" if node.member and is_of_queue else ""

    def amount(self, value: object) -> tuple[float, ...] | None:
        return (value.amount,) if isinstance(value, Quantity) else None

    def fits_preset(self, name: str) -> bool:
        key = Key.parse(name)
        return is_known("", key) and not key.repeat

    def tree_comparer(self, old: Tree, new: Tree) -> GridComparer:
        assert isinstance(old, GridTree)
        assert isinstance(new, GridTree)
        return GridComparer(old, new)
