"""Connects queueconf's live pages to a running ResourceManager, by implementing the Connector protocol."""

from collections.abc import Mapping

from queueconf.core.protocols.live import (
    Authentication,
    ClusterReading,
    Endpoint,
    Procedure,
    ProcedureStep,
)
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.results.reimported import ReimportedSpec
from queueconf.core.spec.model import Spec
from queueconf.schedulers.yarn.remote import adoption, api_rollout
from queueconf.schedulers.yarn.remote.drift import compare_keys, find_drift


class YarnConnector:
    daemon = "ResourceManager"
    example_address = "https://rm1.example.com:8090"
    example_user = "yarn"
    authentication: tuple[Authentication, ...] = (Authentication.SIMPLE, Authentication.KERBEROS, Authentication.BASIC)
    page_paths = r"^/(cluster|ui2)(/.*)?$|(/ws)?/v1(/cluster.*)?$"

    drift = staticmethod(find_drift)
    compare_keys = staticmethod(compare_keys)
    describe_wait = staticmethod(api_rollout.describe_wait)

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler

    def read(self, endpoint: Endpoint) -> ClusterReading:
        # Not at the top, or every command would wait for requests to load.
        from queueconf.schedulers.yarn.remote import client

        return client.read(endpoint)

    def send(self, endpoint: Endpoint, address: str, move: ProcedureStep) -> None:
        from queueconf.schedulers.yarn.remote import client

        client.put(endpoint, address, move.payload)

    def adopt_reading(self, spec: Spec, reading: ClusterReading) -> ReimportedSpec:
        return adoption.adopt_reading(self._scheduler, spec, reading)

    def with_keys(self, spec: Spec, keys: Mapping[str, str]) -> Spec:
        return adoption.with_keys(self._scheduler, spec, keys).spec

    def procedure(self, deployed: Spec, target: Spec, reading: ClusterReading) -> Procedure:
        return api_rollout.plan_requests(self._scheduler, deployed, target, reading)
