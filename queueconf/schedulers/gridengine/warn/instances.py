"""Warns about values that contradict each other on one queue instance."""

from collections.abc import Iterator

from queueconf.core.text.words import format_list
from queueconf.schedulers.gridengine.attributes import LIMITS
from queueconf.schedulers.gridengine.check.fixes import PartialFinding
from queueconf.schedulers.gridengine.check.references import loops_on_hosts
from queueconf.schedulers.gridengine.resolve.config import CellConfig
from queueconf.schedulers.gridengine.resolve.entries import Entry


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
            yield PartialFinding("mutual-suspension", message, loop.queues[0], loop.key(config))


def _entry_pairs(config: CellConfig, queue: str, first: str, second: str) -> Iterator[tuple[Entry, Entry, str]]:
    """Yields each pair of entries that some host gets, with words that say where, unless that is everywhere."""
    found: dict[tuple[Entry, Entry], list[str]] = {}
    for hosts in config.host_classes(queue) or [[""]]:
        pair = config.winning_entry(queue, first, hosts[0]), config.winning_entry(queue, second, hosts[0])
        found.setdefault(pair, []).extend(hosts)
    for (one, other), hosts in found.items():
        yield one, other, f", on {format_list(hosts)}" if len(found) > 1 else ""
