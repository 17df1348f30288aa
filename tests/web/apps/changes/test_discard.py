import pytest
from django.core.exceptions import PermissionDenied

from queueconf.web.apps.changes.actions.closing import discard
from queueconf.web.apps.changes.actions.publishing import publish
from queueconf.web.apps.changes.models import ChangeState
from queueconf.web.common.refusals import Refused
from tests.web.cast import afresh
from tests.web.html import press


@pytest.mark.parametrize("who", ["editor", "cluster_admin"])
def test_the_author_or_an_admin_discards(cast, who):
    change = cast.approved()
    assert discard(getattr(cast, who), change, seen=change.digest).state == ChangeState.CLOSED
    with pytest.raises(Refused, match="has been closed"):
        publish(cast.editor, change, seen=change.digest)


def test_nobody_else_does(cast):
    change = cast.draft()
    with pytest.raises(PermissionDenied):
        discard(cast.approver, change, seen=change.digest)


def test_the_cluster_opens_on_ones_draft_until_it_is_discarded(cast, editor):
    change = cast.draft()
    assert editor.get("/clusters/alpha/")["Location"] == "/clusters/alpha/changes/1/queues/"
    discard(cast.editor, change, seen=change.digest)
    assert editor.get("/clusters/alpha/")["Location"] == "/clusters/alpha/latest/queues/"


def test_it_reopens_as_a_draft_with_its_edits_and_no_approval(cast, editor):
    change = cast.approved()
    discard(cast.editor, change, seen=change.digest)
    press(editor, editor.get(change.get_absolute_url()), "Reopen as a draft")
    reopened = afresh(change)
    assert (reopened.state, reopened.digest, reopened.approvals.get().voided) == (
        ChangeState.DRAFT,
        change.digest,
        True,
    )
