"""Finds the changes that no refresh can make, and drafts the steps of a rollout by restart."""

from collections.abc import Iterator

from queueconf.core.results.provenance import format_value
from queueconf.core.results.rollout import RolloutStep, StepKind
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check.uncertainty import READ_AT_START, unverifiable_site_changes
from queueconf.schedulers.yarn.resolve import resourcemanagers
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout import payloads
from queueconf.schedulers.yarn.rollout.dry_run import DryRun, StepRefused
from queueconf.schedulers.yarn.rollout.removals import ZERO_SUM, subtrees_to_remove


def restart_reasons(running: YarnTree, target: YarnTree) -> Iterator[str]:
    """Yields a sentence for each change that needs a restart."""
    if running.spec.version != target.spec.version:
        yield f"Hadoop {running.spec.version} is replaced by {target.spec.version}."
        return
    if unsure := unverifiable_site_changes(running.config, target.config):
        yield (
            f"It is not known whether this changes {format_list(unsure, most=len(unsure))} on the cluster, and such a "
            f"change may take a restart. If its {keys.SITE_FILE} stays as it is, supply that file and plan again."
        )
    for key in payloads.diff_keys(running.config.site.set, target.config.site.set):
        if resourcemanagers.ADDRESS_KEY.fullmatch(key) and key not in unsure:
            yield f"YARN reads {key} only at start."
    for name in READ_AT_START:
        if name not in unsure and (before := running.get(name)) != (after := target.get(name)):
            yield f"YARN reads {name} only at start, and it goes from {_short_text(before)} to {_short_text(after)}."
    for name in running.parse_context.resource_names:
        key = keys.resource_type_key(name, "minimum-allocation")
        differs = running.minimum_allocation[name] != target.minimum_allocation[name]
        if differs and key not in unsure and running.text(key) != target.text(key):
            yield f"YARN reads {key} only at start."
    if running.is_legacy != target.is_legacy:
        yield "A refresh switches legacy-queue-mode.enabled only in part: YARN goes on working out shares the old way."
    yield from _reasons_at_root(running, target)


def _short_text(value: object) -> str:
    """Formats a value, and a Hadoop class without its package."""
    text = format_value(value)
    return text.rpartition(".")[2] if text.startswith("org.apache.") else text


def _reasons_at_root(running: YarnTree, target: YarnTree) -> Iterator[str]:
    """Only root needs a restart for these changes, since any other queue can be removed and added again."""
    old, new = running.root, target.root
    if old.kind is not new.kind:
        yield f"No refresh switches {keys.V1}enabled on root, and root cannot be removed and added again."
    elif old.kind is QueueKind.MANAGED and (running.release.has_full_v1_leaves or old.child_names or new.child_names):
        yield "Root is a v1 parent, and YARN carries out no refresh of such a tree."
    elif ZERO_SUM in target.rows and old.get(ZERO_SUM) != new.get(ZERO_SUM):
        yield f"YARN reads root's {ZERO_SUM} only at start."


def restart_steps(old: YarnTree, target: YarnTree) -> list[RolloutStep]:
    """Recovery kills an application whose queue is gone or no longer a leaf, so those queues are drained first."""
    dry_run = DryRun(old)
    tops = subtrees_to_remove(dry_run.tree, target)
    try:
        dry_run.stop_and_drain(tops)
    except StepRefused:
        dry_run.drain_unstopped([top.path for top in tops])
    text = "Restart the ResourceManager with the new configuration."
    if dry_run.steps:
        text += " No recovery keeps the applications of a queue that is gone, hence the drain."
    return [*dry_run.steps, RolloutStep(StepKind.RESTART, text, spec=target.spec)]
