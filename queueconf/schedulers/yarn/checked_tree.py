"""Adds findings and a verdict to a YARN tree, either for a start or for a refresh."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from queueconf.core.results.findings import Finding, Severity, waive_and_sort
from queueconf.core.results.verdicts import Verdict
from queueconf.core.spec.model import NodeGroup
from queueconf.schedulers.base.tree import add_full_keys
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import caveats, placement, refresh, startup
from queueconf.schedulers.yarn.check.refresh_reach import reach_of_any_refresh, reach_of_refresh
from queueconf.schedulers.yarn.resolve import resourcemanagers, v1_parents
from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.reach import Reach
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.warn.all_warnings import find_warnings
from queueconf.schedulers.yarn.warn.refresh_differences import differences_from_restart


class CheckedYarnTree(YarnTree):
    """A tree that can say whether YARN would start with it or, if it came from `after_refresh`, take that refresh.

    It does not use the base tree's checks, since YARN's verdict leaves out the warnings, which are slow to find.
    """

    _cached_verdict_findings: list[Finding] | None = None
    _cached_findings: list[Finding] | None = None

    def errors(self) -> Sequence[Finding]:
        return [
            finding for finding in waive_and_sort(self._verdict_findings(), ()) if finding.severity is Severity.ERROR
        ]

    def verdict(self) -> Verdict:
        return Verdict.from_findings(self._verdict_findings())

    def findings(self) -> Sequence[Finding]:
        if self._cached_findings is None:
            # The tree of a start, which has no dynamic queues. Once walked it is large, so it is not kept.
            started = YarnTree(self.config.at_start)
            found = [*self._findings_of_this_run(started), *find_warnings(started)]
            self._cached_findings = waive_and_sort(found, self.spec.waivers)
        return self._cached_findings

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
        started = started or YarnTree(self.config.at_start)
        if not (self.running and self.parsed):
            found = list(startup.all_findings(started))
            # Every later refresh needs this. It is saved, and costs least now, while the queues are built.
            reach_of_any_refresh(started)
            return found if Verdict.from_findings(found).refuses else [*found, *_on_becoming_active(started)]
        is_placed_as_at_start = not (self.dynamic_parents or self.config.core_site_keys or self.reach.is_everything)
        return [
            *startup.scheduler_findings(self.parsed),
            *refresh.check_queues(self.running, self.parsed, self),
            *refresh.check_waiting_applications(self),
            *placement.check_rules(started if is_placed_as_at_start else self),
            *caveats.refresh_caveats(self.running, self),
        ]

    def _findings_of_this_run(self, started: YarnTree | None = None) -> list[Finding]:
        """Adds the warnings about the running cluster to those findings, but none about the file itself."""
        remarks = differences_from_restart(self) if self.running else caveats.check_live_queues(self)
        return [*self._verdict_findings(started), *remarks]


def after_refresh(running: YarnTree, new: Config, reach: Reach | None = None) -> CheckedYarnTree:
    """Returns the tree of a ResourceManager that had the tree `running` and has now read `new`."""
    parsed = YarnTree(new, running)
    tree = CheckedYarnTree(parsed.config, running, parsed)
    tree.reach = reach or reach_of_refresh(running, new)
    for queue in tree.switched_queues:
        if queue.before_refresh and queue.kind is QueueKind.MANAGED:
            v1_parents.regrant_capacity(queue)
    tree.invalidate_shares()
    return tree


def reach_of_findings(running: YarnTree, new: Config) -> Reach:
    """Returns the queues that can have a finding in a refresh. `running` must follow from its spec alone.

    Beyond the change's reach, they are those that have one when nothing changes, which is worked out only once.
    """
    config = running.config

    def refresh_unchanged() -> tuple[Reach, list[str]]:
        tree = after_refresh(running, config)
        assert tree.parsed
        found = [*refresh.check_queues(running, tree.parsed, tree), *differences_from_restart(tree)]
        paths = {finding.queue for finding in found}
        return tree.reach if "" in paths else Reach.of(queues=paths), [keys.ROOT]

    changed = new.reach_from(config)
    if changed.is_everything:
        return changed
    return changed | config.results.until_placement_changes((reach_of_findings, config.spec.live), refresh_unchanged)


def failover_errors(loaded: Config, present: Config) -> Sequence[Finding]:
    """Returns the errors that a standby which started with `loaded` meets when it becomes active.

    It does so by refreshing to `present`, before any node has registered.
    """
    unregistered = {"nodes": (NodeGroup(count=0, resources="memory-mb=1"),), "live": None}
    standby, target = (config.for_spec(config.spec.model_copy(update=unregistered)) for config in (loaded, present))
    # The nodes have no say in which queues a refresh reaches, and with the real ones that is mostly known already.
    return after_refresh(YarnTree(standby), target, reach_of_refresh(YarnTree(loaded), present)).errors()


def _on_becoming_active(tree: YarnTree) -> Iterator[Finding]:
    """Checks a refresh from the file to itself, since with HA every ResourceManager starts as a standby."""
    if tree.get(resourcemanagers.HA_ENABLED) and refresh.may_refuse_unchanged(tree):
        for finding in failover_errors(tree.config, tree.config):
            yield replace(
                finding, message=f"With HA, becoming active takes a refresh, which would fail. {finding.message}"
            )
