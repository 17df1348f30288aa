"""Offered, allocated, reserved and consumed as values, each with the parts that it is the sum of."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from queueconf.core.results.provenance import Assumption, Candidate, CandidateStatus, FormulaInput, Resolved, Source
from queueconf.core.spec.usage import Holding, ReportedQueue, Usage
from queueconf.core.text.words import format_count
from queueconf.schedulers.mesos import roles
from queueconf.schedulers.mesos.amounts import UNKNOWN, Quantities
from queueconf.schedulers.mesos.resolve.rollup import ALLOCATED, CONSUMED, RESERVED, UNUSED, Balance, RollUp

NO_SNAPSHOT = Assumption(
    "usage", "There is no usage snapshot, so limits are not checked against consumption, nor guarantees against agents."
)
NO_AGENTS = Assumption(
    "usage",
    "The snapshot has no reply of /slaves, so figures have no parts, and guarantees are not checked against agents.",
)
ONLY_STATE = Assumption(
    "usage",
    "/state is not enough to work out consumed quota: it does not say which used resources are reserved. "
    "/slaves or /roles does.",
)
SHARED_VOLUMES = Assumption(
    "usage",
    "Each shared volume is assumed to have one user in a role. The master counts its disk for every framework "
    "that uses it, which only /roles tells.",
)
_NONE = "none in the snapshot"
_MOST_PARTS = 25


class Figures:
    def __init__(self, usage: Usage | None) -> None:
        self._usage = usage
        self._found: dict[tuple[str, str], Resolved] = {}

    @cached_property
    def roll_up(self) -> RollUp:
        return RollUp(self._usage or Usage())

    @cached_property
    def reported(self) -> dict[str, ReportedQueue]:
        return {each.path: each for each in self._usage.reported} if self._usage else {}

    @cached_property
    def _reported_figures(self) -> set[str]:
        return {figure for each in self.reported.values() for figure in each.totals}

    @cached_property
    def gaps(self) -> list[Assumption]:
        if self._usage is None:
            return [NO_SNAPSHOT]
        if self._usage.holdings is None:
            return [NO_AGENTS]
        if CONSUMED in self._reported_figures:
            return []
        if not self._usage.tells_reserved_use:
            return [ONLY_STATE]
        return [SHARED_VOLUMES] if self._usage.has_shared_volumes else []

    def of(self, figure: str, role: str) -> Resolved:
        if (figure, role) not in self._found:
            self._found[figure, role] = self._resolved(figure, role)
        return self._found[figure, role]

    def _resolved(self, figure: str, role: str) -> Resolved:
        usage, said = self._usage, self._said(figure, role)
        if usage and usage.holdings is not None and (usage.tells_reserved_use or figure not in (CONSUMED, UNUSED)):
            summed = self._summed(figure, role)
            may_be_short = usage.has_shared_volumes and figure in (ALLOCATED, CONSUMED) and "disk" in summed.value
            if said is None:
                return replace(summed, assumed=frozenset([SHARED_VOLUMES])) if may_be_short else summed
            if said == summed.value:
                return summed
            if not may_be_short:
                why = "the master's own figure, perhaps of another moment"
                other = Candidate("/roles", str(said), CandidateStatus.LOSES, why)
                return replace(summed, candidates=(*summed.candidates, other))
        if said is not None:
            return Resolved(
                said, Source.DERIVED, "as /roles gave it", (Candidate("/roles", str(said), CandidateStatus.WINS),)
            )
        if figure == UNUSED and all(self._said(each, role) is not None for each in (CONSUMED, ALLOCATED)):
            consumed, allocated = (FormulaInput(role, each, self.of(each, role)) for each in (CONSUMED, ALLOCATED))
            unused = consumed.resolved.value.less(allocated.resolved.value)
            return Resolved(unused, Source.DERIVED, "consumed − allocated", inputs=(consumed, allocated))
        note = "the snapshot does not tell" if usage else "no usage snapshot"
        return Resolved(UNKNOWN, Source.DERIVED, note, assumed=frozenset(self.gaps))

    def _said(self, figure: str, role: str) -> Quantities | None:
        """A role that the master does not list holds nothing."""
        if role not in self.reported:
            is_absent = figure in self._reported_figures and role not in self._above_reported
            return Quantities() if is_absent else None
        amounts = self.reported[role].totals.get(figure)
        return None if amounts is None else Quantities.total([amounts])

    @cached_property
    def _above_reported(self) -> set[str]:
        return roles.with_ancestors(self.reported)

    def _summed(self, figure: str, role: str) -> Resolved:
        total = self.roll_up.total(figure, role)
        if figure == CONSUMED:
            inputs = tuple(FormulaInput(role, each, self.of(each, role)) for each in (ALLOCATED, UNUSED))
            return Resolved(total, Source.DERIVED, "allocated + unused reservations", inputs=inputs)
        if figure == UNUSED:
            balances = [(host, each) for host, each in self.roll_up.balances(role).items() if each.unused]
            parts = _listed([(host, each.unused, _subtraction(each)) for host, each in balances])
            note = f"reserved − in use, on {format_count(len(balances), 'agent')}" if balances else _NONE
            return Resolved(total, Source.DERIVED, note, parts)
        own = [each for each in self.roll_up.own(figure, role) if each.amounts]
        below = [FormulaInput(child, figure, self.of(figure, child)) for child in self.roll_up.children(role)]
        inputs = tuple(each for each in below if each.resolved.value)
        terms = ["its own"] * bool(own) + [f"that of {format_count(len(inputs), 'role')} below it"] * bool(inputs)
        parts = _listed([(each.host or "its frameworks", Quantities(each.amounts), self._origin(each)) for each in own])
        return Resolved(total, Source.DERIVED, " + ".join(terms) or _NONE, parts, inputs)

    def _origin(self, holding: Holding) -> str:
        if holding.state == RESERVED or not (self._usage and self._usage.tells_reserved_use):
            return ""
        return f"reserved for {holding.reserved_for}" if holding.reserved_for else "not reserved"


def _subtraction(balance: Balance) -> str:
    return f"{balance.reserved} reserved, less {balance.used} in use" if balance.used else "none of it is in use"


def _listed(parts: Sequence[tuple[str, Quantities, str]]) -> tuple[Candidate, ...]:
    """The largest first. However many there are, the rows add up."""
    ranked = sorted(parts, key=lambda part: (-part[1].of("cpus"), -part[1].of("mem")))
    if len(ranked) > _MOST_PARTS:
        rest = ranked[_MOST_PARTS - 1 :]
        ranked[_MOST_PARTS - 1 :] = [(f"{len(rest):,} more", Quantities.total(each[1] for each in rest), "")]
    return tuple(Candidate(where, str(amounts), CandidateStatus.ADDS, why) for where, amounts, why in ranked)
