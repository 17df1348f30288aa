"""Parses the two forms in which the master writes resources: as a summary by name, and one by one in full."""

import re
from decimal import Decimal

from queueconf.core.text.inputs import InputError
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.amounts import Quantities, to_fixed_point
from queueconf.schedulers.mesos.files.documents import Json, as_object, objects_in, role_in, text_in

_RANGE = re.compile(r"\s*([0-9]{1,18})-([0-9]{1,18})\s*")
_MAX_AMOUNT = 10**18
REVOCABLE = "_revocable"


def parse_summary(summary: object, what: str) -> Quantities:
    """Parses a summary such as {"cpus": 4, "ports": "[100-199]"}. As in the master's sums, revocable ones count too."""
    found = as_object(summary, what)
    return Quantities.total({name.removesuffix(REVOCABLE): _size(text_in(found, name, what), name)} for name in found)


def parse_guaranteeable(summary: object, what: str) -> Quantities:
    """Parses the part of a summary that quota can guarantee: the scalars that are not revocable."""
    found = as_object(summary, what)
    kept = [name for name in found if not name.endswith(REVOCABLE) and text_in(found, name, what)[:1] not in "[{"]
    return parse_summary({name: found[name] for name in kept}, what)


def _size(text: str, name: str) -> Decimal:
    if text[:1] not in ("[", "{"):
        return _parse_amount(text, name)
    items = [item for item in text[1:-1].split(",") if item.strip()]
    if text[0] == "{":
        return Decimal(len(items))
    spans = [_RANGE.fullmatch(item) for item in items]
    if not all(spans):
        raise InputError(f"The ranges of {name} cannot be read: {text[:60]}")
    return _size_of_ranges([(span[1], span[2]) for span in spans if span], name)


def _size_of_ranges(spans: list[tuple[str, str]], name: str) -> Decimal:
    sizes = [_parse_amount(end, name) - _parse_amount(begin, name) + 1 for begin, end in spans]
    if any(size < 1 for size in sizes):
        raise InputError(f"A range of {name} ends before it begins.")
    return sum(sizes, Decimal(0))


def _parse_amount(text: str, name: str) -> Decimal:
    if not name.removesuffix(REVOCABLE):
        raise InputError("A resource has no name.")
    try:
        amount = keys.parse_number(text)
    except keys.BadValue as error:
        raise InputError(f"The amount of {name}, “{text[:60]}”, {error}.") from None
    if not 0 <= amount < _MAX_AMOUNT:
        raise InputError(f"The amount of {name}, {text[:60]}, is negative or too large.")
    return to_fixed_point(abs(amount))


def parse_full_resource(resource: Json) -> dict[str, Decimal]:
    """Returns the amount of one resource in the full form. Ranges and sets count by their size."""
    name = text_in(resource, "name", "A resource")
    if "ranges" in resource:
        ranges = objects_in(as_object(resource["ranges"], f"The ranges of {name}"), "range")
        spans = [(text_in(span, "begin", "A range"), text_in(span, "end", "A range")) for span in ranges]
        return {name: _size_of_ranges(spans, name)}
    if "set" in resource:
        items = as_object(resource["set"], f"The set of {name}").get("item", [])
        if not isinstance(items, list):
            raise InputError(f"The items of {name} must be a list.")
        return {name: Decimal(len(items))}
    return {name: _parse_amount(scalar_text(resource), name)}


def scalar_text(resource: Json) -> str:
    what = f"The scalar of {text_in(resource, 'name', 'A resource')}"
    return text_in(as_object(resource.get("scalar"), what), "value", what)


def reserved_for(resource: Json) -> str:
    """Returns the role that a resource is reserved for, or "".
    A reservation that was refined belongs to its last role. Older masters write only `role`.
    """
    holder = (objects_in(resource, "reservations") or [{"role": roles.DEFAULT_ROLE} | resource])[-1]
    role = text_in(holder, "role", "A reservation")
    return "" if role == roles.DEFAULT_ROLE else roles.require_storable(role)


def allocated_to(resource: Json) -> str:
    if "allocation_info" not in resource:
        raise InputError("This does not say which role holds each resource, as a current master does. Bring /roles.")
    return role_in(as_object(resource["allocation_info"], "allocation_info"), "role", "An allocation")
