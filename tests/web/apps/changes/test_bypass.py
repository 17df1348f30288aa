import io
import zipfile

import pytest
from django.core.exceptions import PermissionDenied

from queueconf.web.apps.changes.actions.publishing import bypass
from queueconf.web.common.refusals import Refused
from tests.web.cast import manifest_of
from tests.web.html import parsed, press, text_of
from tests.web.samples import setting

REASON = "The nightly load <b>is</b> stuck"


def test_it_is_recorded_wherever_the_revision_is_seen(cast, site_admin):
    cast.owner("owner1", "root.prod")
    change = cast.approved()
    page = press(site_admin, site_admin.get(change.get_absolute_url()), "Bypass and publish", {"reason": REASON})
    assert REASON in text_of(page, "//*[@id='bypassed']")
    assert REASON in text_of(site_admin.get("/clusters/alpha/revisions/"))
    assert cast.cluster.events.get(action="bypass").comment == REASON
    manifest = manifest_of(cast.latest)
    assert (manifest["approved"], manifest["bypass"]["user"], manifest["bypass"]["reason"]) == (
        False,
        "siteadmin1",
        REASON,
    )
    assert "An owner of root.prod must approve" in manifest["bypass"]["lacking"][0]
    members = zipfile.ZipFile(io.BytesIO(cast.latest.bundle))
    assert REASON in members.read("UNAPPROVED.txt").decode()
    assert "The nightly load &lt;b&gt;is" in members.read("report.html").decode()


def test_it_takes_an_admin_and_a_reason(cast):
    change = cast.in_review()
    with pytest.raises(PermissionDenied):
        bypass(cast.approver, change, seen=change.digest, reason=REASON)
    with pytest.raises(Refused, match="reason"):
        bypass(cast.cluster_admin, change, seen=change.digest, reason=" \n")


def test_it_gets_no_error_through(cast):
    change = cast.in_review(setting("99", name="capacity"))
    with pytest.raises(Refused, match="would not start"):
        bypass(cast.cluster_admin, change, seen=change.digest, reason=REASON)


def test_a_refusal_keeps_the_reason(cast, site_admin):
    page = site_admin.get(cast.in_review().get_absolute_url())
    cast.published(setting("7", name="priority"))
    page = press(site_admin, page, "Bypass and publish", {"reason": REASON})
    assert "Rebase it first" in text_of(page, "//*[@role='alert']")
    assert parsed(page).get_element_by_id("id_reason").value.strip() == REASON


def test_a_change_that_got_its_approval_meanwhile_is_simply_published(cast):
    change = cast.approved()
    revision = bypass(cast.cluster_admin, change, seen=change.digest, reason=REASON)
    assert (revision.approved, revision.bypass_reason) == (True, "")
