"""The worker's own threads: long work holds up only what is in its lane."""

import threading

from django.db import connections

from queueconf.evaluation import work
from queueconf.evaluation.comparison import FindEffects
from queueconf.evaluation.evaluated_spec import CheckStart
from queueconf.evaluation.plans import PlanRollout
from queueconf.web.apps.results import store
from queueconf.web.apps.results.models import Result
from queueconf.web.apps.results.worker import ResultMaker
from tests.web.samples import xml
from tests.web.tasks import eventually


def test_a_long_plan_delays_neither_a_verdict_nor_another_cluster(cast, all_is_large, monkeypatch):
    monkeypatch.setitem(connections.settings, "default", connections["default"].settings_dict)
    monkeypatch.setattr(work, "_runner", None)
    may_end, plan = threading.Event(), PlanRollout.compute
    monkeypatch.setattr(PlanRollout, "compute", lambda self: may_end.wait() and plan(self))
    change, other = cast.draft(), cast.other_cluster(xml({"root.prod.priority": "1"})).latest.content
    old, new = change.base.content, change.content
    asked = [PlanRollout(old, new), FindEffects(old, new, ()), CheckStart(new), FindEffects(other, other, ())]
    for each in asked:
        store.request(each, deletions=0)
    maker = ResultMaker()

    def states():
        maker.step()
        return [store.find(each).state for each in asked]

    try:
        eventually(lambda: states() == ["running", "waiting", "done", "done"])
    finally:
        may_end.set()
    eventually(lambda: states() == ["done"] * 4)
    assert set(Result.objects.values_list("starts", flat=True)) == {1}
