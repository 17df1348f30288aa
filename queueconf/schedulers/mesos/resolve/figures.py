"""Resolves a role's usage figures, such as consumed, each with the parts that it is the sum of."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property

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
_MAX_PARTS = 25


class Figures:
    """Gives each figure from the agents' holdings where the snapshot has them, and else as /roles reported it."""

    def __init__(self, usage: Usage | None) -> None:
        self._usage = usage
        self.resolve = cache(self._resolve)

    @cached_property
    def roll_up(self) -> RollUp:
        return RollUp(self._usage or Usage())

    @cached_property
    def reported(self) -> dict[str, ReportedQueue]:
        return {role.path: role for role in self._usage.reported} if self._usage else {}

    @cached_property
    def _reported_figures(self) -> set[str]:
        return {figure for role in self.reported.values() for figure in role.totals}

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

    def _resolve(self, figure: str, role: str) -> Resolved:
        usage, reported = self._usage, self._reported_amounts(figure, role)
        if usage and usage.holdings is not None and (usage.tells_reserved_use or figure not in (CONSUMED, UNUSED)):
            summed = self._sum_holdings(figure, role)
            may_be_short = usage.has_shared_volumes and figure in (ALLOCATED, CONSUMED) and "disk" in summed.value
            if reported is None:
                return replace(summed, assumed=frozenset([SHARED_VOLUMES])) if may_be_short else summed
            if reported == summed.value:
                return summed
            if not may_be_short:
                why = "the master's own figure, perhaps of another moment"
                other = Candidate("/roles", str(reported), CandidateStatus.LOSES, why)
                return replace(summed, candidates=(*summed.candidates, other))
        if reported is not None:
            candidate = Candidate("/roles", str(reported), CandidateStatus.WINS)
            return Resolved(reported, Source.DERIVED, "as /roles gave it", (candidate,))
        if figure == UNUSED and all(self._reported_amounts(part, role) is not None for part in (CONSUMED, ALLOCATED)):
            consumed, allocated = (FormulaInput(role, part, self.resolve(part, role)) for part in (CONSUMED, ALLOCATED))
            unused = consumed.resolved.value.minus(allocated.resolved.value)
            return Resolved(unused, Source.DERIVED, "consumed − allocated", inputs=(consumed, allocated))
        note = "the snapshot does not tell" if usage else "no usage snapshot"
        return Resolved(UNKNOWN, Source.DERIVED, note, assumed=frozenset(self.gaps))

    def _reported_amounts(self, figure: str, role: str) -> Quantities | None:
        """Returns the figure as /roles gave it, or None. A role that the master does not list holds nothing."""
        if role not in self.reported:
            is_absent = figure in self._reported_figures and role not in self._above_reported
            return Quantities() if is_absent else None
        amounts = self.reported[role].totals.get(figure)
        return None if amounts is None else Quantities.total([amounts])

    @cached_property
    def _above_reported(self) -> set[str]:
        return roles.with_ancestors(self.reported)

    def _sum_holdings(self, figure: str, role: str) -> Resolved:
        total = self.roll_up.total(figure, role)
        if figure == CONSUMED:
            inputs = tuple(FormulaInput(role, part, self.resolve(part, role)) for part in (ALLOCATED, UNUSED))
            return Resolved(total, Source.DERIVED, "allocated + unused reservations", inputs=inputs)
        if figure == UNUSED:
            balances = [(host, balance) for host, balance in self.roll_up.balances(role).items() if balance.unused]
            parts = [(host, balance.unused, _describe_balance(balance)) for host, balance in balances]
            note = f"reserved − in use, on {format_count(len(balances), 'agent')}" if balances else _NONE
            return Resolved(total, Source.DERIVED, note, _part_rows(parts))
        own = [part for part in self.roll_up.own(figure, role) if part.amounts]
        below = [FormulaInput(child, figure, self.resolve(figure, child)) for child in self.roll_up.children(role)]
        inputs = tuple(part for part in below if part.resolved.value)
        terms = ["its own"] if own else []
        if inputs:
            terms.append(f"that of {format_count(len(inputs), 'role')} below it")
        parts = [
            (part.host or "its frameworks", Quantities(part.amounts), self._reservation_text(part)) for part in own
        ]
        return Resolved(total, Source.DERIVED, " + ".join(terms) or _NONE, _part_rows(parts), inputs)

    def _reservation_text(self, holding: Holding) -> str:
        if holding.state == RESERVED or not (self._usage and self._usage.tells_reserved_use):
            return ""
        return f"reserved for {holding.reserved_for}" if holding.reserved_for else "not reserved"


def _describe_balance(balance: Balance) -> str:
    return f"{balance.reserved} reserved, less {balance.used} in use" if balance.used else "none of it is in use"


def _part_rows(parts: Sequence[tuple[str, Quantities, str]]) -> tuple[Candidate, ...]:
    """Turns the parts of a sum into rows, the largest first. Too many are folded into one, so the rows still add up."""
    ranked = sorted(parts, key=lambda part: (-part[1].amount_of("cpus"), -part[1].amount_of("mem")))
    if len(ranked) > _MAX_PARTS:
        rest = ranked[_MAX_PARTS - 1 :]
        ranked[_MAX_PARTS - 1 :] = [(f"{len(rest):,} more", Quantities.total(part[1] for part in rest), "")]
    return tuple(Candidate(where, str(amounts), CandidateStatus.ADDS, why) for where, amounts, why in ranked)
