"""Finds names, attributes and values that qmaster cannot parse."""

import re
from collections.abc import Iterator

from queueconf.core.results.findings import Fix
from queueconf.core.text.words import format_list
from queueconf.schedulers.gridengine.check.fault import Fault, put, removing, renaming, rewriting
from queueconf.schedulers.gridengine.keys import HOSTLIST, Key, name_fault
from queueconf.schedulers.gridengine.resolve.attributes import MEMORY, TIME, is_known, nearest, suggestion, table_of
from queueconf.schedulers.gridengine.resolve.config import Config
from queueconf.schedulers.gridengine.resolve.entries import MISSING, Entry, is_unchecked


def names(config: Config) -> Iterator[Fault]:
    for path in config.spec.queues:
        if why := name_fault(path):
            yield Fault("bad-name", f"qmaster refuses the name {path}: {why}.", path)
    for group in config.groups.names:
        if (first := config.groups.canonical(group)) != group:
            yield Fault("repeated", f"{group} and {first} are one host group, since letter case does not count.", group)


def attributes(config: Config) -> Iterator[Fault]:
    for path, queue in config.composition.plain.queues.items():
        for name in queue.set:
            key = Key.parse(name)
            if is_known(path, key) or is_unchecked(path, name):
                continue
            near = "" if key.attribute == HOSTLIST else nearest(key.attribute, table_of(path))
            fix = renaming(config, path, name, str(Key(near, key.target))) if near else None
            message = f"{path} has {name}, which is no attribute.{suggestion(near)}"
            fix = fix or Fix(f"Remove {name}", (put(config, path, name, None),))
            yield Fault("unknown-attribute", message, path, name, fix)
        for entry in (entry for entries in config.entries(path).values() for entry in entries.repeats):
            message = f"{path} has {entry.label} more than once."
            yield Fault("repeated", message, path, entry.name, removing(config, path, entry))


def values(config: Config) -> Iterator[Fault]:
    for path in config.spec.queues:
        missing = []
        for entry in (entry for entries in config.entries(path).values() for entry in entries):
            if not entry.refusal or config.has_broken_expression(path, entry):
                continue
            if entry.refusal.code == MISSING:
                missing.append(entry)
                continue
            hint = " A comment must have a line of its own." if "#" in entry.text else ""
            message = f"qmaster refuses “{entry.text[:200]}” for {entry.label} of {path}: {entry.refusal}.{hint}"
            yield Fault(entry.refusal.code, message, path, entry.name, _common_slip_fix(config, path, entry))
        if missing:
            yield _missing_values(config, path, missing)


def _missing_values(config: Config, path: str, entries: list[Entry]) -> Fault:
    message = (
        f"{path} has no value for {format_list([entry.name for entry in entries])}. qmaster requires every attribute."
    )
    own = [entry for entry in entries if config.composition.plain.queues[path].set[entry.name] == ""]
    edits = tuple(put(config, path, entry.name, None) for entry in own)
    label = f"Use the default, {own[0].row.default}" if len(own) == 1 else "Use the defaults"
    return Fault(MISSING, message, path, entries[0].name, Fix(label, edits) if edits else None)


def _common_slip_fix(config: Config, path: str, entry: Entry) -> Fix | None:
    """Returns a fix for a common slip: a trailing comment, 4GB for 4G, or 12h for 12:00:00."""
    text = entry.text.partition("#")[0].strip()
    if entry.row.type is MEMORY:
        text = re.sub(r"^([0-9.]+) ?([KMGT])i?B?$", r"\1\2", text)
    if entry.row.type is TIME and (found := re.fullmatch(r"([0-9]+) ?(h|min|s)", text)):
        text = {"h": "{}:00:00", "min": "00:{}:00", "s": "{}"}[found[2]].format(found[1])
    if Entry(entry.row, entry.target, text, entry.name).refusal:
        return None
    return rewriting(config, path, entry, f"Write {text}", lambda _: text)
