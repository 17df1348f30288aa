"""The keys that can be written on a queue."""

from collections.abc import Sequence

from queueconf.core.scheduler import Field, Queue
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.properties import BY_VERSION
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.table import On, field_for
from queueconf.schedulers.yarn.warn.anatomy import entry_for
from queueconf.schedulers.yarn.warn.misplaced import is_read_on


class YarnKeys:
    def fields(self, version: str) -> Sequence[Field]:
        return [field_for(row, name) for name, (row, *_) in BY_VERSION[version].items() if row.lookup]

    def why_unread(self, queue: Queue, name: str) -> str:
        assert isinstance(queue, YarnQueue)
        entry, version = entry_for(queue.key(name), [queue.path]), queue.tree.spec.version
        if entry is None:
            return "YARN has no such key"
        if entry.row_in(version) is None:
            return f"Hadoop {version} has no such key"
        if entry.path != queue.path:
            # It is for the queues below, and the check of the whole tree judges it there.
            return "" if queue.children or queue.creates_queues else "it is for a queue below, and there is none"
        if entry.template:
            readers = On.V1_PARENTS if entry.template == keys.V1_TEMPLATE else On.V2_PARENTS
            return "" if queue.is_one_of(readers) else f"YARN reads it only on {readers}"
        rows = [row for row in entry.rows if version in row.versions]
        return "" if any(is_read_on(queue, row) for row in rows) else f"YARN reads it only on {rows[0].on}"
