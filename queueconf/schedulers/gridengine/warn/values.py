"""Warns about values that qmaster stores although they cannot work, alone or together on one queue instance."""

import re
from collections.abc import Iterator

from queueconf.core.text.words import format_list
from queueconf.schedulers.gridengine.attributes import (
    LIMITS,
    METHOD,
    NAMES,
    PAIRS,
    PROGRAM,
    closest_name,
    format_suggestion,
    is_known,
)
from queueconf.schedulers.gridengine.check.fixes import PartialFinding, respell_fix
from queueconf.schedulers.gridengine.check.references import loops_on_hosts
from queueconf.schedulers.gridengine.keys import Key, is_none
from queueconf.schedulers.gridengine.resolve.complexes import sets_slots
from queueconf.schedulers.gridengine.resolve.config import CellConfig
from queueconf.schedulers.gridengine.resolve.declared import COMPLEXES
from queueconf.schedulers.gridengine.resolve.entries import Entry, is_unchecked
from queueconf.schedulers.gridengine.values.parsers import Priority, Quantity, split_items
from queueconf.schedulers.gridengine.values.subordinates import Subordinates

_SIGNAL_NAMES = (
    "ABRT ALRM BUS CHLD CONT FPE HUP ILL INT IO IOT KILL PIPE POLL PROF PWR QUIT SEGV STOP SYS TERM TRAP TSTP TTIN "
    "TTOU URG USR1 USR2 VTALRM WINCH XCPU XFSZ"
)
_SIGNALS = [f"SIG{name}" for name in _SIGNAL_NAMES.split()]
_JOB_VARIABLES = "host ja_task_id job_owner job_id job_name queue sge_cell sge_root"
_SCRIPT_VARIABLES = "processors stdin_path stdout_path stderr_path merge_stderr"
_PLACEHOLDER = re.compile(r"<%.*?%>|#@#|\$\{[^}]{0,100}\}|%\{[^}]{0,100}\}|\{%")

# A warning's code, the rest of a sentence about the value, a mistyped word and its correction.
_Suspicion = tuple[str, str, str, str]


def suspicious_values(config: CellConfig) -> Iterator[PartialFinding]:
    for queue in config.queues:
        for entry in config.valid_entries(queue):
            if entry.text == entry.attribute.default or config.has_broken_expression(queue, entry):
                continue
            for code, rest, wrong, right in _suspicions(config, entry):
                message = f"{entry.label} of {queue} {rest}.{format_suggestion(right)}"
                yield PartialFinding(code, message, queue, entry.name, respell_fix(config, queue, entry, wrong, right))


def unknown_preset_keys(config: CellConfig) -> Iterator[PartialFinding]:
    """Finds unknown keys in presets that no queue uses. In a preset that is used, one is the queue's error."""
    for preset, values in config.spec.presets.items():
        if config.composition.queues_by_preset[preset]:
            continue
        for name in values:
            key = Key.parse(name)
            if not is_known("", key) and not is_unchecked("", name):
                message = (
                    f"The preset {preset} has {name}, which is no attribute."
                    f"{format_suggestion(closest_name(key.attribute))}"
                )
                yield PartialFinding("unread-key", message, preset=preset)


def _suspicions(config: CellConfig, entry: Entry) -> Iterator[_Suspicion]:
    if isinstance(entry.value, Quantity) and not entry.value.amount >= 0:
        yield "negative-amount", f"is {entry.value}, which is no amount from 0 upward", "", ""
    if entry.attribute.name.endswith("_thresholds"):
        yield from _bad_thresholds(config, entry)
    yield from _bad_programs(entry)
    if found := _PLACEHOLDER.search(entry.text[:2000]):
        yield "unexpanded", f"has {found[0]}, which looks like a template's stand-in that was never filled in", "", ""
    if isinstance(entry.value, str) and " #" in entry.text:
        yield "unexpanded", "has a # after its value. That is part of the value, and no comment", "", ""
    yield from _ignored_text(entry)


def _bad_thresholds(config: CellConfig, entry: Entry) -> Iterator[_Suspicion]:
    known = config.declared.complexes
    for name in (pair.partition("=")[0] for pair in entry.value):
        if name in known:
            continue
        rest = f"names {name}, which is no complex attribute"
        if COMPLEXES not in config.declared.lists:
            rest = f"names {name}, which a new cell does not have. Declare it, if it is a complex attribute of your own"
        yield "bad-threshold", rest, name, closest_name(name, known)
    for pair in config.mistyped_pairs(entry.value):
        yield "bad-threshold", f"has {pair}, which is no {known[pair.partition('=')[0]].type} value", "", ""


def _bad_programs(entry: Entry) -> Iterator[_Suspicion]:
    kind, text = entry.attribute.type, entry.value
    if not (kind in (PROGRAM, METHOD) or entry.attribute.name == "tmpdir") or is_none(text) or _PLACEHOLDER.match(text):
        return
    if kind is METHOD and re.fullmatch(r"(?i)SIG\w*|[A-Z12]+|[0-9]+", text) and _is_meant_as_signal(text):
        if text not in _SIGNALS and not (text.isdigit() and len(text) < 3 and 0 < int(text) <= 64):
            near = closest_name("SIG" + text.upper().removeprefix("SIG"), _SIGNALS)
            yield "unknown-signal", f"is {text}, which is no signal", text, near
    elif not re.match(r"([^\s@/]+@)?(/|\$sge_root\b)" if kind in (PROGRAM, METHOD) else "/", text):
        yield "relative-path", f"is {text}, but a job needs a path that starts with /", "", ""
    if kind in (PROGRAM, METHOD) and entry.attribute.name != "starter_method":
        known = f"{_JOB_VARIABLES} {'job_pid' if kind is METHOD else _SCRIPT_VARIABLES}".split()
        for name in re.findall(r"\$(\w+)", text):
            if name not in known and not name.startswith("fs_std"):
                near = closest_name(name, known)
                yield "unexpanded", f"has ${name}, which Grid Engine does not fill in", f"${name}", near and f"${near}"


def _is_meant_as_signal(text: str) -> bool:
    return text.isdigit() or text.isupper() or f"SIG{text.upper().removeprefix('SIG')}" in _SIGNALS


def _ignored_text(entry: Entry) -> Iterator[_Suspicion]:
    value, is_list = entry.value, entry.attribute.type.parse in (NAMES.parse, PAIRS.parse)
    if not entry.text.strip():
        yield "ignored-text", f"is empty, which qmaster takes as {entry.attribute.type.blank}", "", ""
    elif is_list and not value and len(split_items(entry.text)) > 1:
        yield "ignored-text", "starts with NONE, so qmaster ignores the rest", "", ""
    elif isinstance(value, Priority) and not re.fullmatch(r"[+-]?[0-9]+", value.text):
        yield "ignored-text", f"is {value.text}, of which only the leading {int(value):d} counts", "", ""
    elif isinstance(value, Subordinates) and value.slots and not (value.members and entry.text.rstrip().endswith(")")):
        yield "ignored-text", f"is read as {value}", "", ""
    elif entry.attribute.name == "complex_values" and sets_slots(value):
        yield "ignored-text", "sets slots, which an instance takes only from the attribute slots", "", ""


def soft_above_hard(config: CellConfig) -> Iterator[PartialFinding]:
    for queue in config.queues:
        for name in LIMITS:
            for soft, hard, where in _entry_pairs(config, queue, f"s_{name}", f"h_{name}"):
                # INFINITY is how a soft limit is left unset.
                if 0 <= hard.value.amount < soft.value.amount < float("inf"):
                    message = (
                        f"{soft.label} of {queue}, {soft.text}, is above {hard.label}, {hard.text}{where}. "
                        "A job meets the hard limit first, and gets no warning."
                    )
                    yield PartialFinding("soft-above-hard", message, queue, (hard if hard.target else soft).name)


def allowed_and_barred(config: CellConfig) -> Iterator[PartialFinding]:
    for queue in config.queues:
        for name in ("user_lists", "projects"):
            for allowed, barred, where in _entry_pairs(config, queue, name, f"x{name}"):
                if both := [item for item in allowed.value if item in barred.value]:
                    message = (
                        f"{queue} has {format_list(both)} in both {allowed.label} and {barred.label}{where}. "
                        "Being kept out wins."
                    )
                    yield PartialFinding(
                        "allowed-and-barred", message, queue, (allowed if allowed.target else barred).name
                    )


def mutual_suspension(config: CellConfig) -> Iterator[PartialFinding]:
    refused = {loop.queues for loop in loops_on_hosts(config, slot_wise=True)}
    for loop in loops_on_hosts(config, slot_wise=False):
        if loop.queues not in refused:
            message = (
                f"{format_list(loop.queues)} are subordinates of each other on {loop.host}, so each suspends the rest."
            )
            if any(config.value(queue, "subordinate_list", loop.host).slots for queue in loop.queues):
                message += " qmaster refuses a change to a queue-wise list that closes a loop of slot-wise ones."
            yield PartialFinding("mutual-suspension", message, loop.queues[0], loop.key)


def _entry_pairs(config: CellConfig, queue: str, first: str, second: str) -> Iterator[tuple[Entry, Entry, str]]:
    """Yields each pair of entries that some host gets, with words that say where, unless that is everywhere."""
    found: dict[tuple[Entry, Entry], list[str]] = {}
    for hosts in config.host_classes(queue) or [[""]]:
        pair = config.winning_entry(queue, first, hosts[0]), config.winning_entry(queue, second, hosts[0])
        found.setdefault(pair, []).extend(hosts)
    for (one, other), hosts in found.items():
        yield one, other, f", on {format_list(hosts)}" if len(found) > 1 else ""
