"""Finds references to hosts, groups, queues and other objects that do not exist or that form a cycle."""

from collections.abc import Iterator
from typing import NamedTuple

from queueconf.core.text.words import format_list
from queueconf.schedulers.gridengine.check.fault import (
    Fault,
    advice,
    assuming,
    declaring,
    renaming,
    respelling,
    rewriting,
)
from queueconf.schedulers.gridengine.keys import HOSTLIST, Key, is_group, is_none
from queueconf.schedulers.gridengine.resolve.attributes import nearest, suggestion
from queueconf.schedulers.gridengine.resolve.config import Config
from queueconf.schedulers.gridengine.resolve.declared import HOST_NAME, HOSTS, KINDS
from queueconf.schedulers.gridengine.resolve.entries import Entry
from queueconf.schedulers.gridengine.resolve.graphs import loops
from queueconf.schedulers.gridengine.resolve.tree import named_by
from queueconf.schedulers.gridengine.values.words import items

SUBORDINATES = "subordinate_list"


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
        message = f"{format_list(loop)} contain each other." if len(loop) > 1 else f"{loop[0]} contains itself."
        yield Fault("group-cycle", message, loop[0], HOSTLIST)


def overridden_groups(config: Config) -> Iterator[Fault]:
    for queue in config.queues:
        for entries in config.entries(queue).values():
            for entry in (entries.overrides[group] for group in entries.groups if config.lacks(group)):
                group = entry.target or ""
                near = nearest(group, config.groups.names)
                message = f"{queue} has {entry.label}, but {group} is no host group.{advice(group, near)}"
                is_mendable = near and entry.name == entry.label
                fix = renaming(config, queue, entry.name, str(Key(entry.row.name, near))) if is_mendable else None
                yield Fault("unknown-group", message, queue, entry.name, fix if near else assuming())


def objects(config: Config) -> Iterator[Fault]:
    for queue in config.queues:
        for entry in config.readable(queue):
            if entry.row.object_kind and not config.has_broken_expression(queue, entry):
                lacking = (name for name in named_by(entry) if config.declared.lacks(entry.row.object_kind, name))
                yield from (_unknown_object(config, queue, entry, name) for name in lacking)


def complex_values(config: Config) -> Iterator[Fault]:
    """Finds values of the wrong type. qmaster checks a value only when an instance takes it."""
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
    kind = entry.row.object_kind
    near = nearest(name, sorted(config.declared.known[kind]))
    message = f"{entry.label} of {queue} names {name}, which is no declared {KINDS[kind].noun}.{suggestion(near)}"
    fix = respelling(config, queue, entry, name, near) or declaring(config, kind, name)
    return Fault("unknown-object", message, queue, entry.name, fix)


class Loop(NamedTuple):
    """Queues that are each other's subordinates on one host."""

    queues: tuple[str, ...]
    host: str

    def key(self, config: Config) -> str:
        return config.winner(self.queues[0], SUBORDINATES, self.host).name


def named_queues(config: Config) -> Iterator[Fault]:
    for queue in config.queues:
        for entry in config.readable(queue, SUBORDINATES):
            for name in () if config.has_broken_expression(queue, entry) else entry.value.queues:
                if name == queue:
                    yield Fault("subordinate-loop", f"{queue} cannot be its own subordinate.", queue, entry.name)
                elif config.lacks(name):
                    near = nearest(name, (other for other in config.queues if other != queue))
                    message = f"{entry.label} of {queue} names {name}, which is no queue.{advice(name, near)}"
                    fix = respelling(config, queue, entry, name, near) if near else assuming()
                    yield Fault("unknown-subordinate", message, queue, entry.name, fix)


def slot_wise_loops(config: Config) -> Iterator[Fault]:
    for loop in loops_on_hosts(config, slot_wise=True):
        message = f"{format_list(loop.queues)} are slot-wise subordinates of each other on {loop.host}."
        yield Fault("subordinate-loop", message, loop.queues[0], loop.key(config))


def loops_on_hosts(config: Config, *, slot_wise: bool) -> list[Loop]:
    """Returns each loop with the first host that has it. Only instances on one host suspend each other."""
    found: dict[tuple[str, ...], str] = {}
    for suspects in loops(config.subordinates):
        edges: dict[str, dict[str, list[str]]] = {}
        for queue in suspects:
            for host in config.groups.hosts(queue):
                listed = config.value(queue, SUBORDINATES, host)
                if listed.slots or not slot_wise:
                    edges.setdefault(host, {})[queue] = [name for name in listed.queues if name != queue]
        for host, on_host in edges.items():
            for loop in loops(on_host):
                found.setdefault(tuple(sorted(loop)), host)
    return [Loop(queues, host) for queues, host in found.items()]
