"""Rollout plans, shared among requests by the digests of their two ends."""

from queueconf.core.results.rollout import Plan
from queueconf.evaluation.cache import Cache
from queueconf.evaluation.content import CHECKED_AT_ONCE, Content


def _weight(plan: Plan) -> int:
    """In queues, since each step holds a whole spec."""
    return max(500, sum(len(step.spec.queues) for step in plan.steps if step.spec))


_plans: Cache[Plan] = Cache(capacity=40_000, weigh=_weight)


def plan_between(old: Content, new: Content) -> Plan:
    return _plans.get((old.digest, new.digest), lambda: new.scheduler.plan(old.spec, new.spec))


def is_quick_to_plan(old: Content, new: Content) -> bool:
    return (old.digest, new.digest) in _plans or max(old.size, new.size) <= CHECKED_AT_ONCE
