"""What must hold before a change is published. The page shows the same gates that the action enforces."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from django.template.defaultfilters import pluralize

from queueconf.core.changes.authored import authored_differences
from queueconf.core.text.words import counted, listing
from queueconf.web.apps.changes.models import Change, State
from queueconf.web.apps.changes.standing import Standing
from queueconf.web.common.refusals import Refused


class Status(StrEnum):
    PASSED = "passed"
    # It does not block.
    WARNING = "warning"
    # Slow advice that nobody has asked for yet.
    NOT_RUN = "not run"
    # It blocks only until somebody decides; nothing is wrong.
    WAITING = "waiting"
    BLOCKS = "blocks"


@dataclass(frozen=True)
class Gate:
    status: Status
    text: str
    # Where to read more.
    url: str = ""

    @property
    def is_open(self) -> bool:
        return self.status in (Status.PASSED, Status.WARNING)


def require(*gates: Gate) -> None:
    if blocking := [gate.text for gate in gates if not gate.is_open]:
        raise Refused(" ".join(blocking))


def on_content(change: Change) -> list[Gate]:
    """Those that nobody can bypass."""
    return [differs(change), starts(change), *scenarios_hold(change), up_to_date(change)]


def differs(change: Change) -> Gate:
    if authored_differences(change.base.content.spec, change.content.spec):
        return Gate(Status.PASSED, f"It differs from {change.base}.")
    return Gate(Status.BLOCKS, f"Nothing differs from {change.base}.")


def starts(change: Change) -> Gate:
    """Only a refusal blocks."""
    checks, findings = change.content.checks, change.page("findings")
    sentence = checks.verdict.sentence(change.content.scheduler_title, change.content.taking)
    if checks.verdict.refuses:
        return Gate(Status.BLOCKS, f"{sentence}: it has {counted(checks.errors, 'error')}.", findings.to(show="errors"))
    status = Status.PASSED if checks.verdict.is_plain_yes else Status.WARNING
    return Gate(status, " ".join([f"{sentence}.", *checks.verdict.doubts[:1]]), str(findings))


def scenarios_hold(change: Change) -> Iterator[Gate]:
    """They are not run on what would not start, and that blocks already."""
    if results := change.content.scenarios:
        url = str(change.page("scenarios"))
        if names := [f"“{each.scenario.name}”" for each in results if each.fault]:
            yield Gate(Status.BLOCKS, f"It breaks {counted(len(names), 'scenario')}: {listing(names)}.", url)
        elif names := [f"“{each.scenario.name}”" for each in results if each.doubt]:
            yield Gate(Status.WARNING, f"Cannot tell whether {listing(names)} hold{pluralize(len(names), 's,')}.", url)
        else:
            yield Gate(Status.PASSED, f"{counted(len(results), 'scenario')} hold{pluralize(len(results), 's,')}.", url)


def up_to_date(change: Change) -> Gate:
    if change.is_behind:
        text = f"It is based on {change.base}, but {change.cluster.latest} is the latest. Rebase it first."
        return Gate(Status.BLOCKS, text)
    return Gate(Status.PASSED, "It is based on the latest revision.")


def approved(standing: Standing) -> Gate:
    if not standing.lacking:
        return Gate(Status.PASSED, f"Approved by {', '.join(map(str, standing.approved_by))}.")
    asked = ["A reviewer asked for changes."] * (standing.change.state == State.CHANGES_REQUESTED)
    return Gate(Status.WAITING, " ".join([*asked, *standing.lapsed, *standing.lacking]))
