"""Reads which groups users are in, from CSV or from what `getent` prints."""

import re
from collections import defaultdict
from typing import NamedTuple

from queueconf.core.text.csv_tables import ColumnMatcher, read_csv_rows
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.workloads.submissions import notes_on_spaced_groups, require_printable, split_names

MAX_USERS = 100_000
MAX_NAME_LENGTH = 256
COLUMNS = ("user", "groups")
PRIMARY_ASSUMPTION = (
    "The group with the user's own name is taken as primary, or else the first that lists them. "
    "Add the lines of getent passwd to settle it."
)
_GETENT_LINE = re.compile(r"^[^:,\n]+:[^:\n]*:[0-9]+:", re.M)
# name:password:gid:members, and name:password:uid:gid:comment:home:shell.
_GROUP = re.compile(r"([^:]+):[^:]*:([0-9]{1,10}):([^:]*)")
_PASSWD = re.compile(r"([^:]+):[^:]*:[0-9]+:([0-9]{1,10})(?::[^:]*){3,}")


class UserGroups(NamedTuple):
    # By user, with the primary group first.
    groups: dict[str, tuple[str, ...]]
    # The users whose primary group had to be guessed. PRIMARY_ASSUMPTION says how.
    assumed: frozenset[str] = frozenset()
    # What was ignored, or could have been read in another way.
    notes: tuple[str, ...] = ()


def read_user_groups(file: InputFile) -> UserGroups:
    if not (text := file.text()).strip():
        raise InputError("The file is empty.", file=file.name)
    found = _from_getent(file) if _GETENT_LINE.search(text) else _from_table(file)
    if not found.groups:
        raise InputError("This names no users.", file=file.name)
    return found


def _from_table(file: InputFile) -> UserGroups:
    """Reads CSV, in which a user may have several rows."""
    groups: defaultdict[str, list[str]] = defaultdict(list)
    columns = ColumnMatcher(COLUMNS)
    for line, row in read_csv_rows(file, columns):
        if "user" not in row:
            raise InputError("This row has no user.", file=file.name, line=line)
        user, names = row["user"].strip(), split_names(row.get("groups", ""))
        groups[user] += names
        _check_limits([user, *names], file, line, len(groups))
    if columns.ignored and not any(groups.values()):
        cause = f"No user has a group. If they are under “{next(iter(columns.ignored))}”, name that column groups."
        raise InputError(cause, file=file.name)
    notes = (*columns.notes, *notes_on_spaced_groups(groups.values()))
    return UserGroups({user: tuple(dict.fromkeys(names)) for user, names in groups.items()}, notes=notes)


def _from_getent(file: InputFile) -> UserGroups:
    """Reads `getent group` and `getent passwd` lines. Of a repeated name or number the first counts, as
    in a look-up.
    """
    groups: defaultdict[str, list[str]] = defaultdict(list)
    named: dict[int, str] = {}
    primary: dict[str, int] = {}
    for number, line in enumerate(map(str.strip, file.text().splitlines()), 1):
        if entry := _GROUP.fullmatch(line):
            named.setdefault(int(entry[2]), entry[1])
            users = [name.strip() for name in entry[3].split(",") if name.strip()]
            for user in users:
                groups[user].append(entry[1])
            _check_limits([entry[1], *users], file, number, len(groups))
        elif entry := _PASSWD.fullmatch(line):
            primary.setdefault(entry[1], int(entry[2]))
            groups.setdefault(entry[1], [])
            _check_limits([entry[1]], file, number, len(groups))
        elif line and not line.startswith("#"):
            raise InputError("This is not a line of getent group or getent passwd.", file=file.name, line=number)
    if not named:
        raise InputError("This has no groups. Add the lines of getent group.", file=file.name)
    known = {user: named[gid] for user, gid in primary.items() if gid in named}
    first = {name: name for name in named.values()} | known
    ordered = {user: [first[user], *names] if user in first else names for user, names in groups.items()}
    assumed = frozenset(ordered.keys() - known.keys())
    return UserGroups({user: tuple(dict.fromkeys(names)) for user, names in ordered.items()}, assumed)


def _check_limits(names: list[str], file: InputFile, line: int, users_so_far: int) -> None:
    if max(map(len, names)) > MAX_NAME_LENGTH:
        raise InputError(f"A name is longer than the limit of {MAX_NAME_LENGTH} characters.", file=file.name, line=line)
    require_printable(names, file.name, line)
    if users_so_far > MAX_USERS:
        raise InputError(f"The table is longer than the limit of {MAX_USERS:,} users.", file=file.name, line=line)
