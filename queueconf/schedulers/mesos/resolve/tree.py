"""Builds the tree of the roles that a spec or its usage snapshot names, with all their ancestors."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache, cached_property

from queueconf.core.compose import Composition
from queueconf.core.protocols.tree import Field
from queueconf.core.results.provenance import Assumption, Resolved
from queueconf.core.spec.model import Spec
from queueconf.schedulers.base.listed_tree import ListedTree
from queueconf.schedulers.base.tree import Checks
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.amounts import USUAL_RESOURCES, NoNumber, in_usual_order
from queueconf.schedulers.mesos.resolve.figures import Figures
from queueconf.schedulers.mesos.resolve.properties import SETTINGS, role_fields
from queueconf.schedulers.mesos.resolve.role import Role, resolve_mesos_key


class Settings:
    """Resolves the two values that belong to no role: `force` and the master's --roles flag."""

    address = staticmethod(keys.setting_address)

    def __init__(self, composition: Composition) -> None:
        self._composition = composition

    def fields(self) -> Sequence[Field]:
        return SETTINGS

    def value(self, name: str) -> Resolved:
        if name == keys.FORCE:
            return resolve_mesos_key(self._composition, self.address(name), keys.parse_switch, False)
        if name == keys.WHITELIST:
            return resolve_mesos_key(self._composition, self.address(name), keys.parse_whitelist, NoNumber("any role"))
        raise KeyError(name)


class RoleTree(ListedTree[Role]):
    def __init__(self, spec: Spec, checks: Checks | None = None, subscribed: str = "") -> None:
        """`subscribed` is the role of a framework that the snapshot does not have."""
        super().__init__(spec, checks)
        self._subscribed = [subscribed] if subscribed else []
        self.settings = Settings(self.composition)
        self.figures = Figures(spec.usage)
        self.fields = cache(self._fields)
        self.weights_below = cache(self._weights_below)

    @property
    def assumptions(self) -> Sequence[Assumption]:
        return self.figures.gaps

    @cached_property
    def whitelist(self) -> frozenset[str] | None:
        listed = self.settings.value(keys.WHITELIST)
        return frozenset(listed.value) if listed.source.is_own else None

    @cached_property
    def observed(self) -> set[str]:
        return roles.with_ancestors(self.spec.usage.paths() if self.spec.usage else ())

    @cached_property
    def editable(self) -> set[str]:
        """The roles that the spec or the snapshot has, as opposed to those that a what-if adds."""
        return roles.with_ancestors(self.spec.queues) | self.observed

    @cached_property
    def known_to_master(self) -> set[str]:
        """The roles that the master would list. One with nothing to export and no usage exists only in queueconf."""
        queues = self.composition.plain.queues.items()
        sent = [path for path, queue in queues if any(is_exported(path, name) for name in queue.set)]
        return roles.with_ancestors([*sent, *self._subscribed, *(self.whitelist or ())]) | self.observed

    def make_queue(self, path: str) -> Role:
        return Role(self, path)

    def all_paths(self) -> Sequence[str]:
        unlisted = (self.editable | roles.with_ancestors(self._subscribed)) - self.spec.queues.keys()
        return [*self.spec.queues, *roles.in_tree_order(unlisted)]

    def _weights_below(self, path: str) -> tuple[int, Decimal]:
        """Returns how many of a role's children the master knows, and the sum of their weights."""
        weights = [child.value(keys.WEIGHT).value for child in self.below(path) if child.path in self.known_to_master]
        return len(weights), sum(weights, Decimal(0))

    @cached_property
    def resources(self) -> list[str]:
        names = {name for queue in self.composition.plain.queues.values() for name in queue.set}
        on_agents = self.spec.usage.capacity if self.spec.usage else None
        return in_usual_order(
            [*USUAL_RESOURCES, *(on_agents or ()), *(key[1] for key in map(keys.quota_key, names) if key)]
        )

    def _fields(self, *, is_nested: bool) -> dict[str, Field]:
        return {field.name: field for field in role_fields(self.resources, is_nested=is_nested)}


def is_exported(role: str, name: str) -> bool:
    """Whether this key is sent to the master: any role's weight, and a top-level role's quota."""
    return name == keys.WEIGHT or (keys.quota_key(name) is not None and not roles.is_nested(role))
