"""The account of what became of a submission, or of another event."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from queueconf.core.edits.moves import QueueMoves
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Address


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
    UNKNOWN = "unknown"  # Something that was not supplied, or is not modelled, could change the result.


@dataclass(frozen=True)
class TraceStep:
    result: StepResult
    text: str
    detail: str = ""
    # The setting that decided this step.
    address: Address | None = None

    @property
    def in_one_line(self) -> str:
        return self.text + f" ({self.detail})" * bool(self.detail)


def deciding_step(trace: Sequence[TraceStep]) -> TraceStep:
    """Why a job's result cannot be told, or else why it ends as it does."""
    return next((step for step in trace if step.result is StepResult.UNKNOWN), trace[-1])


class JobStatus(StrEnum):
    """The worst first."""

    FATAL = "fatal"
    REJECTED = "rejected"
    NEVER_STARTS = "never-starts"
    # A limit on parallel applications keeps it from running for now.
    WAITING = "waiting"
    ACCEPTED = "accepted"

    @property
    def is_failure(self) -> bool:
        return self not in (JobStatus.WAITING, JobStatus.ACCEPTED)


CANNOT_TELL = "cannot-tell"
_IN_WORDS = {
    JobStatus.FATAL: "brings the scheduler down",
    JobStatus.REJECTED: "rejected",
    JobStatus.NEVER_STARTS: "{place}, where it never starts",
    JobStatus.WAITING: "{place}, where it waits",
    JobStatus.ACCEPTED: "{place}",
}


class JobResult(NamedTuple):
    """How a job ends. Every page, command and check shows and compares this one value."""

    status: JobStatus
    queue: str | None = None
    # Where its containers go.
    partition: str = ""
    # If not, the other fields are only what follows from the assumptions.
    is_sure: bool = True

    def __str__(self) -> str:
        return self.in_words if self.is_sure else f"cannot tell (perhaps {self.in_words})"

    @property
    def in_words(self) -> str:
        """Sure or not."""
        place = f"{self.queue}, on the label {self.partition}" if self.partition else self.queue
        return _IN_WORDS[self.status].format(place=place)

    @property
    def code(self) -> str:
        """For programs."""
        return self.status if self.is_sure else CANNOT_TELL

    @property
    def surely_fails(self) -> bool:
        return self.is_sure and self.status.is_failure

    def differs_from(self, before: "JobResult", moves: QueueMoves) -> bool:
        """A job that follows its queue through a rename or a move ends as it did."""
        if before.queue:
            before = before._replace(queue=moves.surviving_path(before.queue) or before.queue)
        return self != before


@dataclass(frozen=True)
class JobOutcome:
    submission: Submission
    result: JobResult
    # Parents first. A rejected submission can leave queues behind too.
    created: tuple[str, ...]
    # The last step is the acceptance or the rejection, with its cause.
    trace: tuple[TraceStep, ...]
    # A limit on parallel applications holds it back, for now or for good.
    waits: bool = False
    # For a result that is not sure: every way that the job could end, or None if it could be any.
    possibilities: tuple[JobResult, ...] | None = None

    @property
    def placed(self) -> str | None:
        return self.result.queue

    @property
    def is_fatal(self) -> bool:
        return self.result.status is JobStatus.FATAL

    @property
    def cause(self) -> TraceStep:
        return deciding_step(self.trace)


@dataclass(frozen=True)
class EventOutcome:
    """What followed from an application finishing, or from time passing."""

    # The dynamic queues that expired, children first.
    removed: tuple[str, ...]
    trace: tuple[TraceStep, ...]
