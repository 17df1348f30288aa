"""Parses access control lists (`users groups`), and the bracketed grants that limit application priority."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from queueconf.schedulers.yarn import java
from queueconf.schedulers.yarn.values.types import BadValue, ParseContext, ValueType, quoted


@dataclass(frozen=True)
class Acl:
    everyone: bool = False
    users: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Acl":
        users, _, groups = text.partition(" ")
        if "*" in (java.trim(users), java.trim(groups)):
            return cls(everyone=True)
        return cls(users=tuple(sorted(java.trimmed_list(users))), groups=tuple(sorted(java.trimmed_list(groups))))

    @classmethod
    def union(cls, acls: Collection["Acl"]) -> "Acl":
        if any(acl.everyone for acl in acls):
            return cls(everyone=True)
        users, groups = {name for acl in acls for name in acl.users}, {name for acl in acls for name in acl.groups}
        return cls(users=tuple(sorted(users)), groups=tuple(sorted(groups)))

    def admits(self, user: str, groups: Collection[str]) -> str | None:
        """Returns why the user is admitted, such as "group ops", or None if they are not."""
        if self.everyone:
            return "everyone"
        if user in self.users:
            return f"user {user}"
        return next((f"group {group}" for group in groups if group in self.groups), None)

    def plain(self) -> str:
        """Returns the list as a file would have it."""
        return "*" if self.everyone else f"{','.join(self.users)} {','.join(self.groups)}"

    def __str__(self) -> str:
        if self.everyone:
            return "everyone"
        named = (("user", self.users), ("group", self.groups))
        parts = [f"{word}{'' if len(names) == 1 else 's'} {', '.join(names)}" for word, names in named if names]
        return "; ".join(parts) or "nobody"


@dataclass(frozen=True)
class PriorityGrant:
    """One bracketed entry of acl_application_max_priority."""

    acl: Acl
    maximum: int
    default: int | None

    def plain(self) -> dict[str, object]:
        return {"acl": self.acl.plain(), "max_priority": self.maximum, "default_priority": self.default}

    def __str__(self) -> str:
        return f"{self.acl} up to {self.maximum}" + ("" if self.default is None else f" ({self.default} by default)")


def _parse_grants(text: str, _: ParseContext) -> tuple[PriorityGrant, ...]:
    return tuple(_parse_grant(inside) for inside in re.findall(r"\[([^\]]+)", text) if java.trim(inside))


def _parse_grant(inside: str) -> PriorityGrant:
    names: list[str] = []
    priorities: dict[str, int] = {}
    for parts in (java.split(term, "=") for term in java.trim(inside).split(" ")):
        if len(parts) < 2:
            continue
        field = java.trim(parts[0]).lower()
        if field in ("user", "group"):
            names.append(java.trim(parts[1]))
        elif field in ("max_priority", "default_priority") and (level := java.parse_integer(parts[1])) is not None:
            priorities[field] = level
        else:
            cause = "is not user=, group=, or max_priority= or default_priority= with a whole number"
            raise BadValue(f"{quoted('='.join(parts))} {cause}.")
    if not names or "max_priority" not in priorities:
        raise BadValue(f"{quoted(inside)} needs a user or group, and a max_priority.")
    default = priorities.get("default_priority")
    # Hadoop goes by position, so a lone group= names users.
    acl = Acl.parse(java.trim(" ".join(names[:2])))
    return PriorityGrant(acl, priorities["max_priority"], None if default is None else max(default, 0))


ACL = ValueType(lambda text, _: Acl.parse(text), "users, a space, then groups; * for everyone, one space for nobody")
PRIORITY_ACL = ValueType(_parse_grants, "[user=u group=g max_priority=5 default_priority=2], repeated")
