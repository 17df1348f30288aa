"""What each queue uses, beside what it is guaranteed."""

from dataclasses import dataclass

from queueconf.core.protocols.live import ClusterReading, QueueLoad, RunningQueue
from queueconf.core.resources.amounts import MEMORY, Resources


@dataclass(frozen=True)
class Row:
    queue: RunningQueue
    used: Resources
    guaranteed: Resources
    maximum: Resources

    @property
    def amounts(self) -> list[list[str]]:
        return [each.parts() if each else [] for each in (self.used, self.guaranteed, self.maximum)]

    @property
    def of_guarantee(self) -> float | None:
        """By memory."""
        return self.used[MEMORY] / self.guaranteed[MEMORY] if self.guaranteed[MEMORY] else None

    @property
    def is_over(self) -> bool:
        return self.used[MEMORY] > self.guaranteed[MEMORY]

    @property
    def bar(self) -> dict[str, str]:
        """Widths in percent of the queue's maximum."""
        whole = max(self.maximum[MEMORY], self.guaranteed[MEMORY], self.used[MEMORY], 1)
        used, guaranteed = self.used[MEMORY], self.guaranteed[MEMORY]
        parts = {"used": used, "guaranteed": guaranteed, "borrowed": used - guaranteed}
        return {name: f"{100 * part / whole:.2f}" for name, part in parts.items()}


def partitions(reading: ClusterReading) -> list[str]:
    return sorted({"", *(label for queue in reading.queues for label in queue.loads)})


def rows(reading: ClusterReading, partition: str, wanted: str) -> list[Row]:
    return [
        _row(queue, queue.loads[partition])
        for queue in reading.queues
        if partition in queue.loads and wanted.casefold() in queue.path.casefold()
    ]


def _row(queue: RunningQueue, load: QueueLoad) -> Row:
    return Row(queue, Resources(load.used), Resources(load.guaranteed), Resources(load.maximum))
