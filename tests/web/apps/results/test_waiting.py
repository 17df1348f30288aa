"""What pages and programs get while the worker makes a result, and when it cannot."""

import re
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from queueconf.core.text.inputs import InputError
from queueconf.evaluation.comparison import FindEffects
from queueconf.evaluation.evaluated_spec import CheckStart
from queueconf.evaluation.plans import PlanRollout
from queueconf.web.apps.background.models import Heartbeat
from queueconf.web.apps.background.task_queue import MOST_STARTS
from queueconf.web.apps.results import store
from queueconf.web.apps.results.models import FAILURE_KEPT, LEASE, UNASKED_KEPT, Result, key_of
from queueconf.web.apps.results.worker import claim
from tests.web.api.support import FIRST_CHANGE, Program, error_of
from tests.web.apps.results.support import BROWSER, CHANGE, VERDICT, spy, writers_locked_out
from tests.web.cast import afresh, client_of
from tests.web.html import parsed, press, text_of

PROBLEMS = "/clusters/alpha/latest/problems/"


def failing(error):
    def fail(*arguments):
        raise error

    return fail


def test_a_page_shows_progress_and_keeps_its_messages(cast, editor, worker):
    change = cast.draft()
    editor.post(f"{CHANGE}undo/", {"seen": change.digest})
    page = editor.get(CHANGE, headers=BROWSER)
    assert page.status_code == 202
    assert text_of(page, "//main//h1") == "Working out the effects…"
    assert parsed(page).xpath("//noscript/meta/@http-equiv") == ["refresh"]
    while worker.work():
        page = editor.get(CHANGE, headers=BROWSER)
    assert page.status_code == 200
    assert text_of(page).count("Undone:") == 1


def test_the_waiting_page_and_the_notices_say_what_waits_behind_what(cast, editor, worker):
    change = cast.draft()
    plan = PlanRollout(change.base.content, change.content)
    store.request(plan, deletions=0)
    claim(key_of(plan))
    editor.get(CHANGE, headers=BROWSER)
    Result.objects.update(since=timezone.now() - timedelta(seconds=130))
    page = editor.get(CHANGE, headers=BROWSER)
    assert (
        text_of(page, "//*[contains(@class, 'bar ')]") == f"Change 1: {change.title} Review changes Back to its queues"
    )
    assert text_of(page, "//nav/a[@aria-current]") == "Changes"
    assert re.search(r"Waiting for its turn for 1\d\d s, behind “Planning the rollout”", text_of(page))
    notices = text_of(client_of(cast.site_admin).get("/notices/"), "//*[@id='worker']")
    assert re.search("running Planning the rollout, for alpha since .* waiting Working out the effects, for", notices)
    assert notices.startswith("The worker behind running")


def test_asking_again_keeps_work_wanted_but_needs_no_write_lock(editor, worker):
    editor.get(PROBLEMS, headers=VERDICT)
    Result.objects.update(touched_at=(long_ago := timezone.now() - UNASKED_KEPT))
    with writers_locked_out():
        assert editor.get(PROBLEMS, headers=VERDICT).status_code == 202
    editor.get(PROBLEMS, headers=VERDICT)
    assert Result.objects.get().touched_at > long_ago


def test_the_workbench_opens_at_once_and_its_verdicts_follow(cast, editor, worker):
    cast.draft()
    for _ in range(8):
        assert "Checking every queue…" in text_of(editor.get(f"{CHANGE}queues/", headers=BROWSER))
    assert parsed(editor.get(f"{CHANGE}problems/", headers=VERDICT)).get("hx-trigger") == "load"
    assert worker.work() == ["CheckStart", "CheckRefresh"]
    assert "would start with this ✓ refresh accepted" in text_of(editor.get(f"{CHANGE}problems/", headers=VERDICT), ".")


def test_a_program_gets_the_answer_that_it_would_without_a_worker(cast, worker):
    program = Program(cast.editor)
    cast.draft()
    with worker.at_hand():
        answers = [program.read(f"{FIRST_CHANGE}/{part}") for part in ("findings", "diff")]
    assert sorted(worker.done) == ["CheckRefresh", "FindEffects", "PlanRollout", "PlanRollout"]
    worker.leave()
    assert answers == [program.read(f"{FIRST_CHANGE}/{part}") for part in ("findings", "diff")]


def test_a_form_that_needs_results_waits_and_saves_what_was_typed_once(cast, editor, worker):
    with worker.at_hand():
        change = cast.approved()
        press(editor, editor.get(CHANGE), "Publish", {"comment": "Out it goes."})
    assert "PlanRollout" in worker.done
    assert afresh(change).state == "published"
    assert [comment.text for comment in change.comments.all()] == ["Out it goes."]


def test_a_download_waits_for_its_file(cast, editor, worker):
    cast.draft()
    with worker.at_hand():
        assert editor.get(f"{CHANGE}download/bundle/", headers=BROWSER).content.startswith(b"PK")


def test_work_is_asked_for_once_the_write_lock_is_free(editor, worker):
    with writers_locked_out():
        assert editor.get(PROBLEMS, headers=VERDICT).status_code == 202
    assert editor.get(PROBLEMS, headers=VERDICT).status_code == 202
    assert worker.work() == ["CheckStart"]


def test_a_failure_is_shown_and_later_tried_again(cast, editor, worker, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(CheckStart, "compute", failing(KeyError("hunter2")))
        editor.get(PROBLEMS, headers=VERDICT)
        worker.work()
    verdict = editor.get(PROBLEMS, headers=VERDICT)
    assert "The check failed" in verdict.text
    assert "hx-trigger" not in verdict.text
    assert client_of(cast.editor, raise_request_exception=False).get(PROBLEMS, headers=BROWSER).status_code == 500
    Result.objects.update(touched_at=timezone.now() - 2 * FAILURE_KEPT)
    with worker.at_hand():
        assert "would start with this" in text_of(editor.get(PROBLEMS))


def test_input_that_the_work_refuses_is_reported_as_that(cast, worker, monkeypatch):
    monkeypatch.setattr(PlanRollout, "compute", failing(InputError("No such thing.", file="a.xml")))
    cast.draft()
    with worker.at_hand():
        assert error_of(Program(cast.editor).get(f"{FIRST_CHANGE}/diff"), 422, "invalid") == "a.xml: No such thing."


def test_work_that_keeps_killing_the_worker_is_given_up(editor, worker):
    editor.get(PROBLEMS, headers=VERDICT)
    key = Result.objects.get().key
    for _ in range(MOST_STARTS):
        assert claim(key)
        assert not claim(key)
        Result.objects.update(touched_at=timezone.now() - 2 * LEASE)
    assert not worker.work()
    assert "The check failed" in editor.get(PROBLEMS, headers=VERDICT).text


@pytest.mark.parametrize("why", ["it has gone", "it runs other code", "nothing can be written", "it cannot store"])
def test_a_request_does_the_work_itself_if_the_worker_cannot(cast, worker, monkeypatch, why):
    change, computed = cast.draft(), spy(monkeypatch, FindEffects, "compute")
    if why == "it has gone":
        store.request(FindEffects(change.base.content, change.content, ()), deletions=0)
        Heartbeat.objects.all().delete()
    elif why == "it runs other code":
        Heartbeat.objects.update(worker_id="other")
    elif why == "nothing can be written":
        monkeypatch.setattr(store, "impatient_transaction", lambda **_: failing(OperationalError("It is full."))())
    else:
        monkeypatch.setattr(FindEffects, "to_stored", lambda self, value: object())
    with worker.at_hand():
        assert [row.path for row in change.impact.rows] == ["root.prod.etl"]
    assert len(computed) == 1 + len(worker.done) == (2 if why == "it cannot store" else 1)
