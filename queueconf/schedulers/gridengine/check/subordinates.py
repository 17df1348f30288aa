"""Which queues suspend which."""

from collections.abc import Iterator
from typing import NamedTuple

from queueconf.core.text.words import format_list
from queueconf.schedulers.gridengine.check.fault import Fault, advice, assuming, respelling
from queueconf.schedulers.gridengine.resolve.attributes import nearest
from queueconf.schedulers.gridengine.resolve.config import Config
from queueconf.schedulers.gridengine.resolve.graphs import loops

SUBORDINATES = "subordinate_list"


class Loop(NamedTuple):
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
                    near = nearest(name, (each for each in config.queues if each != queue))
                    message = f"{entry.label} of {queue} names {name}, which is no queue.{advice(name, near)}"
                    fix = respelling(config, queue, entry, name, near) if near else assuming()
                    yield Fault("unknown-subordinate", message, queue, entry.name, fix)


def slot_wise_loops(config: Config) -> Iterator[Fault]:
    for loop in loops_on_hosts(config, slot_wise=True):
        message = f"{format_list(loop.queues)} are slot-wise subordinates of each other on {loop.host}."
        yield Fault("subordinate-loop", message, loop.queues[0], loop.key(config))


def loops_on_hosts(config: Config, *, slot_wise: bool) -> list[Loop]:
    """Each with the first host that has it. Only instances on one host suspend each other."""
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
    return [Loop(*each) for each in found.items()]
