from queueconf.web.cache import Cache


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
