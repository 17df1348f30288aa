"""Where to go to change a value."""

from queueconf.core.spec.model import Address
from queueconf.schedulers.yarn.resolve.queue import YarnQueue


def address_to_edit(queue: YarnQueue, name: str) -> Address:
    """A static queue's own row has the whole chain. A dynamic queue may have no page, so it is the key that decides."""
    return queue.tree.config.origin(queue.deciding_key(name)).address if queue.dynamic else queue.address(name)
