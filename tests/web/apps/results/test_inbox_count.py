"""The home page counts the waiting changes without working anything out."""

import pytest

from queueconf.evaluation import cache
from queueconf.web.apps.changes.actions import reviewing
from queueconf.web.apps.changes.inbox import count_actionable, count_waiting, inbox_sections
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.results.models import Result
from tests.web.cast import client_of
from tests.web.html import text_of
from tests.web.samples import setting


def test_it_agrees_with_the_inbox_after_a_restart_or_an_upgrade(cast, all_is_large):
    owned, elsewhere = setting("1"), setting("3", "root.default")
    for edits in (owned, elsewhere, setting("99", name="capacity")):
        cast.in_review(edits)
    cast.approved(owned)
    cast.approved(elsewhere)
    sent_back = cast.in_review(elsewhere)
    reviewing.request_changes(cast.approver, sent_back, seen=sent_back.digest, comment="No.")
    # The owner is named after the requests for review.
    people = [cast.editor, cast.approver, cast.owner("owner1", "root.prod"), cast.user("approver2", Role.APPROVER)]
    expected = [count_actionable(inbox_sections(user)) for user in people]
    assert expected == [3, 1, 4, 1]
    cache.clear_all()
    Result.objects.all().delete()
    assert [count_waiting(user) for user in people] == expected
    assert "4 changes wait for you" in text_of(client_of(people[2]).get("/"))
    assert not cache._entries
    assert not Result.objects.exists()


@pytest.mark.parametrize("stage", ["in_review", "approved"])
def test_a_change_from_an_earlier_version_is_counted_by_its_state(cast, stage):
    owner = cast.owner("owner1", "root.prod")
    getattr(cast, stage)(setting("1"))
    Change.objects.update(inbox_summary={})
    assert [count_waiting(user) for user in (cast.editor, owner)] == [0, 1]
