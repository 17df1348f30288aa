"""Where to go to change a value."""

from queueconf.core.spec import Address
from queueconf.schedulers.yarn.resolve.queue import YarnQueue


def setting_of(queue: YarnQueue, name: str) -> Address:
    """A static queue's own row has the whole chain. A dynamic queue may have no page, so it is the key that decides."""
    if not queue.dynamic:
        return queue.address(name)
    assert queue.parent
    key = queue.deciding_key(name)
    if key in queue.tree.config.raw:
        return queue.tree.config.origin(key).address
    return next(each for each in queue.lineage() if not each.dynamic).address(template_name(queue, name))


def template_name(queue: YarnQueue, name: str) -> str:
    return f"leaf-queue-template.{name}" if queue.is_v1_leaf else f"auto-queue-creation-v2.template.{name}"
