"""What must hold before a change is published. The page shows the same gates that the action enforces."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from django.template.defaultfilters import pluralize

from queueconf.core.changes.readable_diff import spec_differences
from queueconf.core.text.words import format_count, format_list
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from queueconf.web.apps.changes.models import Change, ChangeState
from queueconf.web.common.refusals import Refused


class CheckStatus(StrEnum):
    PASSED = "passed"
    # It does not block.
    WARNING = "warning"
    # Slow advice that nobody has asked for yet.
    NOT_RUN = "not run"
    # It blocks only until somebody decides; nothing is wrong.
    WAITING = "waiting"
    BLOCKS = "blocks"


@dataclass(frozen=True)
class PublishCheck:
    status: CheckStatus
    text: str
    # Where to read more.
    url: str = ""

    @property
    def is_open(self) -> bool:
        return self.status in (CheckStatus.PASSED, CheckStatus.WARNING)


def require_passing(*gates: PublishCheck) -> None:
    if blocking := [gate.text for gate in gates if not gate.is_open]:
        raise Refused(" ".join(blocking))


def content_checks(change: Change) -> list[PublishCheck]:
    """Those that nobody can bypass."""
    return [check_differs(change), check_starts(change), *check_scenarios(change), check_up_to_date(change)]


def check_differs(change: Change) -> PublishCheck:
    if spec_differences(change.base.content.spec, change.content.spec):
        return PublishCheck(CheckStatus.PASSED, f"It differs from {change.base}.")
    return PublishCheck(CheckStatus.BLOCKS, f"Nothing differs from {change.base}.")


def check_starts(change: Change) -> PublishCheck:
    """Only a refusal blocks."""
    checks, findings = change.content.checks, change.page("findings")
    sentence = checks.verdict.sentence(change.content.scheduler_title, change.content.verdict_verb)
    if checks.verdict.refuses:
        return PublishCheck(
            CheckStatus.BLOCKS,
            f"{sentence}: it has {format_count(checks.errors, 'error')}.",
            findings.with_query(show="errors"),
        )
    status = CheckStatus.PASSED if checks.verdict.accepts_unconditionally else CheckStatus.WARNING
    return PublishCheck(status, " ".join([f"{sentence}.", *checks.verdict.doubts[:1]]), str(findings))


def check_scenarios(change: Change) -> Iterator[PublishCheck]:
    """They are not run on what would not start, and that blocks already."""
    if results := change.content.scenarios:
        url = str(change.page("scenarios"))
        if names := [f"“{each.scenario.name}”" for each in results if each.fault]:
            yield PublishCheck(
                CheckStatus.BLOCKS, f"It breaks {format_count(len(names), 'scenario')}: {format_list(names)}.", url
            )
        elif names := [f"“{each.scenario.name}”" for each in results if each.doubt]:
            yield PublishCheck(
                CheckStatus.WARNING, f"Cannot tell whether {format_list(names)} hold{pluralize(len(names), 's,')}.", url
            )
        else:
            yield PublishCheck(
                CheckStatus.PASSED,
                f"{format_count(len(results), 'scenario')} hold{pluralize(len(results), 's,')}.",
                url,
            )


def check_up_to_date(change: Change) -> PublishCheck:
    if change.is_behind:
        text = f"It is based on {change.base}, but {change.cluster.latest} is the latest. Rebase it first."
        return PublishCheck(CheckStatus.BLOCKS, text)
    return PublishCheck(CheckStatus.PASSED, "It is based on the latest revision.")


def check_approved(standing: ApprovalStatus) -> PublishCheck:
    if not standing.unmet_requirements:
        return PublishCheck(CheckStatus.PASSED, f"Approved by {', '.join(map(str, standing.approved_by))}.")
    asked = ["A reviewer asked for changes."] * (standing.change.state == ChangeState.CHANGES_REQUESTED)
    return PublishCheck(CheckStatus.WAITING, " ".join([*asked, *standing.lapse_reasons, *standing.unmet_requirements]))
