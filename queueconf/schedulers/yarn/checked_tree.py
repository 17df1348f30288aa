"""Adds findings and a verdict to a YARN tree, either for a start or for a refresh."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from queueconf.core.results.findings import Finding, Severity, waive_and_sort
from queueconf.core.results.verdicts import Verdict
from queueconf.core.spec.model import NodeGroup, Spec
from queueconf.schedulers.base.tree import add_full_keys
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import caveats, placement, refresh, startup
from queueconf.schedulers.yarn.resolve import resourcemanagers, v1_parents
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.warn.all_warnings import find_warnings
from queueconf.schedulers.yarn.warn.refresh_differences import differences_from_restart


class CheckedYarnTree(YarnTree):
    """A tree that can say whether YARN would start with it or, if it came from `after_refresh`, take that refresh.

    It does not use the base tree's checks, since YARN's verdict leaves out the warnings, which are slow to find.
    """

    _cached_verdict_findings: list[Finding] | None = None

    def errors(self) -> Sequence[Finding]:
        return [
            finding for finding in waive_and_sort(self._verdict_findings(), ()) if finding.severity is Severity.ERROR
        ]

    def verdict(self) -> Verdict:
        return Verdict.from_findings(self._verdict_findings())

    def findings(self) -> Sequence[Finding]:
        return self._findings

    def findings_without_advice(self) -> Sequence[Finding]:
        return waive_and_sort(self._findings_of_this_run(), self.spec.waivers)

    def _verdict_findings(self, started: YarnTree | None = None) -> list[Finding]:
        """Returns the findings that decide the verdict.

        A key whose expression is broken gets only that error, and not YARN's complaint about the unexpanded text.
        """
        if self._cached_verdict_findings is None:
            own = add_full_keys([*self.composition.errors(), *self.composition.warnings()], keys.key_of)
            recipe = self.composition.recipe
            refusals = self._refusals(started)
            self._cached_verdict_findings = own + [
                finding for finding in refusals if not (finding.address and recipe(finding.address).error)
            ]
        return self._cached_verdict_findings

    def _refusals(self, started: YarnTree | None) -> list[Finding]:
        if not (self.running and self.parsed):
            started = started or YarnTree(self.config.at_start)
            found = list(startup.all_findings(started))
            return found if Verdict.from_findings(found).refuses else [*found, *_on_becoming_active(started)]
        on_reading = list(startup.all_findings(self.parsed))
        # YARN checks siblings again once it has merged them, in another order.
        reported = {
            (finding.code, finding.queue, finding.unbalanced)
            for finding in on_reading
            if finding.unbalanced is not None
        }
        on_merging = refresh.check_refresh(self.running, self.parsed, self)
        return [
            *on_reading,
            *(finding for finding in on_merging if (finding.code, finding.queue, finding.unbalanced) not in reported),
            *placement.check_rules(self),
            *caveats.refresh_caveats(self.running, self),
        ]

    def _findings_of_this_run(self, started: YarnTree | None = None) -> list[Finding]:
        """Adds the warnings about the running cluster to those findings, but none about the file itself."""
        remarks = differences_from_restart(self) if self.running else caveats.check_live_queues(self)
        return [*self._verdict_findings(started), *remarks]

    @cached_property
    def _findings(self) -> list[Finding]:
        # The tree of a start, which has no dynamic queues. Once walked it is large, so it is not kept.
        started = YarnTree(self.config.at_start)
        return waive_and_sort([*self._findings_of_this_run(started), *find_warnings(started)], self.spec.waivers)


def after_refresh(before_refresh: YarnTree, new: Spec) -> CheckedYarnTree:
    """Returns the tree of a ResourceManager that ran `before_refresh` and has now read `new`."""
    parsed = YarnTree(new, before_refresh)
    tree = CheckedYarnTree(parsed.config, before_refresh, parsed)
    for queue in tree.walk():
        if queue.before_refresh and queue.kind is QueueKind.MANAGED:
            v1_parents.regrant_capacity(queue)
    tree.invalidate_shares()
    return tree


def failover_errors(loaded: Spec, present: Spec) -> Sequence[Finding]:
    """Returns the errors that a standby which started with `loaded` meets when it becomes active.

    It does so by refreshing to `present`, before any node has registered.
    """
    unregistered = {"nodes": (NodeGroup(count=0, resources="memory-mb=1"),), "live": None}
    standby = YarnTree(loaded.model_copy(update=unregistered))
    return after_refresh(standby, present.model_copy(update=unregistered)).errors()


def _on_becoming_active(tree: YarnTree) -> Iterator[Finding]:
    """Checks a refresh from the file to itself, since with HA every ResourceManager starts as a standby."""
    if tree.get(resourcemanagers.HA_ENABLED) and refresh.may_refuse_unchanged(tree):
        for finding in failover_errors(tree.spec, tree.spec):
            yield replace(
                finding, message=f"With HA, becoming active takes a refresh, which would fail. {finding.message}"
            )
