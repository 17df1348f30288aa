"""No action does slow work while it holds a lock. Besides, tests/web/conftest.py guards every test."""

import pytest
from django.db import connection, transaction

from queueconf.core import bundle
from queueconf.core.spec.model import Spec
from queueconf.evaluation import comparison
from queueconf.evaluation.evaluated_spec import CheckStart
from queueconf.evaluation.plans import PlanRollout
from queueconf.web.apps.changes.actions import drafting, rebasing
from queueconf.web.apps.clusters import actions as cluster_actions
from queueconf.web.apps.clusters.actions import _create
from queueconf.web.apps.clusters.models import Cluster
from queueconf.web.common.transactions import atomic_action
from tests.web.apps.results.support import spy
from tests.web.cast import Cast, afresh
from tests.web.samples import setting, spec_of, xml
from tests.web.tasks import run_tasks

SLOW = [
    (Spec, "digest"),
    (CheckStart, "compute"),
    (PlanRollout, "compute"),
    (comparison, "compute_impact"),
    (bundle, "build"),
    (rebasing, "merge"),
    (drafting, "apply_edits"),
    (drafting, "prepare_user_edits"),
    *((module, "values_between") for module in (drafting, rebasing, cluster_actions)),
]


def test_from_importing_to_the_automatic_rebase(database, all_is_large, monkeypatch):
    calls = {each: spy(monkeypatch, *each, lambda: connection.in_atomic_block) for each in SLOW}
    cast = Cast()
    cast.owner("owner1", "root.users")
    other = cast.approved(setting("4", "root.prod.streaming"))
    draft = cast.draft(setting("5", "root.default"))
    for action in (drafting.undo, drafting.redo):
        draft = action(cast.editor, draft, seen=draft.digest)
    cast.published()
    run_tasks()
    assert (afresh(other).base.number, afresh(other).state) == (2, "approved")
    assert {each: set(found) for each, found in calls.items()} == {each: {False} for each in SLOW}


def test_the_guard_notices_a_plain_transaction(cast, all_is_large):
    with pytest.raises(pytest.fail.Exception, match="inside a transaction"), transaction.atomic():
        _ = cast.latest.content.checks


def test_two_imports_in_one_action_each_keep_their_own_content(cast):
    specs = {name: spec_of(xml({"root.prod.priority": priority})) for name, priority in [("one", "1"), ("two", "2")]}

    @atomic_action
    def import_both():
        return [_create(None, Cluster(name=name), spec, "Imported", "imported") for name, spec in specs.items()]

    assert [cluster.latest.digest for cluster in import_both()] == [spec.digest() for spec in specs.values()]
