"""Where a queue's groups and hosts are drawn. Groups overlap, so this is a choice that no value depends on."""

from queueconf.core.text.inputs import MAX_DEPTH
from queueconf.schedulers.gridengine.keys import is_group
from queueconf.schedulers.gridengine.resolve.config import Config


def layout(config: Config, queue: str) -> dict[str, str]:
    """The group above each, or "" for the queue. Each is under the first hostlist that leads to it."""
    groups, above = config.groups, dict[str, str]()

    def place(path: str, depth: int) -> None:
        is_last = depth == MAX_DEPTH // 2
        for member in groups.hosts(path) if is_last else groups.members[path]:
            if member not in above and (not is_group(member) or groups.exists(member)):
                above[member] = path if depth else ""
                if is_group(member):
                    place(member, depth + 1)

    place(queue, 0)
    # A group can have overrides without being in the hostlist.
    others = [each for each in config.targets(queue) if is_group(each) and each not in above]
    return above | {each: "" for each in others if any(host in above for host in groups.hosts(each))}
