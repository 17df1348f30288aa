"""The recordings must notice a broken engine. Each test breaks one thing on purpose."""

from dataclasses import replace

import pytest

from queueconf.core.resources.amounts import Resources
from queueconf.schedulers.yarn.java import truncate
from queueconf.schedulers.yarn.resolve import derived, properties, shares, templates, vectors
from queueconf.schedulers.yarn.resolve.table import Step
from tests.oracle.yarn import recorded
from tests.oracle.yarn.compare import differences

RECORDED = [
    (name, case, recorded.read_answers(topic)[name])
    for topic in ("lookup", "dynamic", "capacity")
    for name, case in recorded.cases_in(recorded.CASES / f"{topic}.yaml")
    if case.version == "3.4"
]


def _lookup(name, *steps):
    def sabotage(monkeypatch):
        rows = properties.BY_VERSION["3.4"]
        monkeypatch.setitem(rows, name, [replace(row, lookup=steps) for row in rows[name]])

    return sabotage


def _reversed(module, name):
    def sabotage(monkeypatch):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args, **options: list(real(*args, **options))[::-1])

    return sabotage


def _replaced(module, name, stand_in):
    return lambda monkeypatch: monkeypatch.setattr(module, name, stand_in)


def _times_rounded(total, fraction):
    return Resources({name: truncate(amount * fraction + 0.5) for name, amount in total.items()})


SABOTAGE = {
    "a lifetime is not inherited": _lookup("maximum-application-lifetime", Step.OWN),
    "the user limit factor skips the scheduler-wide key": _lookup("user-limit-factor", Step.OWN),
    "priority is inherited": _lookup("priority", Step.OWN, Step.PARENT),
    "a label's AM percentage skips the queue's": _lookup("maximum-am-resource-percent", Step.OWN, Step.GLOBAL),
    "a wildcard beats an exact path": _reversed(templates, "wildcard_forms"),
    "a general template beats a typed one": _reversed(templates, "_v2_templates"),
    "a v1 leaf's own key beats its template": _reversed(templates, "v1_places"),
    "shares are 64-bit": _replaced(shares, "f32", float),
    "application limits are 64-bit": _replaced(derived, "f32", float),
    "amounts are rounded, not truncated": _replaced(shares, "times", _times_rounded),
    "vectors are rounded, not floored": _replaced(vectors, "_floor", lambda number: number and round(number, 0)),
}


@pytest.mark.parametrize("fault", SABOTAGE)
def test_a_recording_that_passed_fails(monkeypatch, fault):
    def failing():
        return [name for name, case, answer in RECORDED if differences(case, answer)]

    assert not failing()
    SABOTAGE[fault](monkeypatch)
    assert failing()
