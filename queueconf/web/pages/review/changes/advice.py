"""Runs the checks of a change that a reviewer should see, but that never block publishing."""

from collections.abc import Iterator

from queueconf.core.protocols.capabilities import Refreshes
from queueconf.core.text.words import format_count
from queueconf.evaluation.plans import is_quick_to_plan
from queueconf.web.apps.changes.change_rollout import ChangeRollout
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.changes.publish_checks import CheckStatus, PublishCheck
from queueconf.web.pages.workbench.problems import problems_only_in


def advisory_checks(change: Change) -> Iterator[PublishCheck]:
    if not change.content.checks.errors:
        # A change that is behind must be rebased first, so a plan for it would mislead.
        if not change.is_behind:
            yield PublishCheck(*_judge_rollout(change), url=f"{change.get_absolute_url()}?tab=rollout")
        yield from _check_dropped_scenarios(change)
    if warnings := [new for new in problems_only_in(change.content, change.base.content) if not new.is_error]:
        url = change.page("findings").with_query(show="warnings")
        yield PublishCheck(CheckStatus.WARNING, f"It brings {format_count(len(warnings), 'new warning')}.", url)


def plan_for_advice(change: Change) -> None:
    """Plans the rollout however large it is, so that `advisory_checks` reports on it."""
    if change.is_open and not change.is_behind and not change.content.checks.errors:
        _ = ChangeRollout(change).plan


def _judge_rollout(change: Change) -> tuple[CheckStatus, str]:
    """Says in a sentence what it takes to get from the deployed revision to the change."""
    rollout = ChangeRollout(change)
    start = f"{rollout.start}, which is {'assumed to be deployed' if rollout.is_assumed else 'deployed'}"
    if not is_quick_to_plan(rollout.start.content, change.content):
        return CheckStatus.NOT_RUN, f"Plan the rollout from {start}. With this many queues it takes a while."
    plan, scheduler = rollout.plan, change.content.scheduler
    steps = format_count(len(plan.steps), "step")
    if plan.impossible:
        return CheckStatus.WARNING, plan.impossible
    if plan.restart:
        return CheckStatus.WARNING, f"From {start}, only a restart will do."
    if not plan.verdict.accepts_unconditionally:
        sentence = plan.verdict.sentence(scheduler.title, what=f"the rollout from {start}")
        return CheckStatus.WARNING, " ".join([f"{sentence}.", *plan.verdict.doubts[:1], f"It takes {steps}."])
    if plan.steps and not isinstance(scheduler, Refreshes):
        return CheckStatus.PASSED, f"From {start}, it takes {steps}."
    if len(plan.steps) == 1 and plan.steps[0].standbys:
        return CheckStatus.WARNING, f"From {start}, it takes one refresh and a restart of any standby."
    if len(plan.steps) > 1:
        return CheckStatus.WARNING, f"From {start}, one refresh will not do. It takes {steps}."
    return CheckStatus.PASSED, f"From {start}, {'one refresh will do' if plan.steps else 'no file changes'}."


def _check_dropped_scenarios(change: Change) -> Iterator[PublishCheck]:
    """Warns of each scenario that the change would have broken, had it not also altered or removed it."""
    for result in change.content.run_dropped_scenarios(change.base.content):
        if result.fault:
            name = result.scenario.name
            verb = "alters" if change.content.spec.scenario(name) else "removes"
            yield PublishCheck(
                CheckStatus.WARNING, f"It {verb} the scenario “{name}”, which it would have broken. {result.fault}"
            )
