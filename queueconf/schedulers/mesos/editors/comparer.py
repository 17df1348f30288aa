"""Tells the comparison of two trees of roles which values to compare, and whether a change is a gain or a loss."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache

from queueconf.core.protocols.editors.comparer import Direction
from queueconf.core.protocols.tree import Queue
from queueconf.core.spec.model import Address
from queueconf.schedulers.base.editors import BaseComparer
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.amounts import UNLIMITED
from queueconf.schedulers.mesos.resolve.properties import HEADROOM, IN_FORCE, RELATIVE_WEIGHT, USAGE
from queueconf.schedulers.mesos.resolve.role import Role
from queueconf.schedulers.mesos.resolve.tree import RoleTree

_INFINITY = Decimal("Infinity")


class RoleComparer(BaseComparer):
    headline_values = (keys.WEIGHT, IN_FORCE)

    def __init__(self, old: RoleTree, new: RoleTree) -> None:
        self._old, self._new = old, new
        self._names = [*(old.fields(is_nested=False) | new.fields(is_nested=False))]
        self._has_one_snapshot = old.spec.usage is not None and old.spec.usage == new.spec.usage
        self._is_reweighed = cache(self._compare_weights)

    def names_to_compare(self, old: Queue, new: Queue) -> Sequence[str]:
        """Leaves out the usage figures, since a newer snapshot is not an effect of the change."""
        assert isinstance(old, Role)
        assert isinstance(new, Role)
        wanted = {*old.texts, *new.texts}
        if old.top_level.limits != new.top_level.limits:
            wanted |= {IN_FORCE, HEADROOM} if self._has_one_snapshot else {IN_FORCE}
        if self._is_reweighed(roles.parent_of(old.path), roles.parent_of(new.path)):
            wanted.add(RELATIVE_WEIGHT)
        return [name for name in self._names if name in wanted]

    def _compare_weights(self, old_parent: str, new_parent: str) -> bool:
        """Returns whether the role moved, or a weight among its siblings was edited.
        Roles with the default weight do not count, since they come and go with the frameworks.
        """
        before, after = (
            {role.name: weight for role in siblings if (weight := role.value(keys.WEIGHT).value) != 1}
            for siblings in (self._old.below(old_parent), self._new.below(new_parent))
        )
        return old_parent != new_parent or before != after

    def direction(self, old: Queue, new: Queue, name: str) -> Direction:
        assert isinstance(old, Role)
        assert isinstance(new, Role)
        if name in USAGE or (keys.quota_key(name) and (old.is_nested or new.is_nested)):
            return Direction.NONE
        if name == IN_FORCE:
            before, after = old.top_level.limits, new.top_level.limits
            is_lower = any(amount < before.get(resource, _INFINITY) for resource, amount in after.items())
        else:
            values = old.value(name).value, new.value(name).value
            was, now = (_INFINITY if value is UNLIMITED else value for value in values)
            is_lower = now < was
        return Direction.LOSS if is_lower else Direction.GAIN

    def is_minor(self, name: str) -> bool:
        return name in USAGE

    def competing_property(self, old: Queue, new: Queue, name: str) -> str:
        return keys.WEIGHT if name == RELATIVE_WEIGHT else ""

    def explain_key(self, address: Address) -> str:
        return "Mesos has no such key, so it is not exported"
