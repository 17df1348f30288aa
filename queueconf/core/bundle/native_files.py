"""Writes the scheduler's files for a bundle, which holds those of one spec in up to three places."""

from collections.abc import Mapping

from queueconf.core.protocols.capabilities import write_export
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import Spec


class FileWriter:
    """Writes each spec only once."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._written: dict[tuple[object, ...], dict[str, bytes]] = {}

    def write(self, spec: Spec, earlier: Mapping[str, bytes] | None = None) -> dict[str, bytes]:
        # By digest, since two specs are equal even if their queues are in another order.
        key = (spec.digest(), *(earlier or {}).items())
        if key not in self._written:
            self._written[key] = write_export(self._scheduler, spec, earlier)
        return dict(self._written[key])
