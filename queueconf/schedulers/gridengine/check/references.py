"""Hosts, groups and other objects that are named and do not exist."""

from collections.abc import Iterator

from queueconf.core.text.words import format_list
from queueconf.schedulers.gridengine.check.fault import (
    Fault,
    advice,
    assuming,
    declaring,
    renaming,
    respelling,
    rewriting,
    suggestion,
)
from queueconf.schedulers.gridengine.keys import HOSTLIST, Key, is_group, is_none
from queueconf.schedulers.gridengine.resolve.attributes import nearest
from queueconf.schedulers.gridengine.resolve.config import Config
from queueconf.schedulers.gridengine.resolve.declared import HOST_NAME, HOSTS, KINDS
from queueconf.schedulers.gridengine.resolve.entries import Entry
from queueconf.schedulers.gridengine.resolve.graphs import loops
from queueconf.schedulers.gridengine.resolve.tree import named_by
from queueconf.schedulers.gridengine.values.words import items


def hostlists(config: Config) -> Iterator[Fault]:
    for path in config.spec.queues:
        entry = config.entries(path)[HOSTLIST].default
        if not entry or entry.refusal or config.has_broken_expression(path, entry):
            continue
        if is_group(path) and "," in entry.text:
            message = f"The hostlist of {path} has a comma. In a host group, qmaster takes that as part of a name."
            fix = rewriting(config, path, entry, "Use spaces", lambda text: " ".join(items(text)))
            yield Fault("unknown-host", message, path, HOSTLIST, fix)
        elif is_group(path) and not entry.value and len(items(entry.text)) > 1:
            yield Fault("bad-value", f"Nothing may follow NONE in the hostlist of {path}.", path, HOSTLIST)
        for name in (name for name in entry.value if is_group(name) and config.lacks(name)):
            near = nearest(name, config.groups.names)
            message = f"The hostlist of {path} has {name}, which is no host group.{advice(name, near)}"
            fix = respelling(config, path, entry, name, near) if near else assuming()
            yield Fault("unknown-group", message, path, HOSTLIST, fix)
        if unknown := [name for name in entry.value if not is_group(name) and not config.declared.resolves(name)]:
            yield _unknown_hosts(config, path, unknown)


def cycles(config: Config) -> Iterator[Fault]:
    for loop in map(sorted, loops(config.groups.nesting)):
        message = f"{format_list(loop)} contain each other." if loop[1:] else f"{loop[0]} contains itself."
        yield Fault("group-cycle", message, loop[0], HOSTLIST)


def overridden_groups(config: Config) -> Iterator[Fault]:
    for queue in config.queues:
        for each in config.entries(queue).values():
            for entry in (each.overrides[group] for group in each.groups if config.lacks(group)):
                group = entry.target or ""
                near = nearest(group, config.groups.names)
                message = f"{queue} has {entry.label}, but {group} is no host group.{advice(group, near)}"
                is_mendable = near and entry.name == entry.label
                fix = renaming(config, queue, entry.name, str(Key(entry.row.name, near))) if is_mendable else None
                yield Fault("unknown-group", message, queue, entry.name, fix if near else assuming())


def objects(config: Config) -> Iterator[Fault]:
    for queue in config.queues:
        for entry in config.readable(queue):
            if entry.row.names and not config.has_broken_expression(queue, entry):
                lacking = (name for name in named_by(entry) if config.declared.lacks(entry.row.names, name))
                yield from (_unknown_object(config, queue, entry, name) for name in lacking)


def complex_values(config: Config) -> Iterator[Fault]:
    """qmaster looks at a value only when an instance takes it."""
    for queue in config.queues:
        if not any(config.unusable(entry.value) for entry in config.readable(queue, "complex_values")):
            continue
        for host, *_ in config.kinds_of_host(queue):
            entry = config.winner(queue, "complex_values", host)
            for pair in config.unusable(entry.value):
                kind = config.declared.complexes[pair.partition("=")[0]].type
                message = (
                    f"{pair} in {entry.label} of {queue} is no {kind} value. qmaster refuses to replace the queue "
                    "with it. It does add a new one, whose instances then offer no complex values at all."
                )
                yield Fault("bad-complex-value", message, queue, entry.name)


def _unknown_hosts(config: Config, path: str, names: list[str]) -> Fault:
    if odd := [name for name in names if not HOST_NAME.fullmatch(name) or is_none(name)]:
        message = f"The hostlist of {path} has {format_list(odd)}, which no host can be called. Is it a stand-in?"
        return Fault("unknown-host", message, path, HOSTLIST)
    message = f"The hostlist of {path} has {format_list(names)}, and qmaster is not declared to resolve that."
    return Fault("unknown-host", message, path, HOSTLIST, declaring(config, HOSTS, names[0]))


def _unknown_object(config: Config, queue: str, entry: Entry, name: str) -> Fault:
    kind = entry.row.names
    near = nearest(name, sorted(config.declared.known[kind]))
    message = f"{entry.label} of {queue} names {name}, which is no declared {KINDS[kind].noun}.{suggestion(near)}"
    fix = respelling(config, queue, entry, name, near) or declaring(config, kind, name)
    return Fault("unknown-object", message, queue, entry.name, fix)
