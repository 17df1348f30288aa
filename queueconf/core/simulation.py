"""A submission, and the account of what became of it."""

from dataclasses import dataclass
from enum import StrEnum

from pydantic import Field

from queueconf.core.spec import Address, Document


class Submission(Document):
    user: str = Field(min_length=1, max_length=256)
    # The primary group first.
    groups: tuple[str, ...] = ()
    queue: str = Field(default="", max_length=1024)
    application: str = Field(default="", max_length=1024)
    tags: tuple[str, ...] = ()


class Verdict(StrEnum):
    SKIPPED = "skipped"
    MATCHED = "matched"
    NOTED = "noted"
    ALLOWED = "allowed"
    CREATED = "created"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    FATAL = "fatal"  # The submission would bring the scheduler itself down.


@dataclass(frozen=True)
class Step:
    verdict: Verdict
    text: str
    detail: str = ""
    # The setting that decided this step.
    address: Address | None = None


@dataclass(frozen=True)
class Outcome:
    submission: Submission
    placed: str | None
    # Parents first. A rejected submission can leave queues behind too.
    created: tuple[str, ...]
    # The last step is the acceptance or the cause of rejection.
    trace: tuple[Step, ...]
