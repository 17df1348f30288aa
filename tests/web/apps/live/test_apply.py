import re

import pytest
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from queueconf.core import edits
from queueconf.core.spec.model import Address, Section, Site
from queueconf.core.text.inputs import InputError
from queueconf.web.apps.backup import restoring
from queueconf.web.apps.live import apply_actions, apply_worker, connection_actions
from queueconf.web.apps.live.models import MAX_READING_AGE, Apply, Connection
from queueconf.web.apps.rollout.actions import clear_deployed, deployed_revision, mark_deployed
from queueconf.web.common.refusals import Refused, Stale
from tests.web.apps.live.standin import answering
from tests.web.apps.live.support import LIVE, WITHOUT_STREAMING, connected, pulled, started, worked_on
from tests.web.cast import afresh
from tests.web.html import answer, link_to, press, text_of
from tests.web.samples import KEYS, setting

PUT = "PUT", "scheduler-conf"


@pytest.fixture
def target(cast, standin):
    return cast.published(WITHOUT_STREAMING).revision


@pytest.fixture
def draining(cast, standin, target):
    standin.applications["root.prod.streaming"] = 2
    return worked_on(started(cast, target))


def test_it_waits_for_the_drain_and_marks_the_revision(cast, standin, target, draining):
    assert (draining.state, draining.step, standin.puts) == ("running", 2, 1)
    assert worked_on(draining).remark == "Waiting for 2 applications in root.prod.streaming."
    assert deployed_revision(cast.cluster).number == 1
    standin.applications.clear()
    assert (worked_on(draining).state, standin.puts) == ("done", 2)
    assert deployed_revision(cast.cluster) == target
    assert pulled(cast).drift.differences == ()
    events = cast.cluster.events.filter(summary__contains="apply 1").order_by("pk")
    assert [each.action for each in events] == [
        *("start-apply", "send-step", "finish-step", "finish-step", "send-step", "finish-step", "finish-apply")
    ]
    assert "<value>STOPPED</value>" in events[1].comment


def test_drift_before_the_first_step_sends_nothing(cast, standin, target):
    apply = started(cast, target)
    standin.keys["root.default.priority"] = "1"
    assert re.search(r"drifted before step 1\b.* priority of root\.default\.$", worked_on(apply).remark)
    assert standin.puts == 0


def test_drift_during_a_drain_pauses_it_until_that_is_undone(cast, standin, draining):
    standin.keys["root.default.priority"] = "1"
    standin.applications.clear()
    assert (worked_on(draining).state, standin.puts) == ("paused", 1)
    assert worked_on(apply_actions.resume(cast.cluster_admin, cast.cluster, 1)).state == "paused"
    del standin.keys["root.default.priority"]
    assert worked_on(apply_actions.resume(cast.cluster_admin, cast.cluster, 1)).state == "done"


def test_a_step_that_does_not_read_back_is_not_counted(cast, standin, target):
    standin.instead[PUT] = answering(200)
    apply = worked_on(started(cast, target))
    assert (apply.state, apply.steps_done, standin.puts) == ("paused", 0, 1)
    assert re.search(r"Step 1 .*does not read back.* state of root\.prod\.streaming\.$", apply.remark)


@pytest.mark.parametrize("arrives", [True, False])
def test_a_step_without_an_answer_is_sent_again(cast, standin, target, arrives):
    standin.instead[PUT] = lambda handler: arrives and standin.put(handler.body)
    apply = worked_on(started(cast, target))
    assert (apply.state, apply.sending) == ("running", "unanswered")
    standin.instead.clear()
    assert (worked_on(apply).state, standin.puts) == ("done", 3)


@pytest.mark.parametrize(("is_taken_back", "state", "deployed"), [(True, "paused", 1), (False, "done", 2)])
def test_keys_that_show_before_the_answer_prove_nothing(cast, standin, is_taken_back, state, deployed):
    def refuse(handler):
        standin.keys = dict(KEYS) if is_taken_back else standin.keys
        handler.answer(400, "Failed to re-init queues")

    standin.instead[PUT] = lambda handler: standin.put(handler.body)
    apply = worked_on(started(cast, cast.published(setting("3")).revision))
    standin.instead[PUT] = refuse
    assert (worked_on(apply).state, deployed_revision(cast.cluster).number) == (state, deployed)


def test_it_pauses_when_the_cluster_stays_away(standin, draining):
    standin.instead["GET", "scheduler"] = answering(503, "Starting")
    assert worked_on(draining).remark.endswith("on /scheduler: Starting. Trying again.")
    Apply.objects.update(unreachable_since=timezone.now() - apply_worker.UNREACHABLE_TIMEOUT)
    assert worked_on(draining).state == "paused"
    assert not DBTaskResult.objects.filter(status="READY").exists()


def test_a_task_that_runs_twice_does_nothing(standin, draining):
    standin.requests.clear()
    apply_worker.advance_apply.call(draining.pk, draining.turn - 1)
    assert standin.requests == []


def test_one_whose_task_is_lost_can_be_resumed(standin, draining, admin, cast):
    with pytest.raises(Refused, match="under way"):
        apply_actions.resume(cast.cluster_admin, cast.cluster, 1)
    DBTaskResult.objects.all().delete()
    standin.applications.clear()
    page = admin.get(draining.get_absolute_url())
    assert "No background task is left for it" in text_of(page)
    press(admin, page, "Resume")
    assert worked_on(draining).state == "done"


def test_a_stopped_one_sends_no_more_and_can_be_taken_back(cast, standin, draining, admin):
    first = cast.cluster.revisions.get(number=1)
    question = press(admin, admin.get("/clusters/alpha/live/progress/?apply=1"), "Stop")
    assert afresh(draining).state == draining.state
    assert "Apply 1 is stopped." in text_of(answer(admin, question, "Stop"))
    standin.applications.clear()
    assert (worked_on(draining).steps_done, standin.puts) == (1, 1)
    with pytest.raises(Refused, match="has drifted from revision 1"):
        started(cast, first)
    back = worked_on(started(cast, first, overwrite=True))
    assert [each.kind for each in back.procedure.moves] == ["start", "apply"]
    assert (back.state, standin.keys) == ("done", KEYS)
    assert cast.cluster.events.filter(action="start-apply").last().comment == "state of root.prod.streaming: STOPPED"


def test_a_step_that_is_on_its_way_is_read_back_before_it_stops(cast, standin, target, monkeypatch):
    connector = target.content.scheduler.connector
    send = connector.send

    def send_late(*arguments):
        assert apply_actions.stop(cast.cluster_admin, cast.cluster, 1).state == "stopping"
        send(*arguments)

    monkeypatch.setattr(connector, "send", send_late)
    apply = worked_on(started(cast, target))
    assert (apply.state, apply.steps_done, apply.remark, standin.puts) == ("stopped", 1, "", 1)


def test_it_goes_on_only_for_an_admin(cast, standin, draining):
    cast.cluster_admin.grants.update(role=30)
    standin.applications.clear()
    assert worked_on(draining).remark.startswith("clusteradmin1 is no longer an admin")
    assert standin.puts == 1
    for action in (apply_actions.resume, apply_actions.stop):
        with pytest.raises(PermissionDenied):
            action(cast.cluster_admin, cast.cluster, 1)
    assert worked_on(apply_actions.resume(cast.site_admin, cast.cluster, 1)).state == "done"


def test_there_is_one_at_a_time(cast, standin, target, draining):
    with pytest.raises(Refused, match="only one at a time"):
        started(cast, target)
    with pytest.raises(IntegrityError, match="cluster_id"), transaction.atomic():
        cast.cluster.applies.create(number=2, revision=target, started_by=cast.editor, actor=cast.editor)
    with pytest.raises(Refused, match="under way"):
        connected(cast, standin.address)
    with pytest.raises(Refused, match="not over"):
        connection_actions.disconnect(cast.site_admin, cast.cluster)


def test_only_what_was_on_the_screen_is_started(cast, standin, target):
    pulled(cast)
    seen = apply_actions.confirmation_digest(*apply_actions.plan_apply(afresh(cast.cluster), target))
    with pytest.raises(PermissionDenied):
        apply_actions.start(cast.approver, target, seen=seen)
    standin.keys["root.default.priority"] = "1"
    pulled(cast)
    with pytest.raises(Stale):
        apply_actions.start(cast.cluster_admin, target, seen=seen, overwrite=True)
    assert not Apply.objects.exists()


def test_the_page_says_what_is_missing(cast, standin, target, admin):
    def says():
        return text_of(admin.get(f"{LIVE}apply/"), "//*[@role='alert']")

    assert "has not been read yet" in says()
    pulled(cast)
    Connection.objects.update(read_at=timezone.now() - MAX_READING_AGE)
    assert "read it again first" in says()
    pulled(cast)
    clear_deployed(cast.cluster_admin, cast.cluster, seen=1)
    assert "No revision is marked as deployed" in says()


@pytest.mark.parametrize(
    ("section", "name", "value", "message"),
    [
        (Section.SETTINGS, "legacy-queue-mode.enabled", "false", "Only a restart will do"),
        (Section.SITE, "yarn.cluster.max-application-priority", "5", "cannot change the ResourceManager's files"),
    ],
)
def test_what_the_api_cannot_do_is_refused(cast, standin, section, name, value, message):
    mark_deployed(cast.cluster_admin, cast.published([edits.SetSite(site=Site())]).revision)
    revision = cast.published([edits.SetValue(at=Address(section=section, name=name), value=value)]).revision
    with pytest.raises(InputError, match=message):
        started(cast, revision)


def test_a_revision_that_the_cluster_runs_is_not_sent(cast, standin):
    revision = cast.published(setting("3")).revision
    standin.keys["root.prod.etl.user-limit-factor"] = "3"
    with pytest.raises(Refused, match="runs revision 2 already"):
        started(cast, revision)


def test_a_restore_pauses_it_until_an_admin_resumes(cast, standin, draining):
    restoring._cancel_pending_work()
    assert (afresh(draining).state, afresh(draining).remark) == ("paused", restoring.NOT_APPLIED)
    standin.applications.clear()
    assert worked_on(apply_actions.resume(cast.cluster_admin, cast.cluster, 1)).state == "done"


def test_the_mark_stays_until_it_is_over(cast, target, draining, admin):
    page = press(admin, admin.get("/clusters/alpha/latest/rollout/"), "Mark revision 2 as deployed")
    assert "Apply 1 is not over" in text_of(page)
    with pytest.raises(Refused, match="Apply 1 is not over"):
        clear_deployed(cast.cluster_admin, cast.cluster, seen=1)
    assert deployed_revision(cast.cluster).number == 1
    apply_actions.stop(cast.cluster_admin, cast.cluster, 1)
    mark_deployed(cast.cluster_admin, target)


@pytest.mark.parametrize(
    ("query", "number"), [({}, 2), ({"way": "back"}, 1), ({"way": "back", "after": "1"}, 1)], ids=str
)
def test_a_rollout_page_applies_the_revision_that_its_steps_lead_to(cast, target, admin, query, number):
    pulled(cast)
    page = admin.get("/clusters/alpha/latest/rollout/", query)
    assert text_of(page).count("Apply revision") == 1
    assert text_of(press(admin, page, f"Apply revision {number}…"), "//h1").startswith(f"Apply revision {number}:")


@pytest.mark.parametrize(("change", "is_said"), [(WITHOUT_STREAMING, True), (setting("3"), False)])
def test_removed_keys_must_leave_the_file_too(cast, standin, admin, change, is_said):
    apply = worked_on(started(cast, cast.published(change).revision))
    assert apply.state == "done"
    assert ("would bring back the removed keys" in text_of(admin.get(apply.get_absolute_url()))) == is_said


def test_the_live_page_has_the_way_back_once_there_is_one(cast, standin, admin):
    pulled(cast)
    revision = cast.published(setting("3")).revision
    assert "The way back" not in text_of(admin.get(LIVE))
    worked_on(started(cast, revision))
    back = admin.get(link_to(admin.get(LIVE), "The way back"))
    press(admin, press(admin, back, "Apply revision 1…"), "Apply to alpha")
    assert (worked_on(Apply.objects.get(number=2)).state, standin.keys) == ("done", KEYS)
