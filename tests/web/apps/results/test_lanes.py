"""The worker's own threads: long work holds up only what is in its lane."""

import logging
import threading
import time
from contextlib import contextmanager

import pytest
from django.db import connections
from django.utils import timezone

from queueconf.core.workloads.jobs import JobEnding, JobReplay
from queueconf.evaluation import work
from queueconf.evaluation.comparison import FindEffects
from queueconf.evaluation.evaluated_spec import CheckStart
from queueconf.evaluation.plans import PlanRollout
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.job_replay.run import PlayJobs
from queueconf.web.apps.results import store, worker
from queueconf.web.apps.results.models import UNASKED_KEPT, Result
from queueconf.web.apps.results.worker import ResultMaker
from tests.web.samples import setting, xml
from tests.web.tasks import eventually


@pytest.fixture
def maker(cast, all_is_large, monkeypatch):
    monkeypatch.setitem(connections.settings, "default", connections["default"].settings_dict)
    monkeypatch.setattr(work, "_runner", None)
    return ResultMaker()


@contextmanager
def plans_held(monkeypatch):
    may_end, plan = threading.Event(), PlanRollout.compute
    monkeypatch.setattr(PlanRollout, "compute", lambda self: may_end.wait() and plan(self))
    try:
        yield
    finally:
        may_end.set()


def ask(*asked):
    for each in asked:
        store.request(each, deletions=0)
    return asked


def reach(maker, asked, *states):
    def has_reached():
        maker.step()
        return tuple((row := store.find(each)) and row.state for each in asked) == states

    eventually(has_reached)


def test_a_long_plan_delays_neither_a_verdict_nor_another_cluster(cast, maker, monkeypatch, caplog):
    caplog.set_level(logging.INFO, worker.__name__)
    change, other = cast.draft(), cast.other_cluster(xml({"root.prod.priority": "1"})).latest.content
    old, new = change.base.content, change.content
    asked = ask(PlanRollout(old, new), FindEffects(old, new, ()), CheckStart(new), FindEffects(other, other, ()))
    with plans_held(monkeypatch):
        reach(maker, asked, "running", "waiting", "done", "done")
    reach(maker, asked, *["done"] * 4)
    assert set(Result.objects.values_list("starts", flat=True)) == {1}
    assert "Checking every queue, for alpha: done after " in caplog.text


def test_a_replay_has_its_own_lane_and_rests_only_while_other_work_runs(cast, maker, monkeypatch):
    may_end, rested, sleep = threading.Event(), threading.Event(), time.sleep

    def play(self):
        while not may_end.wait(0.005):
            work.progress_listener.get()(0.5)
        return "played"

    def note_rest(seconds):
        if isinstance(threading.current_thread(), worker.WorkThread):
            rested.set()
        sleep(seconds)

    monkeypatch.setattr(PlayJobs, "compute", play)
    monkeypatch.setattr(PlayJobs, "weigh", lambda self, value: 0)
    monkeypatch.setattr(time, "sleep", note_rest)
    change = cast.draft()
    asked = ask(PlayJobs(change.content, "list", 1, "", JobReplay(False, JobEnding.NEVER)))
    try:
        reach(maker, asked, "running")
        assert not rested.wait(0.05)
        with plans_held(monkeypatch):
            asked += ask(PlanRollout(change.base.content, change.content))
            reach(maker, asked, "running", "running")
            assert rested.wait(30)
        reach(maker, asked, "running", "done")
    finally:
        may_end.set()
    reach(maker, asked, "done", "done")


def test_superseded_work_delays_no_current_work_and_is_dropped_unless_asked_for(cast, maker, monkeypatch):
    change = cast.draft()
    base, first = change.base.content, change.content
    asked = ask(PlanRollout(base, first), FindEffects(base, first, ()), FindEffects(first, base, ()))
    with plans_held(monkeypatch):
        reach(maker, asked, "running", "waiting", "waiting")
        Change.objects.update(state="closed")
        asked += ask(FindEffects(base, cast.draft(setting("7")).content, ()))
        Result.objects.filter(state="waiting").update(touched_at=timezone.now() - 2 * UNASKED_KEPT)
        store.ask_again(store.find(asked[2]))
        reach(maker, asked, "running", None, "waiting", "done")
    reach(maker, asked, "done", None, "done", "done")
