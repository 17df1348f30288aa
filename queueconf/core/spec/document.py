"""Defines `Document`, the pydantic base class of specs, edits and everything else that is stored as JSON."""

from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from queueconf.core.text.inputs import InputError

# Pydantic lists all errors or none, and each takes about a kilobyte.
_MAX_LISTED_ERRORS = 200_000


class Document(BaseModel):
    """Immutable stored data.

    A field that is added later needs a default: defaults are not stored, so old content keeps its digest.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    @classmethod
    def from_input(cls, data: object, *, file: str = "") -> Self:
        """Validates data that a user supplied. Raises InputError, with a message for that user."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            if error.error_count() > _MAX_LISTED_ERRORS:
                raise InputError(f"{error.error_count():,} parts of this are wrong or missing.", file=file) from None
            raise InputError("; ".join(map(_describe_error, error.errors()[:5])), file=file) from None


def is_same(first: object, second: object) -> bool:
    """Compares parts of documents. Unlike ==, it heeds the order of a mapping, which an export shows."""
    return first is second or repr(first) == repr(second)


def _describe_error(problem: ErrorDetails) -> str:
    cause = problem["msg"].replace("Value error, ", "")
    if problem["type"] == "string_type" and isinstance(problem["input"], list):
        cause = "Write one text, as the scheduler's own file has it, and not a list"
    elif problem["type"] == "too_long":
        cause = f"This is past the limit of {problem['ctx']['max_length']:,} entries"
    return ": ".join(filter(None, [" › ".join(map(str, problem["loc"])), cause]))
