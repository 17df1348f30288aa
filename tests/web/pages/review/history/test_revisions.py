"""Tests the pages that list and compare revisions."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from queueconf.web.apps.changes.actions.publishing import bypass
from queueconf.web.apps.rollout.actions import deployed_revision
from tests.web.cast import client_of
from tests.web.html import link_to, press, text_of, with_class
from tests.web.pages.review.history.support import publish_directly
from tests.web.samples import setting

HISTORY = "/clusters/alpha/revisions/"


def row(response, number):
    return text_of(response, f"//tr[th/a='Revision {number}']")


def test_it_says_how_each_revision_was_approved(cast, editor):
    cast.published()
    urgent = cast.in_review(setting("4"))
    bypass(cast.cluster_admin, urgent, seen=urgent.digest, reason="The <night> run is stuck")
    response = editor.get(HISTORY)
    assert "not reviewed" in row(response, 1)
    assert "approved by approver1" in row(response, 2)
    assert "approvals bypassed The <night> run is stuck" in row(response, 3)
    assert text_of(response, with_class("bypassed")) == row(response, 3)


def test_an_admin_marks_an_older_revision_and_clears_the_mark(cast):
    admin, first = client_of(cast.cluster_admin), cast.latest
    page = admin.get(HISTORY)
    cast.published()
    page = press(admin, page, "Mark as deployed")
    assert deployed_revision(cast.cluster) == first
    assert row(page, 1).startswith("Revision 1 deployed")
    assert "runs revision 1, 1 behind the latest" in text_of(page, "//*[@id='deployed']")
    assert link_to(page, "Plan the rollout") == "/clusters/alpha/revisions/2/rollout/"
    assert "No revision is marked" in text_of(press(admin, page, "Clear the deployed mark"), "//*[@id='deployed']")


def test_a_viewer_is_offered_nothing_that_they_may_not_do(cast):
    cast.published()
    offers = ("Mark as deployed", "Roll back", "Upload an edited file")
    for user, offered in ((cast.viewer, False), (cast.cluster_admin, True)):
        text = text_of(client_of(user).get(HISTORY))
        assert [offer in text for offer in offers] == [offered] * 3


def test_more_revisions_take_no_more_queries(cast, editor, django_assert_num_queries):
    cast.published()
    with CaptureQueriesContext(connection) as few:
        editor.get(HISTORY)
    expected = len(few)
    for number in range(55):
        publish_directly(cast, setting(str(number)))
    editor.get(HISTORY)  # The latest spec is read once, and then cached.
    with django_assert_num_queries(expected):
        response = editor.get(HISTORY)
    assert row(editor.get(HISTORY + link_to(response, "Next")), 1)
