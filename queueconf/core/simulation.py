"""The account of what became of a submission, or of another event."""

from dataclasses import dataclass
from enum import StrEnum

from queueconf.core.events import Submission
from queueconf.core.spec import Address


class StepResult(StrEnum):
    SKIPPED = "skipped"
    MATCHED = "matched"
    NOTED = "noted"
    ALLOWED = "allowed"
    CREATED = "created"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    FINISHED = "finished"
    REMOVED = "removed"
    FATAL = "fatal"  # The submission would bring the scheduler itself down.


@dataclass(frozen=True)
class Step:
    verdict: StepResult
    text: str
    detail: str = ""
    # The setting that decided this step.
    address: Address | None = None

    @property
    def in_one_line(self) -> str:
        return self.text + f" ({self.detail})" * bool(self.detail)


@dataclass(frozen=True)
class Outcome:
    submission: Submission
    placed: str | None
    # Parents first. A rejected submission can leave queues behind too.
    created: tuple[str, ...]
    # The last step is the acceptance or the cause of rejection.
    trace: tuple[Step, ...]
    # Accepted, but a limit on parallel applications keeps it from running for now.
    waits: bool = False
    # Where its containers go.
    partition: str = ""
    # Accepted, but its first container could never be allocated.
    is_stuck: bool = False

    @property
    def is_fatal(self) -> bool:
        return any(step.verdict is StepResult.FATAL for step in self.trace)


@dataclass(frozen=True)
class Passage:
    """What followed from an application finishing, or from time passing."""

    # The dynamic queues that expired, children first.
    removed: tuple[str, ...]
    trace: tuple[Step, ...]
