"""The recordings must notice a broken engine. Each test breaks one thing on purpose."""

from dataclasses import replace

import pytest

from queueconf.core.resources.amounts import Resources
from queueconf.schedulers.yarn.java import truncate
from queueconf.schedulers.yarn.resolve import derived_values, legacy_shares, properties, templates, vector_shares
from queueconf.schedulers.yarn.resolve.property_row import LookupStep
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
    "a lifetime is not inherited": _lookup("maximum-application-lifetime", LookupStep.OWN),
    "the user limit factor skips the scheduler-wide key": _lookup("user-limit-factor", LookupStep.OWN),
    "priority is inherited": _lookup("priority", LookupStep.OWN, LookupStep.PARENT),
    "a label's AM percentage skips the queue's": _lookup(
        "maximum-am-resource-percent", LookupStep.OWN, LookupStep.GLOBAL
    ),
    "a wildcard beats an exact path": _reversed(templates, "wildcard_paths"),
    "a general template beats a typed one": _reversed(templates, "_v2_template_keys"),
    "a v1 leaf's own key beats its template": _reversed(templates, "v1_candidate_keys"),
    "shares are 64-bit": _replaced(legacy_shares, "f32", float),
    "application limits are 64-bit": _replaced(derived_values, "f32", float),
    "amounts are rounded, not truncated": _replaced(legacy_shares, "multiply", _times_rounded),
    "vectors are rounded, not floored": _replaced(vector_shares, "_floor", lambda number: number and round(number, 0)),
}


@pytest.mark.parametrize("fault", SABOTAGE)
def test_a_recording_that_passed_fails(monkeypatch, fault):
    def failing():
        return [name for name, case, answer in RECORDED if differences(case, answer)]

    assert not failing()
    SABOTAGE[fault](monkeypatch)
    assert failing()
