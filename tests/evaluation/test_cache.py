import gc
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Thread

import pytest

from queueconf.evaluation import cache
from queueconf.evaluation.process import collect_garbage_if_due
from tests.web.tasks import eventually

TREE = cache.BUDGET // 4


@pytest.fixture(autouse=True)
def empty(monkeypatch):
    monkeypatch.setattr(cache, "_entries", {})


def keep(name, weight, kind="tree"):
    return cache.get((kind, name), lambda: name, lambda value: weight)


def test_of_equal_values_the_least_recently_used_goes_first():
    for name in "abcdae":
        keep(name, TREE)
    assert cache.values_of("tree") == ["e", "a", "d", "c"]


def test_all_kinds_share_the_budget():
    for kind in "abcde":
        keep("x", TREE, kind)
    assert [kind for kind in "abcde" if cache.values_of(kind)] == list("bcde")


def test_three_values_stay_however_heavy():
    for name in "abcd":
        keep(name, 10 * cache.BUDGET)
    assert cache.values_of("tree") == ["d", "c", "b"]


def test_large_values_do_not_push_out_an_older_small_one():
    keep("of the draft", 1000, "verdict")
    for number in range(1, 50):
        keep(number, TREE)
    assert cache.values_of("verdict") == ["of the draft"]


def test_simultaneous_requests_share_one_result_even_within_another_kind():
    together, made = Barrier(8), []

    def make():
        made.append("once")
        time.sleep(0.05)
        return "verdict"

    def ask(number):
        together.wait()
        return cache.get(("refresh", number), lambda: cache.get(("verdict", 1), make, len), len)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, range(8))) == ["verdict"] * 8
    assert made == ["once"]


@pytest.mark.parametrize("sources", [{"a": "a"}, {"a": "b", "b": "a"}], ids=["a new draft", "a change and its reverse"])
def test_making_a_value_from_another_does_not_deadlock(sources):
    together, made = Barrier(len(sources)), []

    def ask(name):
        def make():
            together.wait()
            return cache.get(("tree", sources[name]), lambda: "stored", len)

        made.append(cache.get(("tree", name), make, len))

    for name in sources:
        Thread(target=ask, args=[name], daemon=True).start()
    eventually(lambda: made == ["stored"] * len(sources))


def test_dropped_trees_are_freed_though_they_have_cycles():
    class Tree:
        def __init__(self):
            self.root = self

    first = weakref.ref(cache.get(("tree", 0), Tree, lambda value: TREE))
    gc.collect()
    for number in range(1, 9):
        keep(number, TREE)
    assert first()
    collect_garbage_if_due()
    assert not first()
