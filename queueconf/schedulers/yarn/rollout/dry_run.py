"""Takes the model of a running ResourceManager through the steps, as they are drafted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from queueconf.core.results.findings import Finding
from queueconf.core.results.rollout import RolloutStep, StepKind
from queueconf.core.spec.model import Spec
from queueconf.schedulers.yarn.checked_tree import CheckedYarnTree, after_refresh
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout import commands, step_texts
from queueconf.schedulers.yarn.rollout.step_checks import StartedTree, also_starts, refresh_errors
from queueconf.schedulers.yarn.rollout.step_keys import KeyChanges, apply_changes, stop_queues
from queueconf.schedulers.yarn.rollout.step_repairs import repair_step
from queueconf.schedulers.yarn.running_trees import reported_tree


@dataclass
class StepRefused(Exception):
    tree: YarnTree
    errors: Sequence[Finding]
    # Whether the file was still the old one, but for the step's own keys.
    is_early: bool


class DryRun:
    def __init__(self, by_file: YarnTree) -> None:
        old = by_file.spec
        # A drain alters the tree, but only one that has a saved reply's applications.
        self.tree = reported_tree(old) if old.live else by_file
        # The saved reply may be older or newer than the file, so a state counts as sure only where both agree.
        self.by_file = by_file
        self.steps: list[RolloutStep] = []
        # Why it cannot be told whether YARN takes them all.
        self.doubts: list[str] = []
        self._reported = {each.path: each for each in old.live or ()}

    def may_be_stopped(self, queue: YarnQueue) -> bool:
        return queue.stopped or self._is_stopped_by_file(queue)

    def _is_stopped_by_file(self, queue: YarnQueue) -> bool:
        return next((listed.stopped for each in queue.lineage() if (listed := self.by_file.find(each.path))), False)

    def _is_surely_stopped(self, queue: YarnQueue) -> bool:
        if not (self.by_file.find(queue.path) or queue.dynamic):
            return True  # A stand-in.
        is_reported = self.by_file.spec.live is None or queue.path in self._reported
        return queue.stopped and is_reported and self._is_stopped_by_file(queue)

    def empty(self, tops: Sequence[YarnQueue]) -> None:
        """Stops and drains them. Any running queue may get a job after the reply was saved, so all are drained."""
        running = [top for top in tops if not all(map(self._is_surely_stopped, top.subtree()))]
        still_open = set(running)
        busy = [top.path for top in tops if top in still_open or self._may_be_draining(top)]
        if running:
            paths = [top.path for top in running]
            self.detour(StepKind.STOP, step_texts.stop(paths), paths, stop_queues(running))
        if busy:
            aim = step_texts.drain(busy, sum(top.applications for top in tops))
            check = "Check with" if len(busy) == 1 else "Check each of them, as with"
            self.drain(busy, aim, check, commands.queue_status(busy[0]))

    def _may_be_draining(self, top: YarnQueue) -> bool:
        if not (self.by_file.find(top.path) or top.dynamic):
            return False
        return self.by_file.spec.live is None or top.applications > 0 or top.get("state") == "DRAINING"

    def drain_unstopped(self, paths: Sequence[str]) -> None:
        self.drain(paths, step_texts.drain_unstopped(paths), "Check with", commands.LIST_APPLICATIONS)

    def drain(self, paths: Sequence[str], aim: str, check: str, command: str) -> None:
        for path in paths:
            if queue := self.tree.find(path):
                queue.drain()
        self.steps.append(
            RolloutStep(StepKind.DRAIN, f"{aim}\n{check}: {command}", tuple(paths), commands=(command,), aim=aim)
        )

    def detour(
        self,
        kind: StepKind,
        text: str,
        paths: Sequence[str],
        changes: KeyChanges,
        *,
        base: Spec | None = None,
        stand_ins: Mapping[str, str] | None = None,
    ) -> None:
        """A file on the way, made from `base` or else from the last one. YARN must be able to start with it too."""
        source = YarnTree(base or self.tree.spec)
        spec = apply_changes(source, changes)
        tree, started, errors = self._tried(spec, source)
        if errors and (mended := repair_step(errors, (tree, started), source, stand_ins or {})):
            spec = apply_changes(started, mended)
            tree, started, errors = self._tried(spec, source)
        if errors:
            raise StepRefused(tree, errors, is_early=base is None)
        self._take(tree, RolloutStep(kind, text, tuple(paths), spec))

    def _take(self, tree: CheckedYarnTree, step: RolloutStep) -> None:
        self.tree = tree
        self.steps.append(step)
        self.doubts += tree.verdict().doubts

    def _tried(self, spec: Spec, valid: YarnTree) -> tuple[CheckedYarnTree, YarnTree, list[Finding]]:
        tree, started = after_refresh(self.tree, spec), StartedTree(spec)
        return tree, started, [*refresh_errors(tree), *(() if also_starts(started, valid) else started.errors())]

    def arrive(self, target: Spec, text: str) -> None:
        tree = after_refresh(self.tree, target)
        if errors := refresh_errors(tree):
            raise StepRefused(tree, errors, is_early=False)
        self._take(tree, RolloutStep(StepKind.APPLY, text, spec=target))
