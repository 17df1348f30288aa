"""Finds the page address at which an admin can change a queue's value."""

from queueconf.core.spec.model import Address
from queueconf.schedulers.yarn.resolve.queue import YarnQueue


def address_to_edit(queue: YarnQueue, name: str) -> Address:
    """Returns a static queue's own property, or for a dynamic queue, which may have no page, the deciding key."""
    return queue.tree.config.origin(queue.deciding_key(name)).address if queue.dynamic else queue.address(name)
