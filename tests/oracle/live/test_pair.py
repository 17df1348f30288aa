"""Two real ResourceManagers, of which one is active."""

from contextlib import closing

import pytest
from lxml import etree

from queueconf.core.protocols.live import ClusterUnreachable
from queueconf.schedulers.yarn.remote.transport import send_request
from queueconf.web.apps.live import apply_actions
from tests.oracle.live.served import NODES, Served, at_full_size, needs_java, start_pair
from tests.oracle.live.support import CONNECTOR, adopt_cluster, conf, endpoint_of
from tests.web.apps.live.support import WITHOUT_STREAMING, pulled, started, worked_on
from tests.web.cast import Cast, client_of
from tests.web.html import link_to
from tests.web.samples import setting

pytestmark = [needs_java, at_full_size]


def file_of_step(cast, apply):
    client = client_of(cast.cluster_admin)
    return client.get(link_to(client.get(apply.get_absolute_url()), f"The file of step {apply.step}")).content


@pytest.mark.parametrize("version", ["3.4", "3.5"])
def test_an_apply_goes_on_after_a_failover(db, version, monkeypatch):
    with closing(Served(version)) as first, closing(Served(version)) as second:
        start_pair(first, second, conf(version))
        second.do("active")
        second.do("nodes", nodes=NODES)
        with pytest.raises(ClusterUnreachable, match=r"is a standby\. It points to http://\S+, which is not among the"):
            CONNECTOR.read(endpoint_of(first))
        cast, send = Cast(), CONNECTOR.send
        adopt_cluster(cast, version, first.address, second.address)
        assert pulled(cast).reading.address == second.address
        target = cast.published(WITHOUT_STREAMING).revision

        def send_and_step_down(*arguments):
            send(*arguments)
            second.do("standby")

        with monkeypatch.context() as patched:
            patched.setattr(CONNECTOR, "send", send_and_step_down)
            apply = worked_on(started(cast, target))
        assert (apply.state, apply.remark.count("is a standby, and knows of no active")) == ("running", 2)
        first.do("active")
        while (apply := worked_on(apply)).awaits_standbys:
            assert apply.remark == f"Waiting for a restart of {second.address}."
            second.restart(file_of_step(cast, apply))
        assert apply.state == "done"
        standing = pulled(cast)
        assert (standing.reading.address, standing.deployed, standing.drift.differences) == (first.address, target, ())
        assert "root.prod.streaming" not in {each.path for each in standing.reading.queues}


@pytest.mark.parametrize(("version", "restarts"), [("3.4", True), ("3.4", False), ("3.5", True)])
def test_a_failover_after_a_lower_maximum_allocation_needs_the_restarts_that_apply_waits_for(db, version, restarts):
    with closing(Served(version)) as active, closing(Served(version)) as standby:
        start_pair(active, standby, conf(version))
        active.do("active")
        active.do("nodes", nodes=NODES)
        cast = Cast()
        # Without its address the standby is out of sight, and an admin can say what is untrue.
        adopt_cluster(cast, version, active.address, *([standby.address] if restarts else []))
        target = cast.published(setting("2048", "root.default", "maximum-allocation-mb")).revision
        apply, waits = worked_on(started(cast, target)), 0
        assert apply.procedure.hosts == ("rm1 (127.0.0.1)", "rm2 (127.0.0.1)")
        while apply.awaits_standbys:
            waits += 1
            assert worked_on(apply).step == apply.step
            if restarts:
                standby.restart(file_of_step(cast, apply))
            else:
                apply_actions.confirm_standbys(cast.cluster_admin, cast.cluster, 1, step=apply.step)
            apply = worked_on(apply)
        assert (apply.state, waits) == ("done", sum(bool(each.standbys) for each in apply.procedure.moves))

        active.do("standby")
        if not restarts:
            with pytest.raises(AssertionError, match="maximum allocation size can not be decreased"):
                standby.do("active")
            return
        standby.do("active")
        standing = pulled(cast)
        assert (standing.reading.address, standing.deployed, standing.drift.differences) == (
            standby.address,
            target,
            (),
        )
        reply = etree.fromstring(send_request(endpoint_of(standby), standby.address, "/ws/v1/cluster/scheduler").body)
        (queue,) = reply.xpath("//queue[queuePath='root.default']")
        assert (queue.findtext("maximumAllocation/memory"), queue.findtext("state")) == ("2048", "RUNNING")
