"""Words the notes of a plan: what it assumes, what it leaves as it is, and what could be done instead."""

from collections.abc import Iterator, Sequence

from queueconf.core.results.rollout import RolloutStep
from queueconf.core.spec.model import Site, Spec
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check.caveats import check_duplicate_paths
from queueconf.schedulers.yarn.checked_tree import after_refresh
from queueconf.schedulers.yarn.releases import SINCE_3_4
from queueconf.schedulers.yarn.resolve.configured_shares import CapacityType
from queueconf.schedulers.yarn.resolve.legacy_shares import child_capacity_types
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.resourcemanagers import Deployment, read_deployment
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout import payloads, standbys
from queueconf.schedulers.yarn.rollout.refresh_steps import Workarounds
from queueconf.schedulers.yarn.rollout.removals import RecreateReason
from queueconf.schedulers.yarn.warn.refresh_differences import NOTICEABLE_SHARE

NEVER_ACTIVE = "With HA, no ResourceManager would become active with the target, since that takes a refresh."
_KNOWN = {keys.key_for(name) for name in SCHEDULER_WIDE}
# Keys that are known by their pattern, and that a refresh reads again.
_KNOWN_ENDINGS = (".max-parallel-apps", ".maximum-allocation", ".minimum-allocation")


def assumptions(running: YarnTree, target: YarnTree, *, by_hand: bool) -> Iterator[str]:
    has_dynamic = any(queue.creates_queues for queue in running.switched_queues)
    if running.spec.live is None:
        dynamic = " and to have no dynamic queue in the way" if has_dynamic else ""
        yield (
            "No saved reply of the ResourceManager was given. "
            f"Its queues are assumed to be in the states that the old file gives them{dynamic}."
        )
    elif has_dynamic and by_hand:
        yield "Dynamic queues are taken from the saved reply. If it is old, save a new one and plan again."
    yield from (finding.message for finding in check_duplicate_paths(running))
    if missing := target.rules.missing_file or running.rules.missing_file:
        yield f"The rules in {missing} were not supplied. YARN refuses any step in which they name a missing queue."


def site_assumption(old: Spec, new: Spec) -> Iterator[str]:
    before, after = old.site or Site(), new.site or Site()
    if after.whole and not before.whole and (names := [key for key in after.set if key not in before.set]):
        yield (
            f"Only the target comes with a whole {keys.SITE_FILE}, so the cluster is taken to run with it already: "
            f"{format_list(names, most=20)}. If you changed one of those, supply the old file too, and plan again."
        )


def failover_gaps(steps: Sequence[RolloutStep], old: YarnTree) -> Iterator[str]:
    """Names the steps during which even a restarted standby could not take over."""
    if not read_deployment(old.config).has_standbys:
        return
    loaded = old.config
    for number, step in enumerate(steps, 1):
        if step.spec and step.standbys:
            present = loaded.for_spec(step.spec)
            if refusal := standbys.failover_refusal(loaded, present):
                yield f"During step {number} a standby may be unable to take over, so do not pause there. {refusal}"
            loaded = present


def standby_warning(target: YarnTree) -> Iterator[str]:
    is_unknown = read_deployment(target.config).has_standbys is None
    if is_unknown and (refusal := standbys.failover_refusal(target.config, target.config)):
        yield f"Do not go ahead if the cluster has standbys. {NEVER_ACTIVE} {refusal}"


def unmodelled_changes(running: YarnTree, target: YarnTree) -> Iterator[str]:
    unknown = [
        key
        for key in payloads.diff_keys(running.config.raw, target.config.raw)
        if key.startswith("yarn.")
        and not key.startswith((keys.queue_key(keys.ROOT, ""), keys.queue_key("*", "")))
        and not (key in _KNOWN or key.endswith(_KNOWN_ENDINGS))
    ]
    if unknown:
        yield f"Whether a refresh applies {format_list(unknown)} is not modelled. It may take a restart."


def alternatives(workarounds: Workarounds, cluster: Deployment) -> Iterator[str]:
    if (recreated := sorted(workarounds.recreated)) and False not in (cluster.recovers, cluster.keeps_containers):
        yield (
            f"Making {format_list(recreated)} anew takes a drain. A restart with the new configuration is the "
            "alternative: with recovery on, the applications of a leaf that keeps its path run on."
        )
    if workarounds.evicted:
        yield (
            f"The target could keep {format_list(sorted(workarounds.evicted))}, but YARN refuses to refresh with "
            "these dynamic queues. Where idle ones expire, you can wait for that instead."
        )


def unknown_maximum(workarounds: Workarounds, running: YarnTree) -> Iterator[str]:
    shrinking = [running.find(path) for path, why in workarounds.recreated.items() if why is RecreateReason.ALLOCATION]
    unsure = [
        leaf.path for leaf in shrinking if leaf and any(leaf.value(name).assumed for name in keys.ALLOCATION_PARTS)
    ]
    if unsure:
        yield (
            f"The cluster's maximum allocation is not known, so that of {format_list(unsure)} is taken to shrink. "
            f"Supplying {keys.SITE_FILE} may spare you that drain."
        )


def differences_from_restart(running: YarnTree, reached: YarnTree, goal: YarnTree) -> Iterator[str]:
    """Says what the refreshes leave in the ResourceManager that a restart would not."""
    unweighted, falling, reordered, rounded = [], [], [], []
    for parent in (queue for queue in reached.walk(reached.reach) if queue.before_refresh and queue.child_names):
        old = running.find(parent.path)
        if (
            reached.is_legacy
            and old
            and CapacityType.WEIGHT in child_capacity_types(old)
            and child_capacity_types(parent) == {CapacityType.PERCENT}
        ):
            unweighted.append(parent.path)
        elif reached.is_legacy and reached.spec.version in SINCE_3_4 and _has_falling_percentage(parent, running):
            falling.append(parent.path)
        gap = 0 if reached.is_legacy else _widest_gap(parent, goal)
        if gap > NOTICEABLE_SHARE:
            reordered.append(parent.path)
        elif gap and reached.spec.nodes:
            rounded.append(parent)
    if unweighted:
        yield (
            f"Until its next restart, YARN remembers the last weights under {format_list(unweighted)}, "
            "and a later change cannot take a percentage there below what the weight gave."
        )
    if falling:
        yield (
            f"A percentage falls under {format_list(falling)}. If the queues there had weights at any time since the "
            "ResourceManager started, it does not fall below what the last weight gave until a restart."
        )
    if reordered:
        yield (
            f"The children of {format_list(reordered)} ask for more than there is. After any refresh YARN serves "
            "them in another order than after a start, so others are cut short."
        )
    if rounded:
        refreshed = after_refresh(goal, goal.config)
        if paths := [parent.path for parent in rounded if _widest_gap(parent, refreshed)]:
            yield (
                f"After these steps YARN serves the children of {format_list(paths, most=20)} in another order "
                "than after a start. Their shares then round differently, by a few MB."
            )


def _has_falling_percentage(parent: YarnQueue, running: YarnTree) -> bool:
    return child_capacity_types(parent) == {CapacityType.PERCENT} and any(
        child.configured_share(label).fraction < old.configured_share(label).fraction
        for child in parent.children
        if not child.dynamic and (old := running.find(child.path))
        for label in child.labels
    )


def _widest_gap(parent: YarnQueue, goal: YarnTree) -> float:
    """Returns the largest difference between a child's share here and in the goal."""
    gaps = (
        abs(child.effective_share(label).fraction - wanted.effective_share(label).fraction)
        for child in parent.children
        if (wanted := goal.find(child.path))
        for label in child.labels
    )
    return max(gaps, default=0)
