"""Plans the rollout from one spec to another, and lists the keys that each step changes. Both are cached."""

from collections.abc import Iterator
from typing import NamedTuple

from queueconf.core.changes.diff import key_differences
from queueconf.core.compose import Composition
from queueconf.core.edits import phrases
from queueconf.core.results.rollout import RolloutPlan
from queueconf.core.spec.model import Section, Spec
from queueconf.evaluation.cache import Cache
from queueconf.evaluation.evaluated_spec import CHECKED_AT_ONCE, EvaluatedSpec

# Weighed in queues, since each step holds a whole spec.
_plans: Cache[RolloutPlan] = Cache(
    capacity=40_000, weigh=lambda plan: max(500, sum(len(step.spec.queues) for step in plan.steps if step.spec))
)


def plan_between(old: EvaluatedSpec, new: EvaluatedSpec) -> RolloutPlan:
    return _plans.get((old.digest, new.digest), lambda: new.scheduler.plan(old.spec, new.spec))


def is_quick_to_plan(old: EvaluatedSpec, new: EvaluatedSpec) -> bool:
    """Returns whether the plan is cached, or small enough for a page to wait for it."""
    return (old.digest, new.digest) in _plans or max(old.size, new.size) <= CHECKED_AT_ONCE


class KeyChange(NamedTuple):
    """One key of the scheduler's files, named in words, with its value before and after a step. None is unset."""

    subject: str
    before: str | None
    after: str | None


_key_changes: Cache[list[list[KeyChange]]] = Cache(capacity=200_000, weigh=lambda steps: 2000 + sum(map(len, steps)))


def key_changes_by_step(old: EvaluatedSpec, new: EvaluatedSpec) -> list[list[KeyChange]]:
    return _key_changes.get((old.digest, new.digest), lambda: list(_compare_steps(old, new)))


def have_same_keys(first: EvaluatedSpec, second: EvaluatedSpec) -> bool:
    """Returns whether the scheduler would get the same keys and values from both. Site keys do not count."""
    return not any(_compare_keys(first.tree.composition.plain, second.tree.composition.plain))


def _compare_steps(old: EvaluatedSpec, new: EvaluatedSpec) -> Iterator[list[KeyChange]]:
    # The scheduler reads neither presets nor variables, so they are expanded first.
    before = old.tree.composition.plain
    for step in plan_between(old, new).steps:
        after = Composition(step.spec).plain if step.spec else before
        yield list(_compare_keys(before, after))
        before = after


def _compare_keys(old: Spec, new: Spec) -> Iterator[KeyChange]:
    old_children, new_children = old.children(), new.children()
    for path in new_children | old_children:
        before, after = old_children.get(path, ()), new_children.get(path, ())
        if before != after:
            yield KeyChange(phrases.children_of(path), ", ".join(before) or None, ", ".join(after) or None)
    for difference in key_differences(old, new):
        if difference.address.section is not Section.SITE:
            yield KeyChange(phrases.key_named(difference.address), difference.before, difference.after)
