"""A result is filed under the right cluster and the right digest, whatever happens while it is made."""

from unittest import mock

import pytest
from django.db import OperationalError
from django.utils import timezone

from queueconf.core.edits import edits_to_json
from queueconf.evaluation import cache
from queueconf.evaluation.evaluated_spec import CheckStart, evaluate_spec
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.lifecycle import actions as lifecycle
from queueconf.web.apps.results import store
from queueconf.web.apps.results.models import LEASE, Result
from queueconf.web.common.outages import Outage
from tests.web.samples import setting, xml

pytestmark = pytest.mark.parametrize(
    "database", [pytest.param("sqlite", marks=pytest.mark.django_db(transaction=True))], indirect=True
)


@pytest.fixture
def twin(cast):
    other = cast.other_cluster(xml())
    assert other.latest.digest == cast.latest.digest
    return other


def test_work_is_filed_under_the_cluster_that_asked(cast, twin, worker):
    asked, looked_at_later = twin.latest.content, cast.latest.content
    assert asked.tree is looked_at_later.tree
    CheckStart(asked).result_if_quick(start=True)
    assert Result.objects.get().cluster_id == twin.pk


def test_a_shared_result_stays_while_it_is_current_for_any_cluster(cast, twin, worker, monkeypatch):
    monkeypatch.setattr(store, "OTHERS_KEPT", 0)
    CheckStart(twin.latest.content).result_if_quick(start=True)
    worker.work()
    Result.objects.update(cluster_id=0)
    store.prune(0)
    assert Result.objects.get().state == "done"


def wait_through_deletion(cast, worker, content):
    def meanwhile(seconds):
        if not store.count_deletions():
            lifecycle.delete(cast.site_admin, cast.cluster, "alpha")
        worker.work()

    with mock.patch("queueconf.web.common.slots.pause", meanwhile):
        assert content.checks.verdict.accepts_unconditionally
    assert store.count_deletions() == 1


def test_deleting_a_cluster_does_not_break_the_work_that_its_twin_waits_for(cast, twin, worker):
    content = twin.latest.content
    CheckStart(cast.latest.content).result_if_quick(start=True)
    wait_through_deletion(cast, worker, content)
    assert list(Result.objects.values_list("cluster_id", "state")) == [(twin.pk, "done")]


@pytest.mark.parametrize("is_stored", [True, False])
def test_a_request_that_outlives_its_cluster_stores_nothing(cast, worker, is_stored):
    content = cast.latest.content
    wait_through_deletion(cast, worker, content if is_stored else evaluate_spec(content.spec))
    assert not Result.objects.exists()


def test_storing_is_tried_again_after_an_outage(cast, worker):
    work = CheckStart(cast.latest.content)
    work.result_if_quick(start=True)
    with (
        mock.patch("queueconf.web.apps.results.worker.pack", side_effect=OperationalError),
        mock.patch("queueconf.web.apps.results.worker.outage_behind", return_value=Outage.BUSY),
        pytest.raises(OperationalError),
    ):
        worker.work()
    Result.objects.update(touched_at=timezone.now() - LEASE)
    assert worker.work() == ["CheckStart"]
    assert store.read(work)


def test_an_outage_while_pruning_does_not_lose_the_result(cast, worker):
    work = CheckStart(cast.latest.content)
    work.result_if_quick(start=True)
    with mock.patch.object(store, "prune", side_effect=OperationalError), pytest.raises(OperationalError):
        worker.work()
    assert store.read(work)


@pytest.mark.parametrize("is_cached", [True, False])
def test_edits_that_now_give_other_content_do_not_answer_for_their_old_digest(cast, worker, is_cached):
    with worker.at_hand():
        original = CheckStart(evaluate_spec(cast.draft().content.spec))
        Change.objects.update(edits_json=edits_to_json(setting("99", name="capacity")))
        if not is_cached:
            cache.clear_all()
        change = Change.objects.get()
        assert change.content.checks.verdict.refuses is not is_cached
        assert change.content.digest == change.digest, "Its pages could not save an edit."
        cache.clear_all()
        assert not original.result().checks.verdict.refuses
