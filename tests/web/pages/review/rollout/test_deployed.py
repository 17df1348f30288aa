"""Tests marking a revision as deployed, and the plans that start from it."""

import io

import pytest
from django.core.exceptions import PermissionDenied

from queueconf.core.bundle.verification import verify_zip
from queueconf.web.apps.rollout.actions import clear_deployed, deployed_revision, mark_deployed
from tests.web.cast import client_of
from tests.web.html import link_to, press, text_of
from tests.web.pages.review.rollout.support import downloaded, ends, kinds, unzipped
from tests.web.samples import setting, xml

CLUSTER = "/clusters/alpha/"
HISTORY, LATEST = f"{CLUSTER}revisions/", f"{CLUSTER}latest/rollout/"


def marks(cast):
    return [str(event) for event in cast.cluster.events.filter(action__endswith="deployed").order_by("pk")]


def test_any_revision_can_be_marked_and_the_mark_cleared(cast):
    first, second = cast.latest, cast.published().revision
    assert deployed_revision(cast.cluster) is None
    for revision in (second, first, first):
        mark_deployed(cast.cluster_admin, revision)
        assert deployed_revision(cast.cluster) == revision
    for _ in range(2):
        clear_deployed(cast.cluster_admin, cast.cluster, seen=1)
        assert deployed_revision(cast.cluster) is None
    assert marks(cast) == [
        "clusteradmin1 marked revision 2 as deployed",
        "clusteradmin1 marked revision 1 as deployed, in place of revision 2",
        "clusteradmin1 took the deployed mark from revision 1",
    ]


def test_each_cluster_has_its_own_mark(cast):
    other = cast.other_cluster(xml())
    mark_deployed(cast.site_admin, other.latest)
    clear_deployed(cast.cluster_admin, cast.cluster, seen=1)
    assert (deployed_revision(cast.cluster), deployed_revision(other)) == (None, other.latest)


def test_only_an_admin_marks_or_clears(cast):
    with pytest.raises(PermissionDenied):
        mark_deployed(cast.approver, cast.latest)
    mark_deployed(cast.cluster_admin, cast.latest)
    with pytest.raises(PermissionDenied):
        clear_deployed(cast.approver, cast.cluster, seen=1)
    assert deployed_revision(cast.cluster) == cast.latest


def test_a_stale_page_does_not_clear_a_newer_mark(cast):
    admin = client_of(cast.cluster_admin)
    mark_deployed(cast.cluster_admin, cast.latest)
    stale = admin.get(HISTORY)
    mark_deployed(cast.cluster_admin, cast.published().revision)
    assert "The mark has moved to revision 2" in text_of(press(admin, stale, "Clear the deployed mark"))
    assert deployed_revision(cast.cluster).number == 2
    press(admin, admin.get(HISTORY), "Clear the deployed mark")
    assert deployed_revision(cast.cluster) is None


@pytest.mark.parametrize("page", [LATEST, HISTORY, f"{CLUSTER}changes/2/"])
def test_after_deployment_one_click_leads_back_to_what_ran_before(cast, viewer, page):
    mark_deployed(cast.cluster_admin, cast.latest)
    cast.published(setting("3"))
    mark_deployed(cast.cluster_admin, cast.published(setting("4")).revision)
    back = viewer.get(link_to(viewer.get(page), "The way back"))
    assert ends(back) == "Back from revision 3 to revision 1"
    assert downloaded(viewer, link_to(back, "Complete file of step 1"))[1] == xml().encode()


def test_a_deployed_revision_has_no_steps_left(cast, viewer):
    mark_deployed(cast.cluster_admin, cast.latest)
    assert "there is no way back" in ends(viewer.get(LATEST, {"way": "back"}))
    mark_deployed(cast.cluster_admin, cast.published().revision)
    page = viewer.get(LATEST)
    assert (ends(page), kinds(page), viewer.get(f"{LATEST}download/").status_code) == (
        "Revision 2 is deployed",
        [],
        404,
    )
    assert "apply" in kinds(viewer.get(link_to(page, "The steps from revision 1")))


def test_the_way_back_from_a_first_mark_is_assumed(cast, viewer):
    mark_deployed(cast.cluster_admin, cast.published().revision)
    assert ends(viewer.get(LATEST, {"way": "back"})) == "Back from revision 2 to revision 1 assumed"


def test_the_way_back_marks_the_revision_that_it_leads_to(cast):
    admin = client_of(cast.cluster_admin)
    mark_deployed(cast.cluster_admin, cast.published().revision)
    press(admin, admin.get(LATEST, {"way": "back"}), "Mark revision 1 as deployed")
    assert deployed_revision(cast.cluster).number == 1


def test_a_rollback_past_the_mark_claims_to_roll_out_nothing(cast, viewer):
    mark_deployed(cast.cluster_admin, cast.latest)
    cast.published(setting("3"))
    bundle = bytes(cast.published(setting("2")).revision.bundle)
    said = "This assumes that the cluster never got revision 2."
    page, members = viewer.get(LATEST), unzipped(bundle)
    manifest = verify_zip(io.BytesIO(bundle), "b.zip").manifest
    texts = [members["rollout/STEPS.txt"].decode(), members["report.html"].decode(), manifest.carried.in_words]
    for text in [text_of(page), *texts]:
        assert (said in text, "also roll out" in text) == (True, False)
    assert "3 → 2" in text_of(viewer.get(link_to(page, "Plan from revision 2")))


@pytest.mark.parametrize("way", ["live file", "upload", "published change"])
def test_what_the_cluster_runs_can_be_marked_where_it_is_brought(cast, way):
    admin, running = client_of(cast.cluster_admin), xml({"root.prod.etl.user-limit-factor": "3"})
    mark_deployed(cast.cluster_admin, cast.latest)
    change = cast.published(setting("3"))
    if way == "live file":
        cast.published(setting("4"))
        assert not text_of(admin.post(LATEST, {"pasted": xml()}, follow=True), "//*[@id='to-mark']")
        page = admin.post(LATEST, {"pasted": running}, follow=True)
    elif way == "upload":
        page = admin.post(f"{CLUSTER}upload/", {"pasted": running, "base": 2})
    else:
        page = admin.get(change.get_absolute_url())
    press(admin, page, "Mark revision 2 as deployed")
    assert deployed_revision(cast.cluster) == change.revision
