import pytest
from django.core.exceptions import PermissionDenied

from queueconf.web.apps.changes.actions.drafting import edit, undo
from queueconf.web.apps.changes.actions.reviewing import approve, request_review
from queueconf.web.apps.changes.models import ChangeState
from queueconf.web.common.refusals import Refused
from tests.web.cast import client_of
from tests.web.html import parsed, press, text_of
from tests.web.samples import setting


def test_it_records_who_approved_which_content(cast):
    change = cast.approved()
    approval = change.approvals.get()
    assert (change.state, approval.user, approval.digest) == (ChangeState.APPROVED, cast.approver, change.digest)


@pytest.mark.parametrize("who", ["approver", "site_admin"])
def test_the_author_may_not(cast, who):
    change = cast.in_review(by=getattr(cast, who))
    with pytest.raises(Refused, match="someone else"):
        approve(change.author, change, seen=change.digest)


def test_nor_may_someone_whose_edit_was_undone(cast):
    change = cast.draft()
    edited = edit(cast.approver, change, setting("4"), seen=change.digest)
    undo(cast.editor, edited, seen=edited.digest)
    request_review(cast.editor, change, seen=change.digest)
    with pytest.raises(Refused, match="someone else"):
        approve(cast.approver, change, seen=change.digest)


def test_it_binds_to_what_was_on_screen(cast):
    change, client = cast.in_review(), client_of(cast.approver)
    on_screen = client.get(change.get_absolute_url())
    edited = edit(cast.editor, change, setting("40"), seen=change.digest)
    request_review(cast.editor, edited, seen=edited.digest)
    page = press(client, on_screen, "Approve", {"comment": "Fine by me"})
    assert "edited elsewhere" in text_of(page)
    assert parsed(page).get_element_by_id("id_comment").value.strip() == "Fine by me"
    assert not change.approvals.exists()


def test_a_draft_is_not_approved(cast):
    change = cast.draft()
    with pytest.raises(Refused, match="not been requested"):
        approve(cast.approver, change, seen=change.digest)


def test_an_editor_may_not(cast):
    change = cast.in_review(by=cast.cluster_admin)
    with pytest.raises(PermissionDenied):
        approve(cast.editor, change, seen=change.digest)
