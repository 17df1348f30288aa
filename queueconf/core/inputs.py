"""Files as users hand them over, the limits on them, and the error for one that cannot be read."""

import re
from dataclasses import dataclass

# The bundle of 10,000 queues with eight keys each is about 24 MB, and must open again.
MAX_FILE_BYTES = 50 * 1024 * 1024
MAX_QUEUES = 50_000
MAX_DEPTH = 64
# The characters that no XML file can hold.
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class InputError(Exception):
    """Input that cannot be used. The message is written for the person who supplied it."""

    def __init__(self, cause: str, *, file: str = "", line: int | None = None) -> None:
        self.cause, self.line = cause, line
        place = ", ".join(filter(None, [file, f"line {line}" if line else ""]))
        super().__init__(f"{place}: {cause}" if place else cause)


@dataclass(frozen=True)
class InputFile:
    name: str
    data: bytes

    def __post_init__(self) -> None:
        if len(self.data) > MAX_FILE_BYTES:
            raise InputError(f"The file is larger than the limit of {MAX_FILE_BYTES >> 20} MB.", file=self.name)

    def text(self) -> str:
        if self.data.lstrip().startswith(b"```"):
            raise InputError("This is inside a Markdown code fence. Remove the ``` lines.", file=self.name)
        try:
            return self.data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = self.data.count(b"\n", 0, error.start) + 1
            raise InputError("This is not UTF-8 text. Save the file as UTF-8.", file=self.name, line=line) from None
