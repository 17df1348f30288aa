"""An apply on a pair. tests/oracle/live/test_pair.py shows on the real one that the restart is needed, and enough."""

import time

import pytest

from queueconf.core import edits
from queueconf.core.spec.model import Site
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.yarn.resolve.resourcemanagers import HA_ENABLED, RM_IDS, STORE
from queueconf.web.apps.live import apply_actions
from queueconf.web.apps.live.drift_actions import check_clusters
from queueconf.web.apps.live.models import Connection
from queueconf.web.apps.rollout.actions import deployed_revision, mark_deployed
from queueconf.web.common.refusals import Stale
from tests.web.apps.live.standin import answering, standing_in
from tests.web.apps.live.support import LIVE, WITHOUT_STREAMING, connected, pulled, started, worked_on
from tests.web.html import link_to, press, text_of
from tests.web.pages.review.rollout.support import downloaded
from tests.web.samples import setting, spec_of, xml

PAIR = {HA_ENABLED: "true", RM_IDS: "rm1,rm2", "yarn.resourcemanager.hostname.rm2": "b.example.com"}
STOPPED = setting("STOPPED", name="state")
CONFIRM = "Confirm and go on"


@pytest.fixture
def standby(cast, standin):
    standin.site |= PAIR
    with standing_in() as other:
        other.ha_state, other.site = "STANDBY", standin.site
        connected(cast, other.address, standin.address)
        yield other


@pytest.fixture
def waiting(cast, standby):
    return worked_on(started(cast, cast.published(STOPPED).revision))


def test_it_is_not_done_until_the_standby_has_a_new_start_time(cast, standin, standby, waiting, admin):
    assert (worked_on(waiting).state, standin.puts, deployed_revision(cast.cluster).number) == ("running", 1, 1)
    page = text_of(admin.get(waiting.get_absolute_url()))
    assert f"Waiting for a restart of {standby.address}." in page
    assert CONFIRM not in page
    standby.started += 1
    assert (worked_on(waiting).state, standin.puts, deployed_revision(cast.cluster).number) == ("done", 1, 2)


def test_the_next_step_waits_and_needs_a_restart_of_its_own(cast, standin, standby):
    apply = worked_on(started(cast, cast.published(WITHOUT_STREAMING).revision))
    assert (apply.step, standin.puts) == (1, 1)
    standby.started += 1
    assert (worked_on(apply).step, worked_on(apply).state, standin.puts) == (3, "running", 2)
    standby.started += 1
    assert worked_on(apply).state == "done"


def test_a_plain_change_needs_no_restart(cast, standby):
    assert worked_on(started(cast, cast.published(setting("3")).revision)).state == "done"


def test_the_pages_name_every_resource_manager(cast, standby, admin):
    cast.published(STOPPED)
    pulled(cast)
    assert f"{standby.address} standby" in text_of(admin.get(LIVE))
    page = admin.get(f"{LIVE}apply/")
    assert "rm1, rm2 (b.example.com)" in text_of(page, "//*[@id='hosts']")
    assert "You will have to restart the standbys" in text_of(page)


def test_no_word_counts_against_what_is_seen(cast, standby, waiting):
    assert worked_on(apply_actions.confirm_standbys(cast.cluster_admin, cast.cluster, 1, step=1)).state == "running"
    standby.instead["GET", "info"] = answering(503)
    assert worked_on(waiting).remark == f"{standby.address} does not answer."
    with pytest.raises(Stale):
        apply_actions.confirm_standbys(cast.cluster_admin, cast.cluster, 1, step=2)


def test_a_failover_is_not_taken_for_a_restart(standin, standby, waiting):
    standin.ha_state, standby.ha_state, standby.keys = "STANDBY", "ACTIVE", standin.keys
    standby.started += 1
    assert "has become active" in worked_on(waiting).remark


def test_one_that_was_away_must_have_started_since(cast, standby):
    standby.instead["GET", "info"] = answering(503)
    apply = worked_on(started(cast, cast.published(STOPPED).revision))
    standby.instead.clear()
    assert worked_on(apply).remark.startswith("Waiting for a restart")
    standby.started = int(time.time() * 1000) + 1
    assert worked_on(apply).state == "done"


@pytest.mark.parametrize("ha", ["told", "unknown"])
def test_a_standby_that_cannot_be_seen_takes_an_admins_word(cast, standin, admin, ha):
    standin.site = {STORE: "zk"} | (PAIR if ha == "told" else {})
    apply = worked_on(started(cast, cast.published(STOPPED).revision))
    assert "cannot see the restart" in worked_on(apply).remark
    press(admin, admin.get(apply.get_absolute_url()), CONFIRM)
    assert worked_on(apply).state == "done"
    assert cast.cluster.events.get(action="confirm-standbys").actor == "clusteradmin1"


def test_a_third_that_is_not_connected_is_not_forgotten(cast, standin, standby):
    standin.site[RM_IDS] = "rm1,rm2,rm3"
    apply = worked_on(started(cast, cast.published(STOPPED).revision))
    standby.started += 1
    assert "no address that leads to every standby" in worked_on(apply).remark


def test_drift_during_the_wait_pauses_it(standin, waiting):
    standin.keys["root.default.priority"] = "1"
    assert worked_on(waiting).remark.startswith("The cluster has drifted after step 1.")


def test_a_stop_leaves_a_warning_until_the_restart(cast, standby, waiting, admin):
    assert "a failover may fail" in apply_actions.stop(cast.cluster_admin, cast.cluster, 1).remark
    mark_deployed(cast.cluster_admin, cast.latest)
    assert [each.verdict for each in check_clusters([], None)] == ["cannot-tell"]
    assert "A failover may fail." in text_of(admin.get(LIVE))
    standby.started += 1
    assert [each.verdict for each in check_clusters([], None)] == ["no-drift"]
    assert "A failover may fail." not in text_of(admin.get(LIVE))


def test_the_apply_after_a_stop_begins_with_the_restart(cast, standin, standby, waiting):
    apply_actions.stop(cast.cluster_admin, cast.cluster, 1)
    again = worked_on(started(cast, cast.latest, overwrite=True))
    assert (again.state, [each.kind for each in again.procedure.moves]) == ("running", ["restart"])
    standby.started += 1
    assert (worked_on(again).state, standin.puts) == ("done", 1)


@pytest.mark.parametrize("store", ["leveldb", "memory"])
def test_a_store_that_the_standby_does_not_share_is_refused(cast, standin, standby, store):
    standin.site[STORE] = store
    with pytest.raises(InputError, match="store of its own"):
        started(cast, cast.published(setting("3")).revision)


def test_a_standby_that_answers_counts_over_the_revisions_site(cast, standin, standby):
    standin.instead["GET", "conf"] = answering(403)
    mark_deployed(
        cast.cluster_admin, cast.published([edits.SetSite(site=Site(set={STORE: "zk"}, whole=True))]).revision
    )
    assert worked_on(started(cast, cast.published(STOPPED).revision)).awaits_standbys


def test_no_other_key_of_the_site_is_kept(cast, standin):
    standin.site["fs.s3a.access.key"] = "hunter2"
    assert pulled(cast).reading.site[STORE] == "zk"
    assert "hunter2" not in Connection.objects.get().reading_json


def test_the_step_comes_with_the_file_for_the_standby(cast, standby, admin):
    apply = worked_on(started(cast, cast.published(WITHOUT_STREAMING).revision))
    name, data = downloaded(admin, link_to(admin.get(apply.get_absolute_url()), "The file of step 1"))
    assert name == "apply-1-step-1-capacity-scheduler.xml"
    assert spec_of(data.decode()).queues == spec_of(xml({"root.prod.streaming.state": "STOPPED"})).queues
    assert admin.get(f"{LIVE}progress/file/", {"apply": 1, "step": 4}).status_code == 404
