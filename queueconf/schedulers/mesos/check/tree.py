"""A tree of roles with its verdict and warnings."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from queueconf.core.results.findings import Finding, waive_and_sort
from queueconf.core.results.verdicts import Verdict
from queueconf.schedulers.mesos import keys
from queueconf.schedulers.mesos.check.conditions import conditions
from queueconf.schedulers.mesos.check.refusals import refusals
from queueconf.schedulers.mesos.check.warnings import uncovered_plans, warnings
from queueconf.schedulers.mesos.resolve.tree import RoleTree


class CheckedRoleTree(RoleTree):
    def errors(self) -> Sequence[Finding]:
        return self._errors

    def findings(self) -> Sequence[Finding]:
        return self._findings

    def verdict(self) -> Verdict:
        return Verdict.from_findings(self._findings)

    @cached_property
    def _errors(self) -> list[Finding]:
        return waive_and_sort([*_with_keys(self.composition.errors()), *refusals(self)], ())

    @cached_property
    def _findings(self) -> list[Finding]:
        remarks = [*_with_keys(self.composition.warnings()), *conditions(self), *warnings(self), *uncovered_plans(self)]
        return waive_and_sort([*self._errors, *remarks], self.spec.waivers)


def _with_keys(findings: Iterable[Finding]) -> list[Finding]:
    return [replace(each, key=keys.key_of(each.address)) if each.address else each for each in findings]
