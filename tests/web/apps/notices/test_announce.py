import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django_tasks_db.models import DBTaskResult

from queueconf.web.apps.changes.notifications import announce
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.notices.models import Notice
from queueconf.web.apps.people import groups, users
from queueconf.web.apps.people.users import set_email, set_own_email
from queueconf.web.common.refusals import Refused
from tests.web.tasks import run_tasks


def test_one_call_is_one_webhook_and_one_email_each_and_only_the_worker_sends(cast, change, mailbox, receiver):
    announce(change, cast.editor, "request-review", "requested review", [cast.approver, cast.viewer, cast.approver])
    assert (mailbox.envelopes, receiver.calls) == ([], [])
    run_tasks()
    assert sorted(each.rcpt_tos for each in mailbox.envelopes) == [["approver1@example.com"], ["viewer1@example.com"]]
    assert len(receiver.calls) == 1


def test_nothing_is_kept_while_both_are_off(cast, change):
    announce(change, cast.editor, "comment", "commented", [cast.approver])
    assert not Notice.objects.exists()
    assert run_tasks() == 0


def test_an_action_that_is_rolled_back_announces_nothing(cast, change, mailbox, receiver):
    @transaction.atomic
    def action():
        announce(change, cast.editor, "publish", "published it", [cast.approver])
        assert DBTaskResult.objects.count() == 2
        raise Refused

    with pytest.raises(Refused):
        action()
    assert run_tasks() == 0
    assert (mailbox.envelopes, receiver.calls) == ([], [])


@pytest.mark.parametrize("when", ["before", "while it waits"])
@pytest.mark.parametrize(
    "leave",
    [
        lambda cast: users.deactivate(cast.site_admin, cast.approver),
        lambda cast: groups.delete_group(cast.site_admin, cast.group),
        lambda cast: set_own_email(cast.approver, "approver1@example.com", wants_mail=False),
        lambda cast: set_email(cast.site_admin, cast.approver, ""),
    ],
    ids=["deactivated", "no role", "turned off", "no address"],
)
def test_some_are_not_told(cast, change, mailbox, leave, when):
    if when == "before":
        leave(cast)
    announce(change, cast.editor, "comment", "commented", [cast.approver, cast.viewer, cast.outsider])
    if when != "before":
        leave(cast)
    run_tasks()
    assert mailbox.recipients == ["viewer1@example.com"]


def test_more_recipients_cost_the_action_no_more_queries(cast, change, mailbox, receiver):
    many = [cast.user(f"viewer{number}", Role.VIEWER, email=f"{number}@example.com") for number in range(2, 40)]
    counts = []
    for recipients in (many[:1], many[:1], many):
        with CaptureQueriesContext(connection) as queries:
            announce(change, None, "rebase", "rebased it", recipients)
        counts.append(len(queries))
    assert counts[1] == counts[2]
