from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Thread

import pytest

from queueconf.evaluation.cache import Cache
from tests.web.tasks import eventually


def test_the_least_recently_used_value_goes_first():
    cache = Cache(capacity=3, weigh=len)
    for key in "abcad":
        cache.get(key, key.lower)
    assert [cache.get(key, lambda: "made again") for key in "acdb"] == ["a", "c", "d", "made again"]


def test_two_values_stay_however_heavy():
    cache = Cache(capacity=1, weigh=len)
    for key in ("first", "second"):
        cache.get(key, key.upper)
    assert cache.get("first", str) == "FIRST"


def test_simultaneous_requests_share_one_result():
    cache, together = Cache(capacity=10**6, weigh=len), Barrier(6)

    def ask(_):
        together.wait()
        return cache.get("key", lambda: [str(number) for number in range(200_000)])

    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(ask, range(6)))
    assert all(result is results[0] for result in results)


@pytest.mark.parametrize("sources", [{"a": "a"}, {"a": "b", "b": "a"}], ids=["a new draft", "a change and its reverse"])
def test_making_a_value_from_another_does_not_deadlock(sources):
    cache, together, made = Cache(capacity=10, weigh=len), Barrier(len(sources)), []

    def ask(key):
        def make():
            together.wait()
            return cache.get(sources[key], lambda: "stored")

        made.append(cache.get(key, make))

    for key in sources:
        Thread(target=ask, args=[key], daemon=True).start()
    eventually(lambda: made == ["stored"] * len(sources))
