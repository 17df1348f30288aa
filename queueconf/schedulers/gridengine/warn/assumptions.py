"""Warns of what limits the verdict: objects that were not supplied, and attributes of another product."""

from collections.abc import Iterator

from queueconf.core.text.words import format_list
from queueconf.schedulers.gridengine.attributes import closest_name, format_suggestion
from queueconf.schedulers.gridengine.check.fixes import PartialFinding
from queueconf.schedulers.gridengine.keys import is_group, show_command
from queueconf.schedulers.gridengine.resolve import univa
from queueconf.schedulers.gridengine.resolve.config import CellConfig


def assumed_objects(config: CellConfig) -> Iterator[PartialFinding]:
    for name, (path, key) in config.absent_objects.items():
        if not config.is_assumed(name):
            continue
        if is_group(name):
            noun, supplied = "host group", config.groups.names
        else:
            noun, supplied = "queue", [queue for queue in config.queues if queue != path]
        message = (
            f"{path} names the {noun} {name}, which was not supplied and is assumed to exist. "
            f"Add what {show_command(name)} prints.{format_suggestion(closest_name(name, supplied))}"
        )
        yield PartialFinding("not-supplied", message, path, key, condition=f"the cell has the {noun} {name}")


def univa_attributes(config: CellConfig) -> Iterator[PartialFinding]:
    held = {queue: univa.attributes_in(config.composition.plain.queues[queue].set) for queue in config.queues}
    if queues := [queue for queue, names in held.items() if names]:
        names = univa.attributes_in({name for names in held.values() for name in names})
        message = (
            f"Only Univa's and Altair's Grid Engine have {format_list(names, len(names))}, "
            f"found in {format_list(queues)}. queueconf keeps such attributes and does not check them. "
            "It models Son of Grid Engine, which refuses them."
        )
        yield PartialFinding("unchecked-attribute", message, queues[0], held[queues[0]][0], prevents_verdict=True)
