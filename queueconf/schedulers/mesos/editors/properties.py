"""Lists a role's values for the pages that show and edit one value across many roles."""

from collections.abc import Sequence
from decimal import Decimal
from math import inf

from queueconf.core.protocols.tree import Field, Queue, Tree
from queueconf.core.results.provenance import Resolved
from queueconf.schedulers.base.editors import BasePropertiesEditor
from queueconf.schedulers.mesos import keys
from queueconf.schedulers.mesos.amounts import UNLIMITED, USUAL_RESOURCES, Quantities
from queueconf.schedulers.mesos.editors.comparer import RoleComparer
from queueconf.schedulers.mesos.resolve.properties import HEADROOM, RELATIVE_WEIGHT
from queueconf.schedulers.mesos.resolve.role import Role
from queueconf.schedulers.mesos.resolve.rollup import CONSUMED
from queueconf.schedulers.mesos.resolve.tree import RoleTree


class RoleProperties(BasePropertiesEditor):
    default_columns = (keys.WEIGHT, RELATIVE_WEIGHT, "limits.cpus", "limits.mem", CONSUMED, HEADROOM)

    def value(self, queue: Queue, name: str) -> Resolved | None:
        assert isinstance(queue, Role)
        return queue.value(name) if name in queue.tree.fields(is_nested=queue.is_nested) else None

    def all_fields(self, tree: Tree) -> Sequence[Field]:
        assert isinstance(tree, RoleTree)
        return [*tree.fields(is_nested=False).values()]

    def why_unread(self, queue: Queue, name: str) -> str:
        return "the master takes no quota on a nested role" if queue.parent and keys.quota_key(name) else ""

    def amount(self, value: object) -> tuple[float, ...] | None:
        if isinstance(value, Quantities):
            return tuple(float(value.amount_of(resource)) for resource in USUAL_RESOURCES)
        if isinstance(value, Decimal):
            return (float(value),)
        return (inf,) if value is UNLIMITED else None

    def fits_preset(self, name: str) -> bool:
        return keys.is_role_key(name)

    def tree_comparer(self, old: Tree, new: Tree) -> RoleComparer:
        assert isinstance(old, RoleTree)
        assert isinstance(new, RoleTree)
        return RoleComparer(old, new)
