"""Supplies defaults for the Tree and Queue protocols, and gathers a tree's findings and verdict from its checks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from queueconf.core.compose import Composition
from queueconf.core.protocols.tree import Highlight, Share
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.findings import Finding, waive_and_sort
from queueconf.core.results.verdicts import Verdict
from queueconf.core.spec.model import Address


class Checks(NamedTuple):
    """A scheduler's checks. Each function takes its tree.

    They are handed to the tree, so that the code that resolves values need not import the code that checks them.
    """

    find_errors: Callable[[Any], Iterable[Finding]]
    find_warnings: Callable[[Any], Iterable[Finding]]
    # If it is given, the findings about presets and expressions name the scheduler's full key.
    key_of: Callable[[Address], str] | None = None


class BaseTree:
    """A tree whose queues have no shares. It runs each of its checks once, when the findings are first asked for."""

    partitions: Mapping[str, Resources] = {}

    def __init__(self, composition: Composition, checks: Checks | None) -> None:
        """Without `checks`, the tree only resolves values, and must not be asked for findings."""
        self.composition, self.spec, self._checks = composition, composition.spec, checks

    def errors(self) -> Sequence[Finding]:
        return self._errors

    def findings(self) -> Sequence[Finding]:
        return self._findings

    def verdict(self) -> Verdict:
        return Verdict.from_findings(self._findings)

    @cached_property
    def _errors(self) -> list[Finding]:
        assert self._checks
        errors = add_full_keys(self.composition.errors(), self._checks.key_of)
        return waive_and_sort([*errors, *self._checks.find_errors(self)], ())

    @cached_property
    def _findings(self) -> list[Finding]:
        assert self._checks
        warnings = [*add_full_keys(self.composition.warnings(), self._checks.key_of), *self._checks.find_warnings(self)]
        return waive_and_sort([*self._errors, *warnings], self.spec.waivers)


class BaseQueue:
    """A static queue that has no share and no headline figures."""

    creates_queues = stopped = False

    @property
    def dynamic(self) -> bool:
        return False

    @property
    def summary(self) -> str:
        return ""

    @property
    def children(self) -> Sequence[Any]:
        return ()

    @property
    def has_children(self) -> bool:
        return bool(self.children)

    def share(self, partition: str) -> Share:
        raise KeyError(partition)

    def highlights(self, partition: str) -> Sequence[Highlight]:
        return ()


def add_full_keys(findings: Iterable[Finding], key_of: Callable[[Address], str] | None) -> list[Finding]:
    """Fills in the scheduler's full key on each finding that has an address."""
    return [
        replace(finding, key=key_of(finding.address)) if key_of and finding.address else finding for finding in findings
    ]
