"""Defines the results of a simulation: how a job ended, and the trace of steps that led there."""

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
    """One step of a trace, such as a placement rule that was tried or an ACL that was checked."""

    result: StepResult
    text: str
    detail: str = ""
    # The setting that decided this step.
    address: Address | None = None

    @property
    def in_one_line(self) -> str:
        return f"{self.text} ({self.detail})" if self.detail else self.text


def deciding_step(trace: Sequence[TraceStep]) -> TraceStep:
    """Returns the first step whose result is unknown, or else the last step, which accepts or rejects the job."""
    return next((step for step in trace if step.result is StepResult.UNKNOWN), trace[-1])


class JobStatus(StrEnum):
    """How a job ends, from worst to best."""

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
_STATUS_PHRASES = {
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
    # The node label on which its containers run.
    partition: str = ""
    # False if the other fields rest on an assumption about something that was not supplied.
    is_sure: bool = True

    def __str__(self) -> str:
        return self.in_words if self.is_sure else f"cannot tell (perhaps {self.in_words})"

    @property
    def in_words(self) -> str:
        """Describes the result, without saying whether it is sure."""
        place = f"{self.queue}, on the label {self.partition}" if self.partition else self.queue
        return _STATUS_PHRASES[self.status].format(place=place)

    @property
    def code(self) -> str:
        """The status for JSON, or "cannot-tell"."""
        return self.status if self.is_sure else CANNOT_TELL

    @property
    def surely_fails(self) -> bool:
        return self.is_sure and self.status.is_failure

    def differs_from(self, before: "JobResult", moves: QueueMoves) -> bool:
        """Compares with the result before a change. A job that follows its queue's rename or move has not changed."""
        if before.queue:
            before = before._replace(queue=moves.surviving_path(before.queue) or before.queue)
        return self != before


@dataclass(frozen=True)
class JobOutcome:
    """Everything that the simulator reports about one submission."""

    submission: Submission
    result: JobResult
    # The queues that were created for it, parents first. A rejected submission can leave queues behind too.
    created: tuple[str, ...]
    # The last step is the acceptance or the rejection, with its cause.
    trace: tuple[TraceStep, ...]
    # A limit on parallel applications holds it back, for now or for good.
    waits: bool = False
    # For a result that is not sure: every way that the job could end, or None if it could be any.
    possibilities: tuple[JobResult, ...] | None = None

    @property
    def placed(self) -> str | None:
        """The path of the queue that the job was placed in, or None if it was rejected."""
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
