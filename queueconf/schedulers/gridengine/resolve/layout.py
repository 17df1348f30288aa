"""Arranges a queue's groups and hosts as a tree to draw. Groups overlap, so no value depends on this choice."""

from queueconf.core.text.inputs import MAX_DEPTH
from queueconf.schedulers.gridengine.keys import is_group
from queueconf.schedulers.gridengine.resolve.config import Config


def layout(config: Config, queue: str) -> dict[str, str]:
    """Maps each group and host to its parent group, or to "" for the queue. The first hostlist to reach it wins."""
    groups, parents = config.groups, dict[str, str]()

    def place(path: str, depth: int) -> None:
        is_last = depth == MAX_DEPTH // 2
        for member in groups.hosts(path) if is_last else groups.members[path]:
            if member not in parents and (not is_group(member) or groups.exists(member)):
                parents[member] = path if depth else ""
                if is_group(member):
                    place(member, depth + 1)

    place(queue, 0)
    # A group can have overrides without being in the hostlist.
    others = [group for group in config.targets(queue) if is_group(group) and group not in parents]
    return parents | {group: "" for group in others if any(host in parents for host in groups.hosts(group))}
