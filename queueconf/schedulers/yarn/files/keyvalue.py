"""Reads key=value lines, as Ambari shows them and as env files have them.

This is not Java's properties format, which drops the spaces that start a value: in an ACL they mean "no users".
"""

import re
from collections.abc import Iterator

from queueconf.core.text.inputs import LINE_LIMIT, InputError

_ENTRY = re.compile(r"\s*(?:export\s+)?([^\s=]+)(?:\s+= ?|=)(.*)", re.S)
_YARN_ENTRY = re.compile(r"(?:^|\r)(?:export +)?(?:[\w.-]+[:_])?yarn[._][^\s=:]+[ \t]*=", re.M)


def is_key_value(text: str) -> bool:
    """Whether a line sets a YARN key. Only the first may be indented: further down it could be in a YAML string."""
    return bool(_YARN_ENTRY.search(re.sub(r"\A(?:\s*+#.*+)*+\s*+", "", text)))


def parse_line(line: str) -> tuple[str, str] | None:
    if not (found := _ENTRY.fullmatch(line)):
        return None
    quoted = re.fullmatch(r"""(["'])([^"']*)\1\s*""", found[2])
    # Java and Cloudera write a backslash before these.
    return found[1], quoted[2] if quoted else re.sub(r"\\([:= ])", r"\1", found[2])


def parse_lines(text: str, file: str) -> Iterator[tuple[str, str]]:
    LINE_LIMIT.check(text, file)
    for number, line in _logical_lines(text):
        if found := parse_line(line):
            if "yarn." in found[0] and re.search(r"\s#(\s|$)", found[1]):
                raise InputError(
                    "Ambari would take this comment as part of the value. Move it to a line of its own.",
                    file=file,
                    line=number,
                )
            yield found
        elif not re.fullmatch(r"\s*\[[\w .-]+\]\s*", line):
            # The line is not quoted, since it could be a password.
            raise InputError(
                "This line is not key=value. Put each value on one line, and start a comment with #.",
                file=file,
                line=number,
            )


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yields the numbered lines without comments, joining those that end in a backslash."""
    lines = enumerate(re.split(r"\r*\n|\r", text), 1)
    for number, line in lines:
        if line.strip() and not line.lstrip().startswith(("#", "!", ";")):
            parts = [line]
            while parts[-1].endswith("\\"):
                parts[-1:] = [parts[-1][:-1], next(lines, (0, ""))[1].lstrip()]
            yield number, "".join(parts)
