"""Finds references to hosts, groups, queues and other objects that do not exist or that form a cycle."""

from collections.abc import Iterator
from typing import NamedTuple

from queueconf.core.text.words import format_list
from queueconf.schedulers.gridengine.attributes import closest_name, format_suggestion
from queueconf.schedulers.gridengine.check.fixes import (
    PARTIAL_CELL_FIX,
    PartialFinding,
    declare_fix,
    missing_object_hint,
    rename_key_fix,
    respell_fix,
    rewrite_fix,
)
from queueconf.schedulers.gridengine.keys import HOSTLIST, Key, is_group, is_none
from queueconf.schedulers.gridengine.resolve.config import CellConfig
from queueconf.schedulers.gridengine.resolve.declared import HOST_NAME, HOSTS, OBJECT_KINDS
from queueconf.schedulers.gridengine.resolve.entries import Entry
from queueconf.schedulers.gridengine.resolve.graphs import find_cycles
from queueconf.schedulers.gridengine.resolve.tree import objects_named_by
from queueconf.schedulers.gridengine.values.parsers import split_items

SUBORDINATES = "subordinate_list"


def bad_hostlists(config: CellConfig) -> Iterator[PartialFinding]:
    for path in config.spec.queues:
        entry = config.entries(path)[HOSTLIST].default
        if not entry or entry.refusal or config.has_broken_expression(path, entry):
            continue
        if is_group(path) and "," in entry.text:
            message = f"The hostlist of {path} has a comma. In a host group, qmaster takes that as part of a name."
            fix = rewrite_fix(config, path, entry, "Use spaces", lambda text: " ".join(split_items(text)))
            yield PartialFinding("unknown-host", message, path, HOSTLIST, fix)
        elif is_group(path) and not entry.value and len(split_items(entry.text)) > 1:
            yield PartialFinding("bad-value", f"Nothing may follow NONE in the hostlist of {path}.", path, HOSTLIST)
        for name in (name for name in entry.value if is_group(name) and config.is_missing(name)):
            near = closest_name(name, config.groups.names)
            message = f"The hostlist of {path} has {name}, which is no host group.{missing_object_hint(name, near)}"
            fix = respell_fix(config, path, entry, name, near) if near else PARTIAL_CELL_FIX
            yield PartialFinding("unknown-group", message, path, HOSTLIST, fix)
        if unknown := [name for name in entry.value if not is_group(name) and not config.declared.can_resolve(name)]:
            yield _unknown_hosts(config, path, unknown)


def group_cycles(config: CellConfig) -> Iterator[PartialFinding]:
    for loop in map(sorted, find_cycles(config.groups.nesting)):
        message = f"{format_list(loop)} contain each other." if len(loop) > 1 else f"{loop[0]} contains itself."
        yield PartialFinding("group-cycle", message, loop[0], HOSTLIST)


def unknown_override_groups(config: CellConfig) -> Iterator[PartialFinding]:
    for queue in config.queues:
        for entries in config.entries(queue).values():
            for entry in (entries.overrides[group] for group in entries.groups if config.is_missing(group)):
                group = entry.target or ""
                near = closest_name(group, config.groups.names)
                message = f"{queue} has {entry.label}, but {group} is no host group.{missing_object_hint(group, near)}"
                fix = None if near else PARTIAL_CELL_FIX
                if near and entry.name == entry.label:
                    fix = rename_key_fix(config, queue, entry.name, str(Key(entry.attribute.name, near)))
                yield PartialFinding("unknown-group", message, queue, entry.name, fix)


def unknown_objects(config: CellConfig) -> Iterator[PartialFinding]:
    for queue in config.queues:
        for entry in config.valid_entries(queue):
            kind = entry.attribute.object_kind
            if kind and not config.has_broken_expression(queue, entry):
                lacking = (name for name in objects_named_by(entry) if config.declared.is_missing(kind, name))
                yield from (_unknown_object(config, queue, entry, name) for name in lacking)


def bad_complex_values(config: CellConfig) -> Iterator[PartialFinding]:
    """Finds values of the wrong type. qmaster checks a value only when an instance takes it."""
    for queue in config.queues:
        if not any(config.mistyped_pairs(entry.value) for entry in config.valid_entries(queue, "complex_values")):
            continue
        for host, *_ in config.host_classes(queue):
            entry = config.winning_entry(queue, "complex_values", host)
            for pair in config.mistyped_pairs(entry.value):
                kind = config.declared.complexes[pair.partition("=")[0]].type
                message = (
                    f"{pair} in {entry.label} of {queue} is no {kind} value. qmaster refuses to replace the queue "
                    "with it. It does add a new one, whose instances then offer no complex values at all."
                )
                yield PartialFinding("bad-complex-value", message, queue, entry.name)


def _unknown_hosts(config: CellConfig, path: str, names: list[str]) -> PartialFinding:
    if odd := [name for name in names if not HOST_NAME.fullmatch(name) or is_none(name)]:
        message = f"The hostlist of {path} has {format_list(odd)}, which no host can be called. Is it a stand-in?"
        return PartialFinding("unknown-host", message, path, HOSTLIST)
    message = f"The hostlist of {path} has {format_list(names)}, and qmaster is not declared to resolve that."
    return PartialFinding("unknown-host", message, path, HOSTLIST, declare_fix(config, HOSTS, names[0]))


def _unknown_object(config: CellConfig, queue: str, entry: Entry, name: str) -> PartialFinding:
    kind = entry.attribute.object_kind
    near = closest_name(name, sorted(config.declared.known[kind]))
    message = (
        f"{entry.label} of {queue} names {name}, which is no declared {OBJECT_KINDS[kind].noun}."
        f"{format_suggestion(near)}"
    )
    fix = respell_fix(config, queue, entry, name, near) or declare_fix(config, kind, name)
    return PartialFinding("unknown-object", message, queue, entry.name, fix)


class SubordinateLoop(NamedTuple):
    """Queues that are each other's subordinates on one host."""

    queues: tuple[str, ...]
    host: str
    # The key that holds the first queue's subordinates there.
    key: str


def bad_subordinates(config: CellConfig) -> Iterator[PartialFinding]:
    for queue in config.queues:
        for entry in config.valid_entries(queue, SUBORDINATES):
            if config.has_broken_expression(queue, entry):
                continue
            for name in entry.value.queues:
                if name == queue:
                    yield PartialFinding(
                        "subordinate-loop", f"{queue} cannot be its own subordinate.", queue, entry.name
                    )
                elif config.is_missing(name):
                    near = closest_name(name, (other for other in config.queues if other != queue))
                    message = (
                        f"{entry.label} of {queue} names {name}, which is no queue.{missing_object_hint(name, near)}"
                    )
                    fix = respell_fix(config, queue, entry, name, near) if near else PARTIAL_CELL_FIX
                    yield PartialFinding("unknown-subordinate", message, queue, entry.name, fix)


def slot_wise_loops(config: CellConfig) -> Iterator[PartialFinding]:
    for loop in loops_on_hosts(config, slot_wise=True):
        message = f"{format_list(loop.queues)} are slot-wise subordinates of each other on {loop.host}."
        yield PartialFinding("subordinate-loop", message, loop.queues[0], loop.key)


def loops_on_hosts(config: CellConfig, *, slot_wise: bool) -> list[SubordinateLoop]:
    """Returns each loop with the first host that has it. Only instances on one host suspend each other."""
    found: dict[tuple[str, ...], str] = {}
    for suspects in find_cycles(config.subordinates):
        edges: dict[str, dict[str, list[str]]] = {}
        for queue in suspects:
            for host in config.groups.hosts(queue):
                listed = config.value(queue, SUBORDINATES, host)
                if listed.slots or not slot_wise:
                    edges.setdefault(host, {})[queue] = [name for name in listed.queues if name != queue]
        for host, on_host in edges.items():
            for loop in find_cycles(on_host):
                found.setdefault(tuple(sorted(loop)), host)
    return [
        SubordinateLoop(queues, host, config.winning_entry(queues[0], SUBORDINATES, host).name)
        for queues, host in found.items()
    ]
