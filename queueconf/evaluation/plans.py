"""Plans the rollout from one spec to another, and lists the keys that each step changes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from queueconf.core.changes.diff import key_differences
from queueconf.core.compose import Composition
from queueconf.core.edits import phrases
from queueconf.core.results.rollout import RolloutPlan
from queueconf.core.spec.model import Section, Spec
from queueconf.evaluation.evaluated_spec import EvaluatedSpec, PairWork
from queueconf.evaluation.spec_delta import SpecDelta


class PlanRollout(PairWork[RolloutPlan]):
    title = "Planning the rollout"

    def compute(self) -> RolloutPlan:
        return self.scheduler.plan(self.old.spec, self.new.spec)

    def weigh(self, value: RolloutPlan) -> int:
        return sum(500 * len(step.spec.queues) for step in value.steps if step.spec and step.spec is not self.new.spec)

    def to_stored(self, value: RolloutPlan) -> Any:
        """Each step has a whole spec, of which only what differs from the target is stored."""
        deltas = [step.spec and SpecDelta.between(self.new.spec, step.spec) for step in value.steps]
        return replace(value, steps=tuple(replace(step, spec=None) for step in value.steps)), deltas

    def from_stored(self, stored: tuple[RolloutPlan, list[SpecDelta | None]]) -> RolloutPlan:
        plan, deltas = stored
        specs = (delta.apply(self.new.spec) if delta else None for delta in deltas)
        return replace(plan, steps=tuple(replace(step, spec=next(specs)) for step in plan.steps))


def plan_between(old: EvaluatedSpec, new: EvaluatedSpec) -> RolloutPlan:
    return PlanRollout(old, new).result()


def is_quick_to_plan(old: EvaluatedSpec, new: EvaluatedSpec) -> bool:
    """Returns whether the plan has been made, or is small enough for a page to wait for it."""
    return PlanRollout(old, new).result_if_quick() is not None


class KeyChange(NamedTuple):
    """One key of the scheduler's files, named in words, with its value before and after a step. None is unset."""

    subject: str
    before: str | None
    after: str | None


class CompareSteps(PairWork[list[list[KeyChange]]]):
    title = "Listing the keys of each step"

    def compute(self) -> list[list[KeyChange]]:
        return list(_compare_steps(self.old, self.new))

    def weigh(self, value: list[list[KeyChange]]) -> int:
        return 300 * sum(map(len, value))


def key_changes_by_step(old: EvaluatedSpec, new: EvaluatedSpec) -> list[list[KeyChange]]:
    return CompareSteps(old, new).result()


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
