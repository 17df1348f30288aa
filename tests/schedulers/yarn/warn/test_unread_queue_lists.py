"""Queues whose keys are right, but whose parent's list YARN does not read."""

import pytest

from queueconf.schedulers.yarn.keys import native_values
from tests.schedulers.yarn.warn.examples import NESTED
from tests.schedulers.yarn.warn.support import check_fix, errors, spec_of, warnings

DEEP = NESTED | {"root.batch.daily.queues": "early", "root.batch.daily.early.capacity": "100"}


def with_list_at(real, written):
    return spec_of(DEEP | {real: None, written: {"root.queues": "default,batch", **DEEP}[real]})


@pytest.mark.parametrize("name", ["queus", "queue", "Queues", "queeus", "children"])
@pytest.mark.parametrize("parent", ["root", "root.batch"])
def test_one_fix_brings_back_the_whole_subtree(parent, name):
    spec = with_list_at(f"{parent}.queues", f"{parent}.{name}")
    [warning] = warnings(spec)
    fixed = check_fix(spec, warning)
    assert native_values(fixed) == native_values(spec_of(DEEP))
    assert fixed.queues == spec_of(DEEP).queues
    assert not errors(fixed)


@pytest.mark.parametrize("written", ["root.bacth.queues", "batch.queues", "/root.batch.queues"])
def test_the_keys_of_its_queues_are_not_offered_for_removal(written):
    orphans = warnings(with_list_at("root.batch.queues", written), "unlisted-queue")
    assert [each.fix for each in orphans] == [None, None]


def test_a_short_name_before_a_real_property_is_not_taken_for_a_slip_in_it():
    below = {"root.batch.x.capacity": "50", "root.batch.y.capacity": "50"}
    [warning] = warnings(spec_of(below | {"root.batch.queus": "x,y"}))
    assert warning.fix.label == "Rename to queues"
    assert "x, y do not exist" in warning.message
    assert [each.code for each in warnings(spec_of(below))] == ["unlisted-queue", "unlisted-queue"]
