"""Warns of numbers that make sense only in another unit than the one in which YARN reads them."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from queueconf.core.resources.amounts import MEMORY, VCORES, format_amount
from queueconf.core.results.provenance import format_value
from queueconf.core.text.words import format_count
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.check import fixes
from queueconf.schedulers.yarn.resolve.key_parser import ParsedKey
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.values.types import RESOURCE_ALIASES, quoted
from queueconf.schedulers.yarn.warn.common.base import DraftWarning, TreeFacts, for_each_key, for_each_queue

MINUTE, HOUR, DAY = 60, 3600, 86400
MIB = 2**20
# No JVM starts in less, and it is more than most nodes have in GiB.
LEAST_USEFUL_MIB = 128


class Mistake(NamedTuple):
    """A number that was probably written in the wrong unit."""

    # Completes "YARN reads it as …".
    explanation: str
    # The number that was meant, or None if there is more than one likely meaning.
    meant: float | None = None


def _format_duration(seconds: float) -> str:
    for size, noun in ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute")):
        if seconds >= size:
            return ("about " if seconds % size else "") + format_count(round(seconds / size), noun)
    return "1 second" if seconds == 1 else f"{format_value(seconds)} seconds"


def _percentage_for_fraction(number: float) -> Mistake | None:
    if not 1 < number < float("inf"):
        return None
    # Just above 1 it is as likely to be a way of saying "no limit".
    meant = number / 100 if 2 < number <= 100 else None
    return Mistake(f"a fraction from 0 to 1, so this is {number * 100:,.0f}%", meant)


def _fraction_for_percentage(number: float) -> Mistake | None:
    if not 0 < number < 1:
        return None
    return Mistake(f"a percentage, so this is {format_value(number)}%", number * 100)


def _fraction_for_plan_percentage(number: float) -> Mistake | None:
    """Hadoop's own manual says that 1 is the whole plan, but YARN reads it as 1%."""
    return Mistake("a percentage, so this is 1%", 100) if number == 1 else _fraction_for_percentage(number)


def _milliseconds_for_seconds(number: float) -> Mistake | None:
    """Suspects a multiple of five minutes in milliseconds, which in seconds is an odd or a very long time."""
    if number > 0 and number % (5 * MINUTE * 1000) == 0 and number <= 365 * DAY * 1000:
        return Mistake(
            f"seconds, so this is {_format_duration(number)}, not {_format_duration(number / 1000)}", number / 1000
        )
    return None


def _lifetime(number: float) -> Mistake | None:
    if 0 < number < MINUTE:
        return Mistake(f"seconds, so applications are killed after {_format_duration(number)}")
    return _milliseconds_for_seconds(number)


def _seconds_for_milliseconds(number: float) -> Mistake | None:
    if 0 < number < 100 or (0 < number <= 31 * DAY and number % HOUR == 0 and number % 1000):
        return Mistake(
            f"milliseconds, so this is {_format_duration(number / 1000)}, not {_format_duration(number)}", number * 1000
        )
    return None


def _bytes_for_mebibytes(number: float) -> Mistake | None:
    if number >= 512 * MIB and number % (256 * MIB) == 0:
        return Mistake(f"MiB, not bytes, so this is {format_amount(MEMORY, int(number))}", number / MIB)
    return None


def _container_memory(number: float) -> Mistake | None:
    if 0 < number <= LEAST_USEFUL_MIB:
        return Mistake(f"MiB, not GiB, so no container may have more than {format_value(number)} MiB", number * 1024)
    return _bytes_for_mebibytes(number)


def _queue_memory(number: float) -> Mistake | None:
    # 1 is a common way to give a queue next to nothing, and clusters do reach a few PiB.
    if 1 < number <= LEAST_USEFUL_MIB:
        return Mistake(f"MiB, not GiB, so this is {format_value(number)} MiB", number * 1024)
    return _bytes_for_mebibytes(number) if number >= 4096 * MIB else None


# By property, the function that recognises its usual mistake.
_RECOGNISERS: dict[str, Callable[[float], Mistake | None]] = {
    "maximum-am-resource-percent": _percentage_for_fraction,
    "minimum-user-limit-percent": _fraction_for_percentage,
    "average-capacity": _fraction_for_plan_percentage,
    "instantaneous-max-capacity": _fraction_for_plan_percentage,
    "maximum-application-lifetime": _lifetime,
    "default-application-lifetime": _lifetime,
    keys.V2 + "queue-expiration-time": _milliseconds_for_seconds,
    "reservation-window": _seconds_for_milliseconds,
    "reservation-enforcement-window": _seconds_for_milliseconds,
    "queue.auto.refresh.monitoring-interval": _seconds_for_milliseconds,
    "maximum-allocation-mb": _container_memory,
    "yarn.scheduler.maximum-allocation-mb": _container_memory,
    "yarn.scheduler.minimum-allocation-mb": _bytes_for_mebibytes,
}
# For the memory in a list of amounts, where it has no unit.
_MEMORY_RECOGNISERS = {
    "capacity": _queue_memory,
    "maximum-capacity": _queue_memory,
    "maximum-allocation": _container_memory,
}
_BARE_MEMORY = re.compile(r"\bmemory(?:-mb)?=([0-9]{1,18})\s*(?=[],]|$)")
_WITH_UNIT = re.compile(r"(?<![\w./-])(([\w./-]+)=([0-9]{1,18}) ?([kmMgGKTP]i?))\s*(?=[],]|$)")


@for_each_key(*_RECOGNISERS)
def mistaken_units(facts: TreeFacts, entry: ParsedKey) -> Iterator[DraftWarning]:
    text, recognise = java.trim(facts.tree.text(entry.key)), _RECOGNISERS[entry.rows[0].name]
    if re.fullmatch(r"[0-9]{0,18}\.?[0-9]{1,18}", text) and (mistake := recognise(float(text))):
        yield from _unit_warning(facts, entry, mistake, "", "")


@for_each_key(*_MEMORY_RECOGNISERS)
def mistaken_memory_units(facts: TreeFacts, entry: ParsedKey) -> Iterator[DraftWarning]:
    name, text = entry.rows[0].name, facts.tree.text(entry.key)
    # In a maximum allocation, and only there, a bare number after memory= is bytes.
    found = None if name == "maximum-allocation" and "memory=" in text else _BARE_MEMORY.search(text)
    if found and (mistake := _MEMORY_RECOGNISERS[name](int(found[1]))):
        yield from _unit_warning(facts, entry, mistake, text[: found.start(1)], text[found.end(1) :])


def _unit_warning(
    facts: TreeFacts, entry: ParsedKey, mistake: Mistake, before: str, after: str
) -> Iterator[DraftWarning]:
    """`before` and `after` are the text around the number."""
    if facts.value_of(entry) is None:
        return
    name, text = entry.rows[0].name, facts.tree.text(entry.key)
    message = (
        f"{name} is {quoted(text.strip())}. YARN reads {'its memory' if before else 'it'} as {mistake.explanation}."
    )
    fix = None
    if mistake.meant is not None:
        fix = fixes.correct_value(facts.tree, entry.key, f"{before}{_format_number(mistake.meant)}{after}")
    yield DraftWarning("mistaken-unit", message, facts.static_path(entry.path), entry.key, fix, name)


@for_each_key(*_MEMORY_RECOGNISERS)
def units_on_counts(facts: TreeFacts, entry: ParsedKey) -> Iterator[DraftWarning]:
    """In a capacity YARN turns any amount with a unit into Mi, and in a maximum allocation it drops the unit."""
    tree = facts.tree
    for term, name, number, unit in _WITH_UNIT.findall(tree.text(entry.key)):
        resource, is_allocation = RESOURCE_ALIASES.get(name, name), entry.name.endswith("maximum-allocation")
        is_counted = resource in (VCORES, *RESOURCE_ALIASES.values()) and resource != MEMORY
        if not is_counted and (
            resource in ("memory", MEMORY) or not tree.config.knows(keys.resource_type_key(name, "units"))
        ):
            continue
        own_unit, value = tree.text(keys.resource_type_key(resource, "units")), facts.value_of(entry)
        amounts = value if is_allocation or value is None else value.amounts
        is_right = own_unit.startswith(unit.upper()) if is_allocation else own_unit == "Mi"
        if amounts and resource in tree.parse_context.resource_names and not is_right and int(number):
            read = f"{amounts[resource]:,} {own_unit}".strip()
            message = f"YARN reads {term} as {read}, since it converts units rightly only for memory. Use none."
            yield DraftWarning("mistaken-unit", message, facts.static_path(entry.path), entry.key, cause=name)


def _format_number(number: float) -> str:
    return f"{number:.6f}".rstrip("0").removesuffix(".")


@for_each_queue
def fractions_for_capacities(facts: TreeFacts, parent: YarnQueue) -> Iterator[DraftWarning]:
    """Finds siblings whose capacities add up to 1. In legacy queue mode such a sum is an error already."""
    if facts.tree.is_legacy or not parent.child_names:
        return
    for label in parent.labels:
        yield from _children_sum_to_one(facts, parent, keys.with_label(label, "capacity"))


def _children_sum_to_one(facts: TreeFacts, parent: YarnQueue, name: str) -> Iterator[DraftWarning]:
    written = [child.key(name) for child in parent.children if child.key(name) in facts.raw]
    numbers = {key: java.parse_float(facts.tree.text(key)) for key in written}
    shares = {key: number for key, number in numbers.items() if number is not None}
    if len(shares) == len(written) > 1 and abs(sum(shares.values()) - 1) < 0.001:
        message = (
            f"The capacities below {parent.path} add up to 1. YARN reads them as percentages, "
            "so together these queues are guaranteed 1% of it."
        )
        put = {key: _format_number(round(share * 100, 4)) for key, share in shares.items()}
        fix = fixes.change_keys(facts.tree, "Multiply them by 100", put=put)
        yield DraftWarning("mistaken-unit", message, parent.path, written[0], fix, "capacities")
