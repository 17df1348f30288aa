from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.evaluation.process import unlock_cached_properties
from queueconf.schedulers.registry import DEFAULT_SCHEDULER


def test_slow_work_on_one_spec_does_not_hold_up_another(monkeypatch):
    """With Python 3.11's lock, the two would never meet."""
    unlock_cached_properties()
    both_inside = Barrier(2, timeout=10)
    monkeypatch.setattr(type(DEFAULT_SCHEDULER), "resolve", lambda self, spec: both_inside.wait())
    monkeypatch.setattr(type(DEFAULT_SCHEDULER), "reusing", lambda self, *trees: self)
    contents = [EvaluatedSpec(DEFAULT_SCHEDULER.example(), digest) for digest in "ab"]
    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(lambda content: content.tree, contents)) == {0, 1}
