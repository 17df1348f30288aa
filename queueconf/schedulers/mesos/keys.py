"""Defines the keys that a role and the settings can have, and parses their texts as the master does."""

import math
import re
import sys
from decimal import Decimal

from queueconf.core.spec.model import Address, Section
from queueconf.schedulers.mesos import roles
from queueconf.schedulers.mesos.amounts import IN_MEGABYTES, Number, to_fixed_point

WEIGHT, GUARANTEES, LIMITS = "weight", "guarantees", "limits"
QUOTA_PARTS = (GUARANTEES, LIMITS)
# The settings: the master's --roles flag, and the switch of the UPDATE_QUOTA call.
WHITELIST, FORCE = "roles", "force"

VERSIONS = ("1.9", "1.10", "1.11")
_NUMBER = re.compile(r"[+-]?([0-9]{1,400}(\.[0-9]{0,400})?|\.[0-9]{1,400})([eE][+-]?[0-9]{1,4})?")


class BadValue(ValueError):
    """The master would refuse this text. The message finishes a sentence about it, such as “must be above 0”."""


def role_address(role: str, name: str) -> Address:
    return Address(section=Section.QUEUE, queue=role, name=name)


def setting_address(name: str) -> Address:
    return Address(section=Section.SETTINGS, name=name)


def key_of(address: Address) -> str:
    """Joins a role and a key with a space, which no role's name can hold."""
    return f"{address.queue} {address.name}" if address.section is Section.QUEUE else address.name


def quota_key(name: str) -> tuple[str, str] | None:
    """Splits a key such as limits.cpus into ("limits", "cpus"). Returns None for a key that is not quota."""
    part, _, resource = name.partition(".")
    return (part, resource) if part in QUOTA_PARTS and resource else None


def is_role_key(name: str) -> bool:
    return name == WEIGHT or quota_key(name) is not None


def takes_quota(role: str, version: str) -> bool:
    return not roles.is_nested(role) and (role != roles.DEFAULT_ROLE or version != "1.9")


def parse_number(text: str) -> Decimal:
    """Parses a decimal number, and refuses one that a double cannot hold."""
    if not _NUMBER.fullmatch(text.strip()):
        raise BadValue("is not a plain number")
    if not math.isfinite(float(text.strip())):
        raise BadValue("is too large for a number")
    return Decimal(text.strip())


def parse_weight(text: str) -> Number:
    weight = parse_number(text)
    if float(weight) <= 0:
        raise BadValue("must be above 0")
    return Number(weight)


def parse_amount(resource: str, text: str) -> Number:
    amount, most = parse_number(text), 2**40 if resource in IN_MEGABYTES else 10**12
    if float(amount) > most:
        raise BadValue(f"is above the most that the master takes, {most:,}")
    if float(amount) < 0:
        raise BadValue("cannot be negative")
    if 0 < float(amount) < sys.float_info.min:
        raise BadValue("is too close to 0 for the master's arithmetic")
    return to_fixed_point(abs(amount))


def parse_switch(text: str) -> bool:
    if text.strip().lower() not in ("true", "false"):
        raise BadValue("is neither true nor false")
    return text.strip().lower() == "true"


def parse_whitelist(text: str) -> tuple[str, ...]:
    """Parses the master's --roles flag. The default role is always on the list."""
    listed = [role for role in text.split(",") if role]
    for role in listed:
        if why := roles.why_refused(role):
            raise BadValue(f"lists “{role}”, and {why}")
    return tuple(dict.fromkeys([*listed, roles.DEFAULT_ROLE]))
