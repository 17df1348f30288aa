"""Follows plans for generated pairs on the real ResourceManager, there and back, as files and as payloads.

python -m tests.oracle.yarn.rollouts VERSION COUNT [FIRST_SEED]
"""

import sys
from collections import Counter
from dataclasses import dataclass, field
from functools import partial

from queueconf.core.results.rollout import StepKind
from queueconf.schedulers.registry import scheduler_for
from tests.oracle.yarn import shortcuts, situations
from tests.oracle.yarn.endings import unlike_a_start
from tests.oracle.yarn.generate.pairs import pair
from tests.oracle.yarn.operating import Broken, Operator, files_of, with_fit_jobs
from tests.oracle.yarn.resourcemanager import ResourceManager

WAYS = ("there", "back")


@dataclass
class Report:
    version: str
    counts: Counter = field(default_factory=Counter)
    # By seed.
    disagreements: dict = field(default_factory=dict)

    def __str__(self):
        return "\n".join(
            [
                f"Hadoop {self.version}: {len(self.disagreements)} disagreements",
                "; ".join(f"{name} {count:,}" for name, count in sorted(self.counts.items())),
                *(f"seed {seed}: {found}" for seed, found in self.disagreements.items()),
            ]
        )


def run(driver, version, seeds):
    report = Report(version)
    for seed in seeds:
        trial = partial(there_and_back, driver, with_reply=seed % 3 > 0, thorough=seed % 8 == 0)
        try:
            report.counts += with_fit_jobs(trial, pair(seed, version))
        except Broken as broken:
            report.disagreements[seed] = str(broken)
    return report


def there_and_back(driver, old, new, *, with_reply=True, thorough=True):
    """Each case's steps are the jobs submitted while it is in force. Counts what happened, or raises Broken."""
    counts, specs, plans, endings = Counter(pairs=1), (old.spec(), new.spec()), {}, {way: {} for way in WAYS}
    for form in ("files", "payloads"):
        operator = Operator(driver, old.nodes, by_api=form == "payloads")
        operator.start(old.files())
        known, reply = set(), None
        for way, case, ends in zip(WAYS, (old, new), (specs, specs[::-1]), strict=True):
            operator.submit(case.steps)
            # A bundle's way back is planned from the same reply. Only new dynamic queues call for a newer one.
            if operator.dynamic() - known or (with_reply and reply is None):
                known, reply = operator.dynamic(), operator.reply()
            plans[way] = plans.get(way) or _plan(*ends, reply)
            try:
                counts["applications drained"] += operator.follow(plans[way])
            except Broken as broken:
                raise Broken(f"{way}, by {form}: {broken}") from None
            counts["applications kept"] += len(operator.applications)
            endings[way][f"{way}, by {form}"] = operator.settled()
    values = [endings[way][f"{way}, by files"].values for way in reversed(WAYS)]
    for way, order in zip(WAYS, (1, -1), strict=True):
        plan, (start, end) = plans[way], (old, new)[::order]
        if found := unlike_a_start(driver, old.nodes, end.files(), endings[way], counts, plan.notes):
            raise Broken(found)
        met = situations.in_plan(plan) | (set() if plan.restart else situations.between(*values[::order]))
        counts.update(f"{way}: {name}" for name in [*met, *(f"{step.kind} step" for step in plan.steps)])
        if plan.restart:
            _must_need_restart(driver, start, end, plan, counts)
        elif thorough and way == "there" and len(plan.steps) > 1:
            _must_need_stopping(driver, start, end, plan, counts)
        for step in (step for step in plan.steps[:-1] if step.spec and thorough):
            Operator(driver, old.nodes).start(files_of(step.spec))
            counts["starts with a step's file"] += 1
    return counts


def _plan(start, end, reply):
    end = end.model_copy(update={"live": reply})
    plan = scheduler_for(end).plan(start, end)
    if plan.impossible or not plan.steps or plan.steps[-1].spec != end:
        raise Broken(f"the plan does not end in the target: {plan.impossible}")
    if bool(plan.restart) != any(step.kind is StepKind.RESTART for step in plan.steps):
        raise Broken("a restart and its reason must come together")
    return plan


def _outcomes(driver, start, end):
    return [(route, shortcuts.outcome(driver, route, start, end)) for route in shortcuts.ROUTES]


def _must_need_stopping(driver, start, end, plan, counts):
    """Also shows that the shortcuts can work, where no restart is needed."""
    outcomes = _outcomes(driver, start, end)
    if ("one refresh", shortcuts.WORKS) in outcomes and any(step.kind is StepKind.STOP for step in plan.steps):
        raise Broken("one refresh works, though the plan stops a queue")
    counts.update(f"several steps: {route} {outcome}" for route, outcome in outcomes)


def _must_need_restart(driver, start, end, plan, counts):
    for route, outcome in _outcomes(driver, start, end):
        if outcome == shortcuts.WORKS:
            raise Broken(f"{route} works, though: {plan.restart}")
        counts[f"restart: {route} {outcome}"] += 1


if __name__ == "__main__":
    version, count, first = sys.argv[1], int(sys.argv[2]), int((sys.argv[3:] or [0])[0])
    resource_manager = ResourceManager(version, "Operator")
    try:
        print(outcome := run(resource_manager, version, range(first, first + count)))
    finally:
        resource_manager.close()
    sys.exit(bool(outcome.disagreements))
