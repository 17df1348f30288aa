import pytest

from queueconf.web.apps.changes.actions.drafting import edit
from queueconf.web.apps.changes.actions.reviewing import request_review
from queueconf.web.apps.changes.models import ChangeState
from queueconf.web.common.refusals import Refused
from tests.web.cast import afresh
from tests.web.html import press, text_of
from tests.web.samples import setting


def test_it_takes_a_title_and_says_who_can_approve(cast, editor):
    change = cast.draft()
    page = press(editor, editor.get(change.get_absolute_url()), "Request review", {"title": "More room"})
    assert (afresh(change).state, afresh(change).title) == (ChangeState.IN_REVIEW, "More room")
    assert "1 of: approver1, clusteradmin1, siteadmin1" in text_of(page)


def test_the_title_can_be_saved_alone(cast, editor):
    change = cast.draft()
    press(editor, editor.get(change.get_absolute_url()), "Only save", {"title": "More room"})
    assert (afresh(change).state, afresh(change).title) == (ChangeState.DRAFT, "More room")


def test_edits_that_cancel_out_are_not_reviewed(cast):
    change = cast.draft()
    change = edit(cast.editor, change, setting("2"), seen=change.digest)
    with pytest.raises(Refused, match="Nothing differs"):
        request_review(cast.editor, change, seen=change.digest)


def test_a_lone_admin_is_shown_the_ways_on(cast, site_admin):
    cast.cluster.grants.all().delete()
    page = text_of(site_admin.get(cast.draft(by=cast.site_admin).get_absolute_url()))
    assert "Invite a colleague" in page
    assert "download the file" in page
