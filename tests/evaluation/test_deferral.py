import pytest

from queueconf.evaluation.deferral import outside_transaction, run_deferring


def test_a_value_is_made_between_attempts_and_only_once():
    log = []

    def attempt():
        log.append("begin")
        try:
            return [outside_transaction(key, lambda: log.append("make") or len(log)) for key in "aba"]
        finally:
            log.append("end")

    assert run_deferring(lambda: run_deferring(attempt)) == [3, 6, 3]
    assert log == ["begin", "end", "make", "begin", "end", "make", "begin", "end"]


def test_an_error_is_raised_where_the_value_was_asked_for():
    def attempt():
        with pytest.raises(ZeroDivisionError):
            outside_transaction("key", lambda: 1 / 0)
        return "went on"

    assert run_deferring(attempt) == "went on"
