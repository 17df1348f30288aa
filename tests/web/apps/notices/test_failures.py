from datetime import timedelta

import pytest
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from queueconf.web.apps.changes.notifications import announce
from queueconf.web.apps.notices import sending, webhook
from queueconf.web.apps.notices.actions import prune_notices
from queueconf.web.apps.notices.models import Delivery, Notice
from tests.web.apps.notices.servers import down, dripping, silent
from tests.web.tasks import end_pauses, run_tasks


@pytest.mark.parametrize(
    ("broken", "cause"),
    [(down, "Connection refused"), (silent, "did not answer in time"), (dripping, "did not answer in time")],
)
def test_what_a_broken_server_missed_arrives_once_it_is_back(
    cast, change, mailbox, receiver, mail_to, hook_to, monkeypatch, broken, cause
):
    with monkeypatch.context() as hurried, broken() as mail_port, broken() as hook_port:
        hurried.setattr(sending, "TIMEOUT_SECONDS", 0.3)
        mail_to(f"smtp://127.0.0.1:{mail_port}")
        hook_to(f"http://127.0.0.1:{hook_port}/")
        announce(change, cast.editor, "request-review", "requested review", [cast.approver])
        run_tasks()
    assert [each.problem.endswith(cause) for each in Delivery.with_failed_attempts()] == [True, True]
    mail_to(f"smtp://127.0.0.1:{mailbox.port}")
    hook_to(receiver.url)
    assert run_tasks() == 0
    end_pauses()
    run_tasks()
    assert (mailbox.recipients, len(receiver.calls)) == (["approver1@example.com"], 1)
    assert not Delivery.with_failed_attempts().exists()


def test_the_pauses_grow_outlast_a_weekend_and_end(change, receiver):
    receiver.status = 500
    announce(change, None, "rebase", "rebased it", [])
    pauses = []
    while run_tasks() and (waiting := DBTaskResult.objects.filter(status="READY").first()):
        pauses.append(waiting.run_after - waiting.enqueued_at)
        end_pauses()
    assert pauses[0] < timedelta(minutes=1)
    assert pauses[:-1] == sorted(pauses[:-1])
    assert sum(pauses, timedelta()) > timedelta(hours=64)
    assert (len(receiver.calls), Delivery.objects.get().outcome) == (10, "failed")


def test_a_delivery_that_is_purged_while_it_is_sent_stays_gone(change, receiver, monkeypatch):
    def purge_and_fail(delivery):
        Notice.objects.all().delete()
        raise sending.DeliveryFailed("Connection refused")

    monkeypatch.setattr(webhook, "send", purge_and_fail)
    announce(change, None, "rebase", "rebased it", [])
    assert run_tasks()
    assert not Delivery.objects.exists()
    assert not DBTaskResult.objects.exclude(status="SUCCESSFUL").exists()


def test_tasks_that_run_again_after_their_end_send_nothing_twice(cast, change, mailbox, receiver):
    announce(change, cast.editor, "comment", "commented", [cast.approver])
    count = run_tasks()
    DBTaskResult.objects.update(status="READY")
    assert run_tasks() == count
    assert (len(mailbox.envelopes), len(receiver.calls)) == (1, 1)


def test_a_worker_without_the_servers_settings_says_so_and_keeps_the_notice(cast, change, mailbox, receiver, settings):
    announce(change, cast.editor, "comment", "commented", [cast.approver])
    settings.MAIL_SERVER = settings.WEBHOOK = None
    run_tasks()
    assert sorted(Delivery.objects.values_list("outcome", "problem")) == [
        ("waiting", "The worker was started without QUEUECONF_SMTP_URL."),
        ("waiting", "The worker was started without QUEUECONF_WEBHOOK_URL."),
    ]


def test_old_notices_are_pruned(change, receiver):
    for days in (29, 31):
        announce(change, None, "rebase", str(days), [])
        Notice.objects.filter(summary=days).update(at=timezone.now() - timedelta(days=days))
    prune_notices()
    run_tasks()
    assert [each.payload["data"]["text"] for each in receiver.calls] == ["queueconf 29"]
