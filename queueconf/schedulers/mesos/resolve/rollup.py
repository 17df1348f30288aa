"""Sums the usage snapshot over subtrees of roles. A sum is made when it is asked for, and reads only its subtree."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from queueconf.core.spec.usage import Holding, Usage
from queueconf.schedulers.mesos import roles
from queueconf.schedulers.mesos.amounts import Quantities

OFFERED, ALLOCATED, RESERVED, CONSUMED = "offered", "allocated", "reserved", "consumed"
UNUSED = "unused-reservations"
# Not a figure of its own: what is reserved to a role and in use, whoever uses it.
_IN_USE = "reserved and in use"


class Balance(NamedTuple):
    reserved: Quantities
    used: Quantities

    @property
    def unused(self) -> Quantities:
        return self.reserved.minus(self.used)


class RollUp:
    """The snapshot's holdings, indexed by figure and role. A figure is offered, allocated, reserved and so on."""

    def __init__(self, usage: Usage) -> None:
        self._own: dict[tuple[str, str], list[Holding]] = defaultdict(list)
        for holding in usage.holdings or ():
            if holding.state == "reserved":
                self._own[RESERVED, holding.reserved_for].append(holding)
            else:
                self._own[OFFERED if holding.state == "offered" else ALLOCATED, holding.queue].append(holding)
            if holding.state == "used" and holding.reserved_for:
                self._own[_IN_USE, holding.reserved_for].append(holding)
        self._children: dict[str, list[str]] = defaultdict(list)
        for role in roles.in_tree_order(roles.with_ancestors(role for _, role in self._own)):
            self._children[roles.parent_of(role)].append(role)
        self.total = cache(self._total)
        self._on_agents = cache(self._totals_by_agent)

    def own(self, figure: str, role: str) -> Sequence[Holding]:
        return self._own.get((figure, role), ())

    def children(self, role: str) -> Sequence[str]:
        """Returns the role's children that hold anything, or have a role below them that does."""
        return self._children.get(role, ())

    def _total(self, figure: str, role: str) -> Quantities:
        if figure == CONSUMED:
            return Quantities.total([self.total(ALLOCATED, role), self.total(UNUSED, role)])
        if figure == UNUSED:
            return Quantities.total(balance.unused for balance in self.balances(role).values())
        own = [Quantities(holding.amounts) for holding in self.own(figure, role)]
        return Quantities.total(own + [self.total(figure, child) for child in self.children(role)])

    def balances(self, role: str) -> dict[str, Balance]:
        """Returns a balance for each agent, since the master subtracts agent by agent and stops at zero on each."""
        reserved, used = self._on_agents(RESERVED, role), self._on_agents(_IN_USE, role)
        return {host: Balance(amounts, used.get(host, Quantities())) for host, amounts in reserved.items()}

    def _totals_by_agent(self, figure: str, role: str) -> dict[str, Quantities]:
        parts: dict[str, list[Quantities]] = defaultdict(list)
        for holding in self.own(figure, role):
            parts[holding.host].append(Quantities(holding.amounts))
        for child in self.children(role):
            for host, amounts in self._on_agents(figure, child).items():
                parts[host].append(amounts)
        return {host: Quantities.total(on_host) for host, on_host in parts.items()}
