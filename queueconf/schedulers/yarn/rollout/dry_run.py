"""Takes a model of the running ResourceManager through the steps while they are drafted, and checks each.

YARN must accept every step's file both as a refresh and at a start.
"""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from queueconf.core.results.findings import Finding, Severity
from queueconf.core.results.rollout import RolloutStep, StepKind
from queueconf.core.text.words import format_count, format_list
from queueconf.schedulers.yarn.check import startup
from queueconf.schedulers.yarn.check.codes import CODES
from queueconf.schedulers.yarn.checked_tree import CheckedYarnTree, after_refresh
from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout import commands
from queueconf.schedulers.yarn.rollout.step_keys import KeyChanges, apply_changes, stop_queues
from queueconf.schedulers.yarn.rollout.step_repairs import repair_step
from queueconf.schedulers.yarn.running_trees import reported_tree

_REFRESH_ERRORS = {
    name for name, code in CODES.items() if name.startswith("refresh-") and code.severity is Severity.ERROR
}


@dataclass
class StepRefused(Exception):
    """Raised when YARN would refuse a drafted step."""

    tree: YarnTree
    errors: Sequence[Finding]
    # Whether the step's file was based on the old one, and not yet on the target.
    is_early: bool


class DryRun:
    """The steps so far, and the tree that they lead to. `old_file` is the old file, resolved without a snapshot."""

    def __init__(self, old_file: YarnTree) -> None:
        old = old_file.spec
        # A drain changes the tree only if it has a snapshot's applications, so only then is a new one needed.
        self.tree = reported_tree(old_file.config) if old.live else old_file
        # The snapshot may be older or newer than the file, so a state counts as sure only where both agree.
        self.old_file = old_file
        self.steps: list[RolloutStep] = []
        # The reasons why it is unsure whether YARN accepts every step.
        self.doubts: list[str] = []
        self._reported = {live.path: live for live in old.live or ()}

    def may_be_stopped(self, queue: YarnQueue) -> bool:
        return queue.stopped or self._is_stopped_in_file(queue)

    def _is_stopped_in_file(self, queue: YarnQueue) -> bool:
        return next((listed.stopped for above in queue.lineage() if (listed := self.old_file.find(above.path))), False)

    def _is_surely_stopped(self, queue: YarnQueue) -> bool:
        if not (self.old_file.find(queue.path) or queue.dynamic):
            return True  # A stand-in.
        is_reported = self.old_file.spec.live is None or queue.path in self._reported
        return queue.stopped and is_reported and self._is_stopped_in_file(queue)

    def stop_and_drain(self, tops: Sequence[YarnQueue]) -> None:
        """Drains every queue that was running, since it may get a job after the snapshot was saved."""
        running = [top for top in tops if not all(map(self._is_surely_stopped, top.subtree()))]
        still_open = set(running)
        busy = [top.path for top in tops if top in still_open or self._may_be_draining(top)]
        if running:
            paths = [top.path for top in running]
            them = "it" if len(paths) == 1 else "them"
            text = f"Stop {format_list(paths)}. New jobs for {them} are rejected from now on, and running ones go on."
            self.apply_interim(StepKind.STOP, text, paths, stop_queues(running))
        if busy:
            aim = f"Wait until the state of {format_list(busy)} is STOPPED, not DRAINING."
            if applications := sum(top.applications for top in tops):
                aim += f" The saved reply shows {format_count(applications, 'application')} there."
            check = "Check with" if len(busy) == 1 else "Check each of them, as with"
            self.drain(busy, aim, check, f"yarn queue -status {shlex.quote(busy[0])}")

    def _may_be_draining(self, top: YarnQueue) -> bool:
        if not (self.old_file.find(top.path) or top.dynamic):
            return False
        return self.old_file.spec.live is None or top.applications > 0 or top.get("state") == "DRAINING"

    def drain_unstopped(self, paths: Sequence[str]) -> None:
        """Adds a wait for queues that YARN would not let a refresh stop."""
        aim = (
            f"YARN would refuse the refresh that stops {format_list(paths)}. Keep new jobs away by other means, "
            "and wait until none runs or waits there."
        )
        self.drain(paths, aim, "Check with", commands.LIST_APPLICATIONS)

    def drain(self, paths: Sequence[str], aim: str, check: str, command: str) -> None:
        for path in paths:
            if queue := self.tree.find(path):
                queue.drain()
        self.steps.append(
            RolloutStep(StepKind.DRAIN, f"{aim}\n{check}: {command}", tuple(paths), commands=(command,), aim=aim)
        )

    def apply_interim(
        self,
        kind: StepKind,
        text: str,
        paths: Sequence[str],
        changes: KeyChanges,
        *,
        base: Config | None = None,
        stand_ins: Mapping[str, str] | None = None,
    ) -> None:
        """Adds a step with an intermediate file, which is `base`, or else the last file, with `changes`."""
        source = YarnTree(base or self.tree.config.at_start)
        tree, started, errors = self._try_file(source, changes)
        if errors and (repairs := repair_step(errors, (tree, started), source, stand_ins or {})):
            tree, started, errors = self._try_file(started, repairs)
        if errors:
            raise StepRefused(tree, errors, is_early=base is None)
        self._record(tree, RolloutStep(kind, text, tuple(paths), started.spec))

    def _record(self, tree: CheckedYarnTree, step: RolloutStep) -> None:
        self.tree = tree
        self.steps.append(step)
        self.doubts += tree.verdict().doubts

    def _try_file(self, source: YarnTree, changes: KeyChanges) -> tuple[CheckedYarnTree, YarnTree, list[Finding]]:
        """Returns the changed file as a refresh sees it, as a start sees it, and the errors of both."""
        config = source.config.for_spec(apply_changes(source, changes))
        tree, started = after_refresh(self.tree, config), CheckedYarnTree(config)
        return tree, started, [*refresh_errors(tree), *(started.errors() if _has_start_errors(started) else ())]

    def apply_target(self, target: Config, text: str) -> None:
        tree = after_refresh(self.tree, target)
        if errors := refresh_errors(tree):
            raise StepRefused(tree, errors, is_early=False)
        self._record(tree, RolloutStep(StepKind.APPLY, text, spec=target.spec))


def refresh_errors(refreshed: CheckedYarnTree) -> list[Finding]:
    """Returns the errors of a refresh. Where the verdict is unsure, a likely refusal counts as one."""
    if not refreshed.verdict().cannot_tell:
        return list(refreshed.errors())
    return [
        finding
        for finding in refreshed.findings_without_advice()
        if finding.prevents_verdict and finding.code in _REFRESH_ERRORS
    ]


def _has_start_errors(tree: YarnTree) -> bool:
    """Leaves out whether a standby could become active. An interim file may prevent that, and the plan then says so."""
    findings = [*tree.composition.errors(), *startup.all_findings(tree)]
    return any(finding.severity is Severity.ERROR for finding in findings)
