"""Sums the snapshot over subtrees. Once it is indexed, a sum reads its own subtree alone, and only when asked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from queueconf.core.spec.usage import Holding, Usage
from queueconf.schedulers.mesos import roles
from queueconf.schedulers.mesos.amounts import Quantities

OFFERED, ALLOCATED, RESERVED, CONSUMED = "offered", "allocated", "reserved", "consumed"
UNUSED = "unused-reservations"
# Not a figure of its own: what is reserved to a role and in use, whoever uses it.
_IN_USE = "reserved and in use"


class Balance(NamedTuple):
    """Of the reservations of a subtree on one agent."""

    reserved: Quantities
    used: Quantities

    @property
    def unused(self) -> Quantities:
        return self.reserved.less(self.used)


class RollUp:
    def __init__(self, usage: Usage) -> None:
        self._own: dict[tuple[str, str], list[Holding]] = defaultdict(list)
        for each in usage.holdings or ():
            if each.state == "reserved":
                self._own[RESERVED, each.reserved_for].append(each)
            else:
                self._own[OFFERED if each.state == "offered" else ALLOCATED, each.queue].append(each)
            if each.state == "used" and each.reserved_for:
                self._own[_IN_USE, each.reserved_for].append(each)
        self._children: dict[str, list[str]] = defaultdict(list)
        for role in roles.in_tree_order(roles.with_ancestors(role for _, role in self._own)):
            self._children[roles.parent_of(role)].append(role)
        self._totals: dict[tuple[str, str], Quantities] = {}
        self._by_agent: dict[tuple[str, str], dict[str, Quantities]] = {}

    def own(self, figure: str, role: str) -> Sequence[Holding]:
        return self._own.get((figure, role), ())

    def children(self, role: str) -> Sequence[str]:
        """Those that hold anything, or have a role below them that does."""
        return self._children.get(role, ())

    def total(self, figure: str, role: str) -> Quantities:
        if (figure, role) not in self._totals:
            self._totals[figure, role] = Quantities.total(self._parts(figure, role))
        return self._totals[figure, role]

    def _parts(self, figure: str, role: str) -> Iterable[Quantities]:
        if figure == CONSUMED:
            return self.total(ALLOCATED, role), self.total(UNUSED, role)
        if figure == UNUSED:
            return (each.unused for each in self.balances(role).values())
        own = [Quantities(each.amounts) for each in self.own(figure, role)]
        return own + [self.total(figure, child) for child in self.children(role)]

    def balances(self, role: str) -> dict[str, Balance]:
        """The master subtracts agent by agent, and stops at zero on each."""
        reserved, used = self._on_agents(RESERVED, role), self._on_agents(_IN_USE, role)
        return {host: Balance(amounts, used.get(host, Quantities())) for host, amounts in reserved.items()}

    def _on_agents(self, figure: str, role: str) -> dict[str, Quantities]:
        if (figure, role) not in self._by_agent:
            parts: dict[str, list[Quantities]] = defaultdict(list)
            for each in self.own(figure, role):
                parts[each.host].append(Quantities(each.amounts))
            for child in self.children(role):
                for host, amounts in self._on_agents(figure, child).items():
                    parts[host].append(amounts)
            self._by_agent[figure, role] = {host: Quantities.total(each) for host, each in parts.items()}
        return self._by_agent[figure, role]
