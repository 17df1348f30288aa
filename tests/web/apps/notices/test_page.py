import re
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.background.models import Heartbeat
from queueconf.web.apps.background.task_queue import record_heartbeat
from queueconf.web.apps.changes.notifications import announce
from queueconf.web.apps.notices import actions
from queueconf.web.apps.notices.models import Delivery
from tests.web.apps.notices.servers import SECRET
from tests.web.html import press, text_of
from tests.web.tasks import end_pauses, run_tasks


def part(client, name, query=""):
    return text_of(client.get(f"/notices/{query}"), f"//*[@id='{name}']")


def test_it_says_how_to_turn_on_what_is_off(site_admin):
    assert re.search(r"\boff\b.*QUEUECONF_SMTP_URL", part(site_admin, "email"))
    assert "QUEUECONF_WEBHOOK_URL" in part(site_admin, "webhook")
    assert "Email is off." in text_of(site_admin.post("/notices/test-email/", follow=True))
    assert "The webhook is off." in text_of(site_admin.post("/notices/test-webhook/", follow=True))
    assert run_tasks() == 0


def test_it_shows_no_secret(site_admin, receiver, mail_to):
    mail_to("smtps://queues:private-password@mail.example.com")
    page = site_admin.get("/notices/")
    assert "through mail.example.com on port 465, encrypted" in text_of(page)
    assert not any(secret in page.text for secret in ("private-token", "private-password", SECRET[6:]))


def test_tests_are_sent_once_audited_and_their_outcome_shown(site_admin, change, mailbox, receiver):
    receiver.status = 404
    press(site_admin, site_admin.get("/notices/"), "Send me a test email")
    press(site_admin, site_admin.get("/notices/"), "Send a test to the webhook")
    assert part(site_admin, "deliveries").count("queued") == 2
    run_tasks()
    assert mailbox.recipients == ["siteadmin1@example.com"]
    assert receiver.calls[0].payload["type"] == "webhook.test"
    assert "siteadmin1 sent" in part(site_admin, "deliveries")
    assert "the webhook failed The receiver answered 404." in part(site_admin, "deliveries")
    assert "siteadmin1" not in part(site_admin, "deliveries", "?show=undelivered")
    assert Event.objects.filter(actor="siteadmin1", action__in=["test-email", "test-webhook"]).count() == 2


def test_what_failed_can_be_tried_again_and_arrives_once(site_admin, change, receiver):
    for receiver.status in (410, 503):
        announce(change, None, "rebase", "rebased it", [])
        run_tasks()
    assert "will be tried again" in part(site_admin, "deliveries")
    receiver.status = 200
    receiver.calls.clear()
    page = site_admin.get("/notices/")
    for _ in range(2):
        assert "2 deliveries are queued again." in text_of(press(site_admin, page, "Try again now"))
    run_tasks()
    end_pauses()
    run_tasks()
    assert sorted(each.payload["id"] for each in receiver.calls) == sorted(
        str(each.pk) for each in Delivery.objects.all()
    )
    assert "There is nothing to try again." in text_of(press(site_admin, page, "Try again now"))


def test_it_says_whether_the_worker_keeps_up(site_admin, change, receiver):
    assert "not running" in part(site_admin, "worker")
    record_heartbeat("one")
    announce(change, None, "rebase", "rebased it", [])
    assert "keeping up 1 task is waiting" in part(site_admin, "worker")
    long_ago = timezone.now() - timedelta(minutes=5)
    DBTaskResult.objects.update(enqueued_at=long_ago)
    assert "behind" in part(site_admin, "worker")
    DBTaskResult.objects.update(run_after=timezone.now())
    assert "keeping up" in part(site_admin, "worker")
    Heartbeat.objects.update(at=long_ago)
    assert "It was last heard from" in part(site_admin, "worker")


def test_a_task_that_raised_is_listed(site_admin, change, receiver):
    announce(change, None, "rebase", "rebased it", [])
    DBTaskResult.objects.get().set_failed(ValueError("<b>no</b>"))
    assert "ValueError: <b>no</b>" in part(site_admin, "failed-tasks")


def test_a_long_list_is_paged_at_a_constant_cost(cast, site_admin, change, mailbox, receiver):
    counts = []
    for _ in range(2):
        for _ in range(20):
            announce(change, None, "rebase", "rebased it", [cast.editor])
        with CaptureQueriesContext(connection) as queries:
            shown = part(site_admin, "deliveries")
        counts.append(len(queries))
    assert "1–50 of 80" in shown
    assert counts[0] == counts[1]


@pytest.mark.parametrize("action", [actions.send_test_email, actions.send_test_webhook, actions.retry_deliveries])
def test_the_actions_are_for_site_admins(cast, action):
    with pytest.raises(PermissionDenied):
        action(cast.cluster_admin)
