"""Rollout plans, shared among requests by the digests of their two ends."""

from queueconf.core.results.rollout import RolloutPlan
from queueconf.evaluation.cache import Cache
from queueconf.evaluation.evaluated_spec import CHECKED_AT_ONCE, EvaluatedSpec


def _weight(plan: RolloutPlan) -> int:
    """In queues, since each step holds a whole spec."""
    return max(500, sum(len(step.spec.queues) for step in plan.steps if step.spec))


_plans: Cache[RolloutPlan] = Cache(capacity=40_000, weigh=_weight)


def plan_between(old: EvaluatedSpec, new: EvaluatedSpec) -> RolloutPlan:
    return _plans.get((old.digest, new.digest), lambda: new.scheduler.plan(old.spec, new.spec))


def is_quick_to_plan(old: EvaluatedSpec, new: EvaluatedSpec) -> bool:
    return (old.digest, new.digest) in _plans or max(old.size, new.size) <= CHECKED_AT_ONCE
