"""The base of all that is stored."""

from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from queueconf.core.inputs import InputError


class Document(BaseModel):
    """Stored data. Later fields need defaults, which are left out, so that old content keeps its digest."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @classmethod
    def checked(cls, data: object, *, file: str = "") -> Self:
        """Build from what a user supplied."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            problems = [
                ": ".join(filter(None, [" › ".join(map(str, each["loc"])), each["msg"]])) for each in error.errors()[:5]
            ]
            raise InputError("; ".join(problems).replace("Value error, ", ""), file=file) from None
