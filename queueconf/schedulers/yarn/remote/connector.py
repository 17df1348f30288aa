"""YARN behind the Connector protocol."""

from collections.abc import Mapping

from queueconf.core.changes.reconcile import Reconciled
from queueconf.core.protocols.live import Difference, Drift, Endpoint, Move, Procedure, Reading
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import Spec
from queueconf.schedulers.yarn.remote import adopting, drift, procedure


class YarnConnector:
    daemon = "ResourceManager"
    example_address = "https://rm1.example.com:8090"

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler

    def read(self, endpoint: Endpoint) -> Reading:
        # Not at the top, or every command would wait for requests to load.
        from queueconf.schedulers.yarn.remote import client

        return client.read(endpoint)

    def send(self, endpoint: Endpoint, address: str, move: Move) -> None:
        from queueconf.schedulers.yarn.remote import client

        client.put(endpoint, address, move.payload)

    def drift(self, spec: Spec, reading: Reading) -> Drift:
        return drift.drift(spec, reading)

    def between(self, expected: Mapping[str, str], found: Mapping[str, str]) -> list[Difference]:
        return drift.between(expected, found)

    def adopted(self, spec: Spec, reading: Reading) -> Reconciled:
        return adopting.adopted(self._scheduler, spec, reading)

    def with_keys(self, spec: Spec, keys: Mapping[str, str]) -> Spec:
        return adopting.with_keys(self._scheduler, spec, keys).spec

    def procedure(self, deployed: Spec, target: Spec, reading: Reading) -> Procedure:
        return procedure.procedure(self._scheduler, deployed, target, reading)

    def awaited(self, move: Move, reading: Reading) -> str:
        return procedure.awaited(move, reading)
