"""Results are worked out once, kept by digest and code version, and thrown away when they are no longer needed."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from queueconf.evaluation import cache
from queueconf.evaluation.evaluated_spec import CheckStart
from queueconf.web.apps.changes.actions import drafting
from queueconf.web.apps.lifecycle import actions as lifecycle
from queueconf.web.apps.results import store
from queueconf.web.apps.results.models import Result, key_of
from tests.web.api.support import FIRST_CHANGE, LATEST, Program
from tests.web.apps.results.support import CHANGE, spy, writers_locked_out
from tests.web.html import text_of
from tests.web.samples import setting

pytestmark = pytest.mark.usefixtures("all_is_large")


@pytest.fixture
def checked(monkeypatch):
    return spy(monkeypatch, CheckStart, "compute")


def test_another_process_reads_the_results_and_writes_nothing(cast, editor, checked):
    cast.draft()
    first = text_of(editor.get(CHANGE, {"tab": "rollout"}))
    cache.clear_all()
    with CaptureQueriesContext(connection) as queries:
        assert text_of(editor.get(CHANGE, {"tab": "rollout"})) == first
    assert len(checked) == 2
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_other_code_does_not_use_them(cast, checked, monkeypatch):
    assert cast.latest.content.checks
    cache.clear_all()
    monkeypatch.setattr("queueconf.web.apps.results.models.CODE_VERSION", "later")
    assert cast.latest.content.checks
    assert len(checked) == 2


def test_a_damaged_result_is_worked_out_again(cast):
    checks = cast.latest.content.checks
    Result.objects.update(packed=b"damaged")
    cache.clear_all()
    assert cast.latest.content.checks == checks
    assert store.read(CheckStart(cast.latest.content)).checks == checks


def test_a_read_succeeds_while_another_holds_the_write_lock(cast):
    program = Program(cast.editor)
    with writers_locked_out():
        assert program.read(f"{LATEST}/findings")["verdict"] == "accepts"
    program.token.refresh_from_db()
    assert program.token.used_at is None
    assert not Result.objects.exists()
    program.read(LATEST)
    program.token.refresh_from_db()
    assert program.token.used_at


def test_opening_old_revisions_does_not_cost_a_draft_its_verdict(cast, editor, checked, monkeypatch):
    monkeypatch.setattr("queueconf.evaluation.evaluated_spec._weight", lambda content: cache.BUDGET)
    monkeypatch.setattr(store, "OTHERS_KEPT", 1)
    for number in range(4, 8):
        cast.published(setting(str(number)))
    draft = cast.draft()
    key, _ = key_of(CheckStart(draft.content)), draft.content.checks
    for number in range(1, 5):
        editor.get(f"/clusters/alpha/revisions/{number}/problems/")
    assert not cache.find(("content", draft.digest))
    checked.clear()
    assert "would start with this" in text_of(editor.get(f"/clusters/alpha/{draft.at}/problems/"))
    assert not checked
    assert Result.objects.filter(key=key).exists()


def test_the_results_of_superseded_drafts_do_not_pile_up(cast, monkeypatch):
    monkeypatch.setattr(store, "OTHERS_KEPT", 2)
    change, counts = cast.draft(), []
    for number in range(4, 9):
        change = drafting.edit(cast.editor, change, setting(str(number)), seen=change.digest)
        assert change.content.refresh_from(change.base.content)
        counts.append(Result.objects.count())
    assert counts == [2, 4, 4, 4, 4]


def test_deleting_a_cluster_deletes_its_results(cast):
    cast.draft()
    Program(cast.editor).read(f"{FIRST_CHANGE}/diff")
    assert Result.objects.exists()
    lifecycle.delete(cast.site_admin, cast.cluster, "alpha")
    assert not Result.objects.exists()


def test_work_that_outlasts_its_cluster_is_not_stored(cast, monkeypatch):
    spy(monkeypatch, CheckStart, "compute", lambda: lifecycle.delete(cast.site_admin, cast.cluster, "alpha"))
    assert cast.latest.content.checks
    assert not Result.objects.exists()
