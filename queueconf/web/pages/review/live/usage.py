"""Builds the rows of the Live page's usage table: what each queue uses, beside what it is guaranteed."""

from queueconf.core.protocols.live import ClusterReading, RunningQueue
from queueconf.core.resources.amounts import Resources


class UsageRow:
    """One queue on one partition. The bar and the percentage go by the scheduler's main resource, its first."""

    def __init__(self, queue: RunningQueue, partition: str, resources: type[Resources]) -> None:
        load = queue.loads[partition]
        self.queue = queue
        self._columns = [resources(amounts) for amounts in (load.used, load.guaranteed, load.maximum)]
        self._used, self._guaranteed, self._maximum = (column[resources.types[0].name] for column in self._columns)
        self.is_idle = not self._columns[0]
        self.is_over = self._used > self._guaranteed
        self.of_guarantee = self._used / self._guaranteed if self._guaranteed else None

    @property
    def amounts(self) -> list[list[str]]:
        """Returns the texts of the columns Used, Guaranteed and Maximum, with one for each resource."""
        return [column.parts() if column else [] for column in self._columns]

    @property
    def bar(self) -> dict[str, str]:
        """Returns the widths of the bar's parts, in percent of the queue's maximum."""
        whole = max(self._maximum, self._guaranteed, self._used, 1)
        parts = {"used": self._used, "guaranteed": self._guaranteed, "borrowed": self._used - self._guaranteed}
        return {name: f"{100 * part / whole:.2f}" for name, part in parts.items()}


def partitions_of(reading: ClusterReading) -> list[str]:
    return sorted({"", *(label for queue in reading.queues for label in queue.loads)})


def usage_rows(reading: ClusterReading, resources: type[Resources], partition: str, search: str) -> list[UsageRow]:
    """Returns a row for each queue of the partition that has `search` in its path."""
    return [
        UsageRow(queue, partition, resources)
        for queue in reading.queues
        if partition in queue.loads and search.casefold() in queue.path.casefold()
    ]
