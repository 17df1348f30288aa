"""The worker as `queueconf serve` and `queueconf worker` run it."""

import os
import signal
import subprocess

import pytest
from standardwebhooks import Webhook

from tests.web.apps.notices.servers import SECRET, SENDER, mail_server, webhook_receiver
from tests.web.serving import QUEUECONF, environment, run, serving
from tests.web.tasks import eventually
from tests.web.visitor import Visitor

pytestmark = pytest.mark.needs("ps")
CHANGE = "/clusters/warehouse/changes/1/"


def admin_of(served):
    return Visitor(served.first_admin_link, username="admin1")


def processes():
    """The parent of each living process."""
    listed = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True)
    return {int(pid): int(parent) for pid, parent, state in map(str.split, listed.splitlines()) if state[0] != "Z"}


def worker_of(served):
    """A child of the process that serves the pages."""
    parents = processes()
    return next((pid for pid, parent in parents.items() if parents.get(parent) == served.process.pid), None)


def hooked_to(receiver):
    return {"QUEUECONF_WEBHOOK_URL": receiver.url, "QUEUECONF_WEBHOOK_SECRET": SECRET, "no_proxy": "*"}


def take_a_change_to_publishing(admin):
    admin.post("/email/", email="admin1@example.com", wants_mail="on")
    admin.open("/clusters/warehouse/access/").press("Make a link", **{"colleague-username": "approver1"})
    approver = Visitor(admin.value_of("link"))
    approver.post("/email/", email="approver1@example.com", wants_mail="on")
    admin.open("/clusters/warehouse/")
    admin.post(admin.url, form="key", seen=admin.value_of("seen"), **{"key-name": "max-parallel-apps", "key-text": "7"})
    admin.open(CHANGE).press("Request review", title="Fewer at once")
    approver.open(CHANGE).press("Request changes", comment="Why?")
    admin.open(CHANGE).press("Request review")
    approver.open(CHANGE).press("Approve")
    admin.open(CHANGE).press("Publish")
    assert "Published as revision 2" in admin.page.text_content()


def test_a_review_is_announced_in_full_despite_a_hanging_receiver_and_a_killed_worker(tmp_path):
    with mail_server() as mailbox, webhook_receiver() as receiver:
        variables = {"QUEUECONF_SMTP_URL": f"smtp://127.0.0.1:{mailbox.port}", "QUEUECONF_MAIL_FROM": SENDER}
        receiver.answering.clear()
        with serving(tmp_path, "--example", variables=variables | hooked_to(receiver)) as served:
            os.kill(eventually(lambda: worker_of(served)), signal.SIGKILL)
            take_a_change_to_publishing(admin_of(served))
            eventually(lambda: len(mailbox.messages) == 5)
            receiver.answering.set()
            eventually(lambda: len({each.payload["id"] for each in receiver.calls}) == 5)
    assert [(each["To"], each["Subject"]) for each in mailbox.messages] == [
        (f"{user}@example.com", f"[warehouse] {what}: Fewer at once (change 1)")
        for user, what in [
            ("approver1", "Review requested"),
            ("admin1", "Changes requested"),
            ("approver1", "Review requested"),
            ("admin1", "Approved"),
            ("approver1", "Published"),
        ]
    ]
    assert all(served.url + CHANGE in each.get_content().splitlines() for each in mailbox.messages)
    verified = [Webhook(SECRET).verify(each.body, each.headers) for each in receiver.calls]
    assert [kind for _, kind in sorted({(each["timestamp"], each["type"]) for each in verified})] == [
        f"change.{deed}"
        for deed in ("review_requested", "changes_requested", "review_requested", "approved", "published")
    ]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda each: each.name)
def test_the_worker_ends_with_the_server_and_the_next_finishes_its_task(tmp_path, ending):
    with webhook_receiver() as receiver:
        receiver.answering.clear()
        with serving(tmp_path, variables=hooked_to(receiver)) as served:
            admin_of(served).post("/notices/test-webhook/")
            eventually(lambda: receiver.calls)
            worker = worker_of(served)
            assert worker
            served.process.send_signal(ending)
            served.process.wait()
            assert ending == signal.SIGKILL or worker not in processes()
            eventually(lambda: worker not in processes())
        receiver.answering.set()
        variables = environment(tmp_path / "data") | hooked_to(receiver)
        with subprocess.Popen([QUEUECONF, "worker"], env=variables, stdin=subprocess.DEVNULL) as alone:
            try:
                eventually(lambda: len(receiver.calls) == 2)
            finally:
                alone.terminate()
    assert alone.returncode == 0
    assert receiver.calls[0].body == receiver.calls[1].body


def test_a_worker_does_not_start_a_new_installation(tmp_path):
    result = run("worker", folder=tmp_path)
    assert result.returncode == 2
    assert "There is no installation" in result.stderr
