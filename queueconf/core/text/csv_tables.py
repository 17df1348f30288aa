"""Reads CSV files of users or jobs, accepting the separators and column headings that people really use."""

import csv
import difflib
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from queueconf.core.text.inputs import CSV_LIMIT, InputError, InputFile
from queueconf.core.text.words import format_list

# Other accepted headings for each field, in lower case and without spaces or punctuation.
_HEADING_SYNONYMS = {
    "user": ("users", "username", "login", "submitter"),
    "groups": ("group", "groupname", "groupnames", "usergroups", "memberof"),
    "queue": ("queuename", "queuepath", "requestedqueue"),
    "application": ("applicationname", "app", "appname", "jobname"),
    "tags": ("tag", "applicationtags"),
    "label": ("nodelabel",),
    "container": ("containersize",),
}
_USER_HEADING = r"(?:users?|user[ _-]?name|login|submitter)"
# The heading row is the first with a cell that names the user, and the separator is the one beside that cell.
_HEADING_ROW = re.compile(rf'^(?:.*([,;\t|]))?[ "]*{_USER_HEADING}[ "]*(?:([,;\t|]).*)?\r?$', re.I | re.M)
# Our CSV downloads put an apostrophe before what a spreadsheet would run as a formula. Reading takes it out again.
_FORMULA_GUARD = re.compile(r"""(?:\A|(?<=;))'(?=[\s"]*+[-=+@])""")


class ColumnMatcher:
    """Matches the headings of one file to the fields that a reader wants, and remembers which headings it ignored."""

    def __init__(self, fields: Sequence[str]) -> None:
        self.fields = fields
        self.ignored: dict[str, None] = {}
        self._by_heading = {heading: name for name in fields for heading in (name, *_HEADING_SYNONYMS[name])}

    @property
    def notes(self) -> list[str]:
        if not self.ignored:
            return []
        names = format_list([f"“{heading}”" for heading in self.ignored], 10)
        subject = f"The column {names} is" if len(self.ignored) == 1 else f"The columns {names} are"
        return [f"{subject} ignored. Only {', '.join(self.fields)} are read."]

    def match(self, headings: Iterable[str]) -> list[str | None]:
        """Returns the field for each heading, or None for one to ignore.

        Raises InputError for a repeated column, or for a heading that looks like a misspelt field.
        """
        spellings = [(heading.strip(), re.sub(r"[\W_]", "", heading.lower())) for heading in headings]
        names = [self._by_heading.get(plain) for _, plain in spellings]
        if repeated := [name for name in self.fields if names.count(name) > 1]:
            both = [f"“{heading}”" for (heading, _), name in zip(spellings, names, strict=True) if name == repeated[0]]
            raise InputError(f"The column {repeated[0]} is there twice, as {both[0]} and {both[1]}. Remove one.")
        missing = [name for name in self.fields if name not in names]
        for (heading, plain), name in zip(spellings, names, strict=True):
            if heading and not name and heading not in self.ignored:
                # Ignoring a misspelt heading would quietly change the answer.
                if close := difflib.get_close_matches(plain, missing, n=1, cutoff=0.8):
                    raise InputError(f"“{heading}” is not one of {', '.join(self.fields)}. Did you mean {close[0]}?")
                self.ignored[heading] = None
        return names


def read_csv_rows(file: InputFile, columns: ColumnMatcher) -> Iterator[tuple[int, dict[str, str]]]:
    """Yields each row's line number, and its non-empty cells by field."""
    CSV_LIMIT.check(file.data, file.name)
    text = file.text()
    found = _HEADING_ROW.search(text)
    if not found:
        example = ",".join(columns.fields[:4])
        raise InputError(f"No heading row was found. Start the list with: {example}", file=file.name)
    lines_above = text.count("\n", 0, found.start())
    body = io.StringIO(text[found.start() :], newline="")
    reader = csv.reader(body, delimiter=found[2] or found[1] or ",", skipinitialspace=True, strict=True)
    try:
        first = next(reader)
        headings, names = [cell.strip().lower() for cell in first], columns.match(first)
        for cells in reader:
            filled = {index: cell for index, cell in enumerate(cells) if cell.strip()}
            if any(index >= len(headings) or not headings[index] for index in filled):
                raise InputError(
                    "This row has a cell with no heading. Put double quotes around a cell that holds commas."
                )
            if filled and [cell.strip().lower() for cell in cells] != headings:
                row = {name: _FORMULA_GUARD.sub("", cell) for index, cell in filled.items() if (name := names[index])}
                yield lines_above + reader.line_num, row
    except csv.Error as error:
        raise InputError(
            f"This is not valid CSV: {error}.", file=file.name, line=lines_above + reader.line_num
        ) from None
    except InputError as error:
        raise InputError(error.cause, file=file.name, line=lines_above + reader.line_num) from None
