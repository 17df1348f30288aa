"""Checks whether a change may be published. Its page shows the same checks that the action enforces."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from django.template.defaultfilters import pluralize

from queueconf.core.changes.readable_diff import specs_differ
from queueconf.core.text.words import format_count, format_list
from queueconf.evaluation.evaluated_spec import CheckStart
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from queueconf.web.apps.changes.models import Change, ChangeState
from queueconf.web.common.refusals import Refused


class CheckStatus(StrEnum):
    PASSED = "passed"
    WARNING = "warning"
    # A slow, advisory check that nobody has asked for yet.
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
    def passes(self) -> bool:
        return self.status in (CheckStatus.PASSED, CheckStatus.WARNING)


def require_passing(*checks: PublishCheck) -> None:
    if blocking := [check.text for check in checks if not check.passes]:
        raise Refused(" ".join(blocking))


def content_checks(change: Change) -> list[PublishCheck]:
    """Returns the checks that not even an admin can bypass, which are all but that of the approvals."""
    return [check_differs(change), check_starts(change), *check_scenarios(change), check_up_to_date(change)]


def check_differs(change: Change) -> PublishCheck:
    if specs_differ(change.base.content.spec, change.content.spec):
        return PublishCheck(CheckStatus.PASSED, f"It differs from {change.base}.")
    return PublishCheck(CheckStatus.BLOCKS, f"Nothing differs from {change.base}.")


def check_starts(change: Change) -> PublishCheck:
    """Checks that the scheduler would start with the content. Only a refusal blocks; a doubt is a warning."""
    checks, findings = change.content.checks, change.page("findings")
    sentence = checks.verdict.sentence(change.content.scheduler_title, change.content.verdict_verb)
    if checks.verdict.refuses:
        text = f"{sentence}: it has {format_count(checks.errors, 'error')}."
        return PublishCheck(CheckStatus.BLOCKS, text, findings.with_query(show="errors"))
    status = CheckStatus.PASSED if checks.verdict.accepts_unconditionally else CheckStatus.WARNING
    return PublishCheck(status, " ".join([f"{sentence}.", *checks.verdict.doubts[:1]]), str(findings))


def check_scenarios(change: Change) -> Iterator[PublishCheck]:
    """Yields one check for all scenarios, or none if there are none or the scheduler would not start."""
    if results := CheckStart(change.content).result().as_json["scenarios"]:
        if names := [f"“{result['name']}”" for result in results if not (result["holds"] or result["doubt"])]:
            status, text = CheckStatus.BLOCKS, f"It breaks {format_count(len(names), 'scenario')}: {format_list(names)}"
        elif names := [f"“{result['name']}”" for result in results if result["doubt"]]:
            status, text = CheckStatus.WARNING, f"Cannot tell whether {format_list(names)} hold{pluralize(names, 's,')}"
        else:
            count = format_count(len(results), "scenario")
            status, text = CheckStatus.PASSED, f"{count} hold{pluralize(results, 's,')}"
        yield PublishCheck(status, f"{text}.", str(change.page("scenarios")))


def check_up_to_date(change: Change) -> PublishCheck:
    if change.is_behind:
        text = f"It is based on {change.base}, but {change.cluster.latest} is the latest. Rebase it first."
        return PublishCheck(CheckStatus.BLOCKS, text)
    return PublishCheck(CheckStatus.PASSED, "It is based on the latest revision.")


def check_approved(status: ApprovalStatus) -> PublishCheck:
    if not status.unmet_requirements:
        return PublishCheck(CheckStatus.PASSED, f"Approved by {', '.join(map(str, status.approved_by))}.")
    asked = ["A reviewer asked for changes."] if status.change.state == ChangeState.CHANGES_REQUESTED else []
    return PublishCheck(CheckStatus.WAITING, " ".join([*asked, *status.lapse_reasons, *status.unmet_requirements]))
