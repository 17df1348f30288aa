"""Pull, drift and apply against a real ResourceManager, over HTTP."""

import getpass
import os
import subprocess
from contextlib import closing
from dataclasses import replace
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from django.conf import settings
from django.utils import timezone

from queueconf.core import edits
from queueconf.core.protocols.live import ClusterUnreachable, RequestDeclined
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.yarn.remote.transport import send_request
from queueconf.web.apps.background.models import HEARTBEAT_TIMEOUT, Heartbeat
from queueconf.web.apps.live import apply_actions, drift_actions
from queueconf.web.apps.rollout.actions import deployed_revision
from tests.oracle.live.served import RM, VERSIONS, Served, at_full_size, needs_java
from tests.oracle.live.support import CONNECTOR, adopt_cluster, change_by_hand, conf, endpoint_of, payload
from tests.web.apps.live.standin import standing_in
from tests.web.apps.live.support import WITHOUT_STREAMING, connected, pulled, started, worked_on
from tests.web.cast import Cast, afresh
from tests.web.samples import setting
from tests.web.serving import QUEUECONF, environment
from tests.web.tasks import eventually

pytestmark = needs_java
BY_HAND = {"root.prod.etl.user-limit-factor": "5", "root.prod.capacity": "55.5", "root.default.capacity": "14.5"}
DIFFERENCES = [
    ("root.default", "capacity", "10", "14.5"),
    ("root.prod", "capacity", "60", "55.5"),
    ("root.prod.etl", "user-limit-factor", "2", "5"),
]


@pytest.fixture(scope="module", params=VERSIONS)
def served(request):
    with closing(Served(request.param)) as running:
        yield running


@pytest.fixture
def cast(db, served):
    cast = Cast()
    adopt_cluster(cast, served.version, served.address)
    return cast


def paths(standing):
    return {each.path for each in standing.reading.queues}


def test_pull_and_drift_by_keys(served, cast):
    served.start(conf(served.version), served.store())
    served.do("submit", user="u1")
    standing = pulled(cast)
    reading = standing.reading
    assert reading.release.startswith(served.version)
    assert [(each.count, each.resources) for each in reading.nodes] == [(2, "memory-mb=51200,vcores=50")]
    assert [(each.path, each.dynamic, each.applications) for each in reading.live] == [("root.users.u1", True, 1)]
    loads = {each.path: each.loads[""] for each in reading.queues}
    assert loads["root"].used == loads["root.users.u1"].used == {"memory-mb": 1024, "vcores": 1}
    assert loads["root.default"].guaranteed == {"memory-mb": 10240, "vcores": 10}
    assert (standing.drift.by_keys, standing.drift.differences) == (True, ())

    change_by_hand(endpoint_of(served), BY_HAND)
    assert list(pulled(cast).drift.differences) == DIFFERENCES
    change, _ = drift_actions.adopt_drift(cast.editor, cast.cluster)
    assert CONNECTOR.drift(change.content.spec, pulled(cast).reading).differences == ()


def test_drift_by_values_on_the_file_store(served, cast):
    served.start(conf(served.version))
    served.do("submit", user="u1")
    drift = pulled(cast).drift
    assert (drift.by_keys, drift.differences) == (False, ())

    served.refresh(conf(served.version, {"queue-mappings": "u:%user:root.default"}))
    assert pulled(cast).drift.differences == ()
    assert not drift.is_complete
    assert "queue-mappings" in drift.not_compared
    assert "user-limit-factor of root.prod.etl" not in drift.not_compared

    served.refresh(conf(served.version, BY_HAND))
    assert [each for each in pulled(cast).drift.differences if each.name != "maximum-applications"] == DIFFERENCES
    change, _ = drift_actions.adopt_drift(cast.editor, cast.cluster)
    assert sorted((each.at.queue, each.at.name, each.value) for each in change.edits) == [
        (queue, name, found) for queue, name, _, found in DIFFERENCES
    ]
    with pytest.raises(InputError, match="keeps its queues in a file"):
        started(cast, cast.latest)


def test_an_apply_is_interrupted_and_resumed(served, cast, monkeypatch):
    served.start(conf(served.version), served.store())
    staying = served.do("submit", user="u1")
    change_by_hand(endpoint_of(served), {"queue-mappings": "u:ops:root.prod.streaming"})
    leaving = served.do("submit", user="ops")
    assert leaving["placed"] == "root.prod.streaming"
    change_by_hand(endpoint_of(served), {"queue-mappings": cast.latest.content.spec.settings["queue-mappings"]})
    target, send = cast.published(WITHOUT_STREAMING).revision, CONNECTOR.send

    def send_while_frozen(endpoint, address, move):
        with served.frozen():
            send(replace(endpoint, timeout=1), address, move)

    with monkeypatch.context() as patched:
        patched.setattr(CONNECTOR, "send", send_while_frozen)
        apply = worked_on(started(cast, target))
    assert apply.remark == f"{served.address} did not answer within the time-out of 1 s. Trying again."
    assert worked_on(apply).remark == "Waiting for 1 application in root.prod.streaming."

    change_by_hand(endpoint_of(served), {"root.default.priority": "1"})
    served.do("finish", number=leaving["number"])
    apply = worked_on(apply)
    assert (apply.state, apply.step, "root.prod.streaming" in paths(pulled(cast))) == ("paused", 2, True)
    change_by_hand(endpoint_of(served), {"root.default.priority": None})
    assert worked_on(apply_actions.resume(cast.cluster_admin, cast.cluster, 1)).state == "done"

    standing = pulled(cast)
    assert (standing.deployed, standing.drift.differences) == (target, ())
    assert "root.prod.streaming" not in paths(standing)
    served.do("finish", number=staying["number"])


def test_a_refusal_pauses_it_with_yarns_reason(served, cast):
    """A dynamic queue that appears after the plan was made is in the way of percentages."""
    if served.version == "3.3":
        pytest.skip("has no weights")
    served.start(conf(served.version), served.store())
    target = cast.published([edits.AddQueue(queue="root.users.fixed"), *setting("100", "root.users.fixed", "capacity")])
    apply = started(cast, target.revision)
    served.do("submit", user="u1")
    apply = worked_on(apply)
    assert (apply.state, apply.steps_done) == ("paused", 0)
    assert apply.remark.startswith("Step 1 was not taken. The ResourceManager refused it: ")
    assert pulled(cast).drift.differences == ()


def test_someone_who_is_no_admin_of_yarn_is_told_so(served):
    served.start(conf(served.version), {"yarn.acl.enable": "true", "yarn.admin.acl": f"yarn,{getpass.getuser()}"})
    assert CONNECTOR.read(endpoint_of(served)).queues
    with pytest.raises(
        RequestDeclined, match=r"forbids /scheduler-conf to the user guest: Only admins .* yarn\.admin\.acl"
    ):
        CONNECTOR.read(endpoint_of(served, user="guest"))
    with served.frozen(), pytest.raises(ClusterUnreachable, match="did not answer within the time-out of 1 s"):
        CONNECTOR.read(endpoint_of(served, timeout=1))


def test_a_lone_standby_is_named_as_one(served):
    alone = {f"{RM}ha.enabled": "true", f"{RM}ha.automatic-failover.enabled": "false", f"{RM}ha.rm-ids": "rm1,rm2"}
    # The other is this same process, so that no address is called which the test does not own.
    alone |= {f"{key}.{name}": address for name in ("rm1", "rm2") for key, address in served.listeners.items()}
    served.start(conf(served.version), alone | {f"{RM}ha.id": "rm1", f"{RM}cluster-id": "tests"}, nodes=())
    with pytest.raises(ClusterUnreachable, match="is a standby, and knows of no active ResourceManager"):
        CONNECTOR.read(endpoint_of(served))


def test_validate_puts_the_proposed_placement_rules_into_force(served):
    """This is why queueconf never calls it."""
    served.start(conf(served.version, {"queue-mappings": "u:%user:root.default"}), served.store())
    assert served.do("submit", user="u1")["placed"] == "root.default"
    before = CONNECTOR.read(endpoint_of(served)).keys
    request = Request(
        f"{served.address}/ws/v1/cluster/scheduler-conf/validate?user.name=yarn",
        payload({"queue-mappings": "u:%user:root.prod.etl"}),
        {"Content-Type": "application/xml"},
    )
    build_opener(ProxyHandler({})).open(request, timeout=120).close()
    assert CONNECTOR.read(endpoint_of(served)).keys == before
    assert served.do("submit", user="u1")["placed"] == "root.prod.etl"


@at_full_size
def test_a_worker_is_killed_between_a_step_and_its_answer(served, transactional_db, tmp_path):
    served.start(conf(served.version), served.store())
    cast, workers = Cast(), []

    def relay(handler):
        path, body = handler.path.partition("?")[0], handler.body if handler.command == "PUT" else None
        reply = send_request(endpoint_of(served), served.address, path, body)
        if body and len(workers) == 1:
            workers[0].kill()
        handler.answer(reply.status, reply.body.decode())

    def start_worker():
        variables = environment(tmp_path) | {
            "DATABASE_URL": f"sqlite:///{settings.DATABASES['default']['NAME']}",
            "QUEUECONF_SECRET_KEY": settings.SECRET_KEY,
            "PYTHONPATH": os.environ.get("PYTHONPATH", ""),
        }
        workers.append(subprocess.Popen([QUEUECONF, "worker"], env=variables, stdin=subprocess.DEVNULL))

    with standing_in() as between:
        between.instead = {("GET", name): relay for name in ("info", "scheduler", "scheduler-conf", "nodes", "conf")}
        between.instead["PUT", "scheduler-conf"] = relay
        adopt_cluster(cast, served.version, between.address)
        target = cast.published(WITHOUT_STREAMING).revision
        apply = started(cast, target)
        try:
            start_worker()
            workers[0].wait(300)
            assert (afresh(apply).step, afresh(apply).sending, between.puts) == (1, "unanswered", 1)
            Heartbeat.objects.update(at=timezone.now() - HEARTBEAT_TIMEOUT)
            start_worker()
            eventually(lambda: afresh(apply).state != "running")
        finally:
            for each in workers:
                each.kill()
                each.wait()
    assert (afresh(apply).state, between.puts, deployed_revision(cast.cluster)) == ("done", 3, target)
    connected(cast, served.address)
    assert "root.prod.streaming" not in paths(pulled(cast))
