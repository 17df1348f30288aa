"""Defines the events of a simulation: a job is submitted, a job finishes, or time passes."""

from pydantic import Field, field_validator

from queueconf.core.resources.amounts import Resources
from queueconf.core.spec.document import Document

MAX_WAIT = 10 * 365 * 86400


class Submission(Document):
    user: str = Field(min_length=1, max_length=256)
    # The primary group first.
    groups: tuple[str, ...] = ()
    queue: str = Field(default="", max_length=1024)
    application: str = Field(default="", max_length=1024)
    tags: tuple[str, ...] = ()
    # The node label and size of its first container. With none given, the queue's default label and the smallest size.
    label: str = Field(default="", max_length=256)
    container: str = Field(default="", max_length=1024)

    @field_validator("container")
    @classmethod
    def _must_parse(cls, text: str) -> str:
        return text and Resources.validate(text)


class Finish(Document):
    """Ends the application of a submission. Submissions are counted from 1, the rejected ones too."""

    finish: int = Field(ge=1)


class Wait(Document):
    """Lets this many seconds pass."""

    wait: int = Field(ge=1, le=MAX_WAIT)


Event = Submission | Finish | Wait
