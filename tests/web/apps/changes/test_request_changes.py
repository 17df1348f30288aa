import pytest

from queueconf.web.apps.changes.actions.publishing import publish
from queueconf.web.apps.changes.actions.reviewing import request_changes, request_review
from queueconf.web.apps.changes.models import ChangeState
from queueconf.web.common.refusals import Refused
from tests.web.html import text_of


def test_it_voids_an_approval_and_the_author_sees_why(cast, editor):
    change = cast.approved()
    request_changes(cast.cluster_admin, change, seen=change.digest, comment="Too generous")
    assert "Too generous" in text_of(editor.get(change.get_absolute_url()))
    with pytest.raises(Refused, match="asked for changes"):
        publish(cast.editor, change, seen=change.digest)
    assert request_review(cast.editor, change, seen=change.digest).state == ChangeState.IN_REVIEW


def test_it_needs_a_reason(cast):
    change = cast.in_review()
    with pytest.raises(Refused, match="what should change"):
        request_changes(cast.approver, change, seen=change.digest, comment=" ")
