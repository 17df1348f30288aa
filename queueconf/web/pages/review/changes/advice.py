"""The checks that a reviewer should see, though they never block publishing."""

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
        # One that is behind is never rolled out as it stands.
        if not change.is_behind:
            yield rollout(change)
        yield from dropped_scenarios(change)
    if warnings := [each for each in problems_only_in(change.content, change.base.content) if not each.is_error]:
        url = change.page("findings").with_query(show="warnings")
        yield PublishCheck(CheckStatus.WARNING, f"It brings {format_count(len(warnings), 'new warning')}.", url)


def rollout(change: Change) -> PublishCheck:
    route = ChangeRollout(change)
    start = f"{route.start}, which is {'assumed to be ' * route.is_assumed}deployed"
    url = f"{change.get_absolute_url()}?tab=rollout"
    if not is_quick_to_plan(route.start.content, change.content):
        return PublishCheck(
            CheckStatus.NOT_RUN, f"Plan the rollout from {start}. With this many queues it takes a while.", url
        )
    plan = route.plan
    if plan.impossible:
        return PublishCheck(CheckStatus.WARNING, plan.impossible, url)
    if plan.restart:
        return PublishCheck(CheckStatus.WARNING, f"From {start}, only a restart will do.", url)
    if not plan.verdict.accepts_unconditionally:
        sentence = plan.verdict.sentence(change.content.scheduler.title, what=f"the rollout from {start}")
        steps = f"It takes {format_count(len(plan.steps), 'step')}."
        return PublishCheck(CheckStatus.WARNING, " ".join([f"{sentence}.", *plan.verdict.doubts[:1], steps]), url)
    if plan.steps and not isinstance(change.content.scheduler, Refreshes):
        return PublishCheck(CheckStatus.PASSED, f"From {start}, it takes {format_count(len(plan.steps), 'step')}.", url)
    if len(plan.steps) == 1 and plan.steps[0].standbys:
        return PublishCheck(
            CheckStatus.WARNING, f"From {start}, it takes one refresh and a restart of any standby.", url
        )
    if len(plan.steps) > 1:
        return PublishCheck(
            CheckStatus.WARNING, f"From {start}, one refresh will not do. It takes {len(plan.steps)} steps.", url
        )
    return PublishCheck(
        CheckStatus.PASSED, f"From {start}, {'one refresh will do' if plan.steps else 'no file changes'}.", url
    )


def dropped_scenarios(change: Change) -> Iterator[PublishCheck]:
    """What the base's scenarios would have caught, had the change left them as they were."""
    for result in change.content.run_dropped_scenarios(change.base.content):
        if result.fault:
            name = result.scenario.name
            fate = "alters" if change.content.spec.scenario(name) else "removes"
            yield PublishCheck(
                CheckStatus.WARNING, f"It {fate} the scenario “{name}”, which it would have broken. {result.fault}"
            )
