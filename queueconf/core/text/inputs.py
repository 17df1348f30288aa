"""Defines an uploaded file, the size limits on all input, and the error raised for input that cannot be used."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from queueconf.core.text.secret_text import mask_secrets

# The bundle of 10,000 queues with eight keys each is about 24 MB, and must open again.
MAX_FILE_BYTES = 50 * 1024 * 1024
MAX_QUEUES = 50_000
MAX_DEPTH = 64
MAX_PATH_LENGTH = 1000
MAX_VALUE_LENGTH = 1_000_000
# The characters that no XML file can hold.
INVALID_XML_CHARS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class InputError(Exception):
    """Input that cannot be used. The message is written for the person who supplied it."""

    def __init__(self, cause: str, *, file: str = "", line: int | None = None) -> None:
        cause = mask_secrets(cause, is_prose=False)  # It may quote the input.
        self.cause, self.line = cause, line
        place = ", ".join(filter(None, [file, f"line {line}" if line else ""]))
        super().__init__(f"{place}: {cause}" if place else cause)


def check_value_length(key: str, text: str) -> None:
    if len(text) > MAX_VALUE_LENGTH:
        raise InputError(f"The value of {key[:200]} is past the limit of {MAX_VALUE_LENGTH:,} characters.")


class TokenLimit(NamedTuple):
    """Limits how many tokens a file may have, by counting its separator characters before it is parsed.

    A parser takes far more memory for each token than the token's bytes, so a limit on file size is not enough.
    """

    name: str
    separators: str
    most: int

    def check(self, text: str | bytes, file: str) -> None:
        counts = (
            map(text.count, self.separators) if isinstance(text, str) else map(text.count, self.separators.encode())
        )
        if sum(counts) > self.most:
            raise InputError(f"This is past the limit of {self.most:,} {self.name}.", file=file)


XML_LIMIT = TokenLimit("tags and attributes", "<=", 2_500_000)
JSON_LIMIT = TokenLimit("commas and opening brackets", ",[{", 3_000_000)
CSV_LIMIT = TokenLimit("cells and lines", ",;\t|\n\r", 3_000_000)
LINE_LIMIT = TokenLimit("line ends", "\n\r", 1_000_000)


@dataclass(frozen=True)
class InputFile:
    """A file that a user uploaded or named on the command line."""

    name: str
    data: bytes
    # The whole folder was supplied, so a file that is not among those supplied is known not to exist.
    with_folder: bool = False
    # The file was exported from a stored spec, and so is not searched for secrets again.
    is_stored: bool = False

    def __post_init__(self) -> None:
        if len(self.data) > MAX_FILE_BYTES:
            raise InputError(f"The file is larger than the limit of {MAX_FILE_BYTES >> 20} MB.", file=self.name)

    def text(self) -> str:
        """Decodes the file as UTF-8. Raises InputError if it is not, or was pasted with a Markdown code fence."""
        if self.data.lstrip().startswith(b"```"):
            raise InputError("This is inside a Markdown code fence. Remove the ``` lines.", file=self.name)
        try:
            return self.data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = self.data.count(b"\n", 0, error.start) + 1
            raise InputError("This is not UTF-8 text. Save the file as UTF-8.", file=self.name, line=line) from None
