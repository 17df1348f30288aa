"""Role names, and the tree that follows from them."""

import re
from collections.abc import Iterable

from queueconf.core.text.inputs import MAX_DEPTH, MAX_QUEUES, InputError

SEPARATOR = "/"
DEFAULT_ROLE = "*"
MAX_LENGTH = 1024
_BLANK = re.compile("[\t\n\v\f\r \x7f]")
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def fault(role: str) -> str:
    """Why the master refuses the name. Empty for one that it takes."""
    if role == DEFAULT_ROLE:
        return ""
    if gap := _gap(role):
        return gap
    for part in role.split(SEPARATOR):
        if part in (".", "..", DEFAULT_ROLE):
            return f"“{part}” cannot be a part of a role's name"
        if part.startswith("-"):
            return "no part of a role's name can start with a dash"
        if _BLANK.search(part):
            return "a role's name cannot hold white space or the DEL character"
    return ""


def placeable(role: str) -> str:
    """Other faulty names are let in, with a finding, so that they can be mended. These have no place in a tree."""
    if len(role) > MAX_LENGTH or role.count(SEPARATOR) >= MAX_DEPTH:
        raise InputError(f"The role {role[:40]}… is past the limit of {MAX_LENGTH:,} characters or {MAX_DEPTH} levels.")
    if UNSTORABLE.search(role):
        raise InputError(f"The role {role!a} holds a character that cannot be stored.")
    if gap := _gap(role):
        raise InputError(f"“{role}” cannot name a role: {gap}.")
    return role


def _gap(role: str) -> str:
    if not role:
        return "a role's name cannot be empty"
    return "a slash needs a name on each side" if "" in role.split(SEPARATOR) else ""


def parent_of(role: str) -> str:
    return role.rpartition(SEPARATOR)[0]


def is_nested(role: str) -> bool:
    return SEPARATOR in role


def lineage(role: str) -> list[str]:
    """From its top-level role down to itself."""
    parts = role.split(SEPARATOR)
    return [SEPARATOR.join(parts[: count + 1]) for count in range(len(parts))]


def with_ancestors(roles: Iterable[str]) -> set[str]:
    found: set[str] = set()
    for role in roles:
        while role and role not in found:
            found.add(role)
            role = parent_of(role)
    return found


def limited(roles: Iterable[str]) -> set[str]:
    """With their ancestors. It gives up early, since each role may bring 63."""
    found: set[str] = set()
    for role in roles:
        found |= with_ancestors([role])
        if len(found) > MAX_QUEUES:
            raise InputError(f"This is past the limit of {MAX_QUEUES:,} roles.")
    return found


def in_tree_order(roles: Iterable[str]) -> list[str]:
    return sorted(roles, key=lambda role: role.split(SEPARATOR))
