"""Promises that hold for every warning, on seeded files that are realistic, odd or broken."""

import random

import pytest

from queueconf.schedulers.yarn.releases import EVERY_VERSION
from tests.oracle.yarn.generate import generate
from tests.schedulers.yarn.warn.support import check_fix, subject, warnings


def with_slips(seed, version):
    """A generated case in which two keys have lost a character."""
    case, rng = generate(seed, version), random.Random(seed)
    for key in rng.sample(list(case.conf), min(2, len(case.conf))):
        at = rng.randrange(len(key))
        case.conf[key[:at] + key[at + 1 :]] = case.conf.pop(key)
    return case


@pytest.mark.parametrize("version", EVERY_VERSION)
@pytest.mark.parametrize("make", [generate, with_slips])
def test_warnings_are_distinct_and_each_fix_removes_its_own(make, version):
    fixed = 0
    for seed in range(12):
        spec = make(seed, version).spec()
        if seed % 3 == 0:
            spec = spec.model_copy(update={"nodes": (), "site": None})
        found = [each for each in warnings(spec) if each.code != "not-modelled"]
        assert len(set(map(subject, found))) == len(found), seed
        for warning in (each for each in found if each.fix):
            check_fix(spec, warning)
            fixed += 1
    assert fixed >= 10
