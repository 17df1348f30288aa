"""Finds names, attributes and values that qmaster cannot parse."""

import re
from collections.abc import Iterator

from queueconf.core.results.findings import Fix
from queueconf.core.text.words import format_list
from queueconf.schedulers.gridengine.attributes import (
    MEMORY,
    TIME,
    attributes_of,
    closest_name,
    format_suggestion,
    is_known,
)
from queueconf.schedulers.gridengine.check.fixes import (
    PartialFinding,
    edit_at_source,
    remove_fix,
    rename_key_fix,
    rewrite_fix,
)
from queueconf.schedulers.gridengine.keys import HOSTLIST, Key, why_name_is_refused
from queueconf.schedulers.gridengine.resolve.config import CellConfig
from queueconf.schedulers.gridengine.resolve.entries import MISSING, Entry, is_unchecked


def bad_names(config: CellConfig) -> Iterator[PartialFinding]:
    for path in config.spec.queues:
        if why := why_name_is_refused(path):
            yield PartialFinding("bad-name", f"qmaster refuses the name {path}: {why}.", path)
    for group in config.groups.names:
        if (first := config.groups.canonical(group)) != group:
            yield PartialFinding(
                "repeated", f"{group} and {first} are one host group, since letter case does not count.", group
            )


def bad_attributes(config: CellConfig) -> Iterator[PartialFinding]:
    for path, queue in config.composition.plain.queues.items():
        for name in queue.set:
            key = Key.parse(name)
            if is_known(path, key) or is_unchecked(path, name):
                continue
            near = "" if key.attribute == HOSTLIST else closest_name(key.attribute, attributes_of(path))
            fix = rename_key_fix(config, path, name, str(Key(near, key.target))) if near else None
            message = f"{path} has {name}, which is no attribute.{format_suggestion(near)}"
            fix = fix or Fix(f"Remove {name}", (edit_at_source(config, path, name, None),))
            yield PartialFinding("unknown-attribute", message, path, name, fix)
        for entry in (entry for entries in config.entries(path).values() for entry in entries.repeats):
            message = f"{path} has {entry.label} more than once."
            yield PartialFinding("repeated", message, path, entry.name, remove_fix(config, path, entry))


def bad_values(config: CellConfig) -> Iterator[PartialFinding]:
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
            yield PartialFinding(entry.refusal.code, message, path, entry.name, _common_slip_fix(config, path, entry))
        if missing:
            yield _missing_values(config, path, missing)


def _missing_values(config: CellConfig, path: str, entries: list[Entry]) -> PartialFinding:
    message = (
        f"{path} has no value for {format_list([entry.name for entry in entries])}. qmaster requires every attribute."
    )
    own = [entry for entry in entries if config.composition.plain.queues[path].set[entry.name] == ""]
    edits = tuple(edit_at_source(config, path, entry.name, None) for entry in own)
    label = f"Use the default, {own[0].attribute.default}" if len(own) == 1 else "Use the defaults"
    return PartialFinding(MISSING, message, path, entries[0].name, Fix(label, edits) if edits else None)


def _common_slip_fix(config: CellConfig, path: str, entry: Entry) -> Fix | None:
    """Returns a fix for a common slip: a trailing comment, 4GB for 4G, or 12h for 12:00:00."""
    text = entry.text.partition("#")[0].strip()
    if entry.attribute.type is MEMORY:
        text = re.sub(r"^([0-9.]+) ?([KMGT])i?B?$", r"\1\2", text)
    if entry.attribute.type is TIME and (found := re.fullmatch(r"([0-9]+) ?(h|min|s)", text)):
        text = {"h": "{}:00:00", "min": "00:{}:00", "s": "{}"}[found[2]].format(found[1])
    if Entry(entry.attribute, entry.target, text, entry.name).refusal:
        return None
    return rewrite_fix(config, path, entry, f"Write {text}", lambda _: text)
