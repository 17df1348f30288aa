"""Checks role names as the master does, and finds a role's ancestors from the slashes in its name."""

import re
from collections.abc import Iterable

from queueconf.core.spec.paths import SLASHED
from queueconf.core.text.inputs import MAX_DEPTH, MAX_QUEUES, InputError

SEPARATOR = "/"
DEFAULT_ROLE = "*"
MAX_LENGTH = 1024
_BLANK = re.compile("[\t\n\v\f\r \x7f]")
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def why_refused(role: str) -> str:
    """Returns why the master refuses this name, or "" if it accepts it."""
    if role == DEFAULT_ROLE:
        return ""
    if why := _empty_part_error(role):
        return why
    for part in role.split(SEPARATOR):
        if part in (".", "..", DEFAULT_ROLE):
            return f"“{part}” cannot be a part of a role's name"
        if part.startswith("-"):
            return "no part of a role's name can start with a dash"
        if _BLANK.search(part):
            return "a role's name cannot hold white space or the DEL character"
    return ""


def require_storable(role: str) -> str:
    """Returns the name, or raises InputError if it can have no place in a tree.
    Other names that the master refuses are let in, and get a finding, so that the user can mend them.
    """
    if len(role) > MAX_LENGTH or role.count(SEPARATOR) >= MAX_DEPTH:
        raise InputError(f"The role {role[:40]}… is past the limit of {MAX_LENGTH:,} characters or {MAX_DEPTH} levels.")
    if UNSTORABLE.search(role):
        raise InputError(f"The role {role!a} holds a character that cannot be stored.")
    if why := _empty_part_error(role):
        raise InputError(f"“{role}” cannot name a role: {why}.")
    return role


def _empty_part_error(role: str) -> str:
    if not role:
        return "a role's name cannot be empty"
    return "a slash needs a name on each side" if "" in role.split(SEPARATOR) else ""


def parent_of(role: str) -> str:
    return role.rpartition(SEPARATOR)[0]


def is_nested(role: str) -> bool:
    return SEPARATOR in role


def lineage(role: str) -> list[str]:
    """Returns the role's ancestors, from its top-level role down, and then the role itself."""
    return list(SLASHED.upward(role))[::-1]


def with_ancestors(roles: Iterable[str]) -> set[str]:
    found: set[str] = set()
    for role in roles:
        while role and role not in found:
            found.add(role)
            role = parent_of(role)
    return found


def with_ancestors_within_limit(roles: Iterable[str]) -> set[str]:
    """Returns the roles with their ancestors. Raises InputError as soon as they exceed MAX_QUEUES."""
    found: set[str] = set()
    for role in roles:
        found |= with_ancestors([role])
        if len(found) > MAX_QUEUES:
            raise InputError(f"This is past the limit of {MAX_QUEUES:,} roles.")
    return found


def in_tree_order(roles: Iterable[str]) -> list[str]:
    return sorted(roles, key=lambda role: role.split(SEPARATOR))
