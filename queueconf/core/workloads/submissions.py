"""Reads a list of job submissions from CSV, YAML or JSON."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from queueconf.core.resources.amounts import normalize_size
from queueconf.core.spec.events import Submission
from queueconf.core.text import yamltext
from queueconf.core.text.csv_tables import ColumnMatcher, read_csv_rows
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.text.words import format_list
from queueconf.core.text.yamltext import YamlValue

MAX_SUBMISSIONS = 100_000
COLUMNS = tuple(Submission.model_fields)


def split_names(text: str) -> tuple[str, ...]:
    """Splits a list of groups or tags as people type it. A space does not separate, since Domain Users is one group."""
    return tuple(name.strip() for name in re.split(r"[,;|]", text) if name.strip())


def notes_on_spaced_groups(lists_of_groups: Iterable[Sequence[str]]) -> list[str]:
    """Warns where a user's only group has spaces in it. It may have been meant as several, as `id -Gn` prints them."""
    names = dict.fromkeys(f"“{groups[0]}”" for groups in lists_of_groups if len(groups) == 1 and " " in groups[0])
    if not names:
        return []
    subject = f"{format_list(list(names))} {'is' if len(names) == 1 else 'are each'}"
    return [f"{subject} read as one group. Put commas between several."]


def read_submissions(file: InputFile, columns: ColumnMatcher | None = None) -> Iterator[Submission]:
    """Yields submissions one at a time, since a long list takes much memory. `columns` records the ignored columns."""
    columns = columns or ColumnMatcher(COLUMNS)
    text = file.text()
    if not text.strip():
        raise InputError("The file is empty.", file=file.name)
    structured = re.match(r"(?:\s*+#.*+\n)*+\s*([\[{]|//|-\s|---|(submissions|user)\s*:)", text)
    count = 0
    rows = _structured_rows(file, columns) if structured else read_csv_rows(file, columns)
    for count, (line, row) in enumerate(rows, 1):
        if count > MAX_SUBMISSIONS:
            raise InputError(f"The list is longer than the limit of {MAX_SUBMISSIONS:,} submissions.", file=file.name)
        try:
            yield parse_submission(row)
        except InputError as error:
            raise InputError(error.cause, file=file.name if line else f"{file.name}, item {count}", line=line) from None
    if not count:
        raise InputError("The list holds no submissions.", file=file.name)


def parse_submission(row: Mapping[str, YamlValue], place: str = "") -> Submission:
    """Builds a submission from its fields as a person typed them. `place` names the source in an error."""
    fields: dict[str, object] = {}
    for name, value in row.items():
        if isinstance(value, str):
            fields[name] = split_names(value) if name in ("groups", "tags") else value.strip()
        elif isinstance(value, list):
            fields[name] = [item.strip() if isinstance(item, str) else item for item in value]
        elif value is not None:
            fields[name] = value
    if not fields.get("user"):
        raise InputError("The submission has no user.", file=place)
    if isinstance(size := fields.get("container"), str):
        try:
            fields["container"] = normalize_size(size)
        except InputError as error:
            raise InputError(error.cause, file=place) from None
    submission = Submission.from_input(fields, file=place)
    require_printable(
        (submission.user, submission.queue, submission.label, *submission.groups, *submission.tags), place
    )
    return submission


def require_printable(names: Iterable[str], file: str, line: int | None = None) -> None:
    for name in names:
        if not name.isprintable():
            raise InputError(f"{name!r} holds a line break or an invisible character.", file=file, line=line)


def _structured_rows(file: InputFile, columns: ColumnMatcher) -> Iterator[tuple[None, Mapping[str, YamlValue]]]:
    """Yields the items of a YAML or JSON list in the form of `read_csv_rows`, but without line numbers."""
    document = yamltext.load(file)
    if isinstance(document, dict):
        document = document.get("submissions", [document])
    for number, row in enumerate(document if isinstance(document, list) else [], 1):
        if not isinstance(row, dict):
            raise InputError(f"Item {number} should have keys such as user and groups.", file=file.name)
        try:
            names = columns.match(row)
        except InputError as error:
            raise InputError(error.cause, file=f"{file.name}, item {number}") from None
        yield None, {name: value for name, value in zip(names, row.values(), strict=True) if name}
