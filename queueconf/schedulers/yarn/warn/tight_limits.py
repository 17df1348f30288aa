"""Limits on applications and users that leave a leaf unable to use what it has."""

import math
from collections.abc import Iterator

from queueconf.core.resources.amounts import MEMORY, VCORES, Resources, format_amount
from queueconf.core.results.provenance import format_value
from queueconf.core.text.words import format_count
from queueconf.schedulers.yarn.check import fixes
from queueconf.schedulers.yarn.keys import with_label
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.simulate.container_fit import default_minimum_condition
from queueconf.schedulers.yarn.warn.common.draft_warning import DraftWarning
from queueconf.schedulers.yarn.warn.common.tree_facts import TreeFacts
from queueconf.schedulers.yarn.warn.unusable_capacity import format_share, is_maximum_known

FACTOR, USER_SHARE = "user-limit-factor", "minimum-user-limit-percent"
AM_FRACTION = "maximum-am-resource-percent"
# The part of its maximum that a leaf's users must be able to reach. More is asked where someone chose that maximum.
REACH_OF_OWN_MAXIMUM, REACH_OF_DEFAULT_MAXIMUM = 0.5, 0.25
MOST_FOR_MASTERS = 0.5


def _factor(survey: TreeFacts, leaf: YarnQueue) -> float:
    factor: float = survey.setting(leaf, FACTOR)
    return math.inf if factor == -1 and survey.tree.release.has_unlimited_factor else factor


def tight_am_limits(survey: TreeFacts) -> Iterator[DraftWarning]:
    for leaf in survey.running_leaves:
        label = (leaf.get("default-node-label-expression") if len(leaf.labels) > 1 else "") or ""
        if label not in leaf.labels or survey.setting(leaf, "max-parallel-apps") <= 1:
            continue
        name = with_label(label, AM_FRACTION)
        fraction = leaf.get(name) if label else survey.setting(leaf, name)
        if fraction <= 0 and not survey.probe.obstacle(leaf):
            message = (
                f"{leaf.path} runs one application at a time, since its {AM_FRACTION} is {format_value(fraction)}."
            )
            yield DraftWarning("tight-am-limit", message, leaf.path, leaf.key(name), cause="nothing")
        elif fraction > 0 and not survey.tree.size_assumed and survey.tree.total(label):
            yield from _tight_am_limit(survey, leaf, label, fraction)


def _containers(survey: TreeFacts, room: Resources) -> float:
    step = survey.tree.minimum_allocation
    names = (MEMORY, VCORES) if survey.tree.calculator.dominant else (MEMORY,)
    return min(room[name] / max(step[name], 1) for name in names)


def _tight_am_limit(survey: TreeFacts, leaf: YarnQueue, label: str, fraction: float) -> Iterator[DraftWarning]:
    own, factor, name = leaf.effective_share(label), _factor(survey, leaf), with_label(label, AM_FRACTION)
    guaranteed = _containers(survey, own.guaranteed)
    # In containers, what the fraction is taken of for the tighter of the two limits.
    base = _containers(survey, own.guaranteed if label else own.maximum)
    if guaranteed:
        base = min(base, guaranteed * (1 if factor == math.inf else factor))
    if not factor > 0 or base * fraction >= 2:
        return
    limit, who = leaf.value(with_label(label, "am-resource-limit")), leaf.path
    if _containers(survey, limit.value) >= 2 and guaranteed:
        limit, who = leaf.value(with_label(label, "user-am-resource-limit")), f"Each user of {leaf.path}"
    if _containers(survey, limit.value) >= 2 or not survey.is_sound(leaf) or survey.probe.obstacle(leaf):
        return
    step = survey.tree.minimum_allocation
    smallest = step if survey.tree.calculator.dominant else format_amount(MEMORY, step[MEMORY])
    room = limit.value if survey.tree.calculator.dominant else format_amount(MEMORY, limit.value[MEMORY])
    message = (
        f"{who} runs one application at a time, while the rest wait{default_minimum_condition(survey.tree)}: "
        f"application masters may use {room} ({limit.note}), and the smallest container is {smallest}."
    )
    fix = None
    if base and (enough := math.ceil(200 / base) / 100) <= MOST_FOR_MASTERS:
        fix = fixes.change_keys(
            survey.tree, f"Raise the AM fraction to {format_value(enough)}", put={leaf.key(name): format_value(enough)}
        )
    yield DraftWarning(
        "tight-am-limit", message, leaf.path, leaf.key(name), fix, "queue" if who == leaf.path else "user"
    )


def tight_user_limits(survey: TreeFacts) -> Iterator[DraftWarning]:
    tree = survey.tree
    total = 0 if tree.size_assumed else tree.total("")[MEMORY]
    for leaf in survey.running_leaves:
        own, factor, share = leaf.effective_share(""), _factor(survey, leaf), survey.setting(leaf, USER_SHARE)
        if not (own.fraction > 0 and 0 < factor < math.inf and share > 0):
            continue
        # YARN counts a guarantee as one container at least.
        guarantee = max(own.fraction, tree.minimum_allocation[MEMORY] / total if total else 0)
        # A user limit of 25% says that the queue is for four users at once.
        users = math.ceil(100 / min(share, 100))
        chosen = leaf.key("maximum-capacity") in survey.raw
        most = min(own.maximum_fraction, 1)
        reach = REACH_OF_OWN_MAXIMUM if chosen else REACH_OF_DEFAULT_MAXIMUM
        if not guarantee * factor * users * 1.001 < most * reach:
            continue
        if not is_maximum_known(leaf, "") or survey.is_unknown(leaf.key(FACTOR)) or not survey.is_sound(leaf):
            continue
        if survey.probe.obstacle(leaf):
            continue
        condition = default_minimum_condition(tree) if guarantee > own.fraction else ""
        message = (
            f"{leaf.path} may grow to {format_share(leaf, '', most)}, but one user stops at "
            f"{format_share(leaf, '', guarantee * factor)}, however idle the rest is{condition}: "
            f"{format_value(factor)} × the guarantee. "
            f"It takes {format_count(math.ceil(round(most / guarantee / factor, 3)), 'user')} to fill it."
        )
        enough = math.ceil(round(most / guarantee, 3))
        fix = fixes.change_keys(tree, f"Raise {FACTOR} to {enough}", put={leaf.key(FACTOR): str(enough)})
        yield DraftWarning("user-limit-strands", message, leaf.path, leaf.key(FACTOR), fix, "")
