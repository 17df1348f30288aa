"""Each warning on its examples: it is given, a near miss is quiet, and its fix changes the right keys."""

import pytest

from queueconf.schedulers.yarn.check.warning_codes import MEANINGS
from queueconf.schedulers.yarn.keys import native_values
from tests.oracle.yarn.case import full_key
from tests.schedulers.yarn.warn.examples import EXAMPLES
from tests.schedulers.yarn.warn.mistyped_values import MISTYPED
from tests.schedulers.yarn.warn.support import check_fix, errors, warnings

each_example = pytest.mark.parametrize("example", EXAMPLES + MISTYPED, ids=lambda each: f"{each.code}: {each.name}")


@each_example
def test_it_is_given_once_on_a_file_that_loads(example):
    [warning] = warnings(example.spec(), example.code)
    assert example.says in warning.message
    assert warning.address
    assert not errors(example.spec())


@each_example
def test_a_near_miss_is_quiet(example):
    assert not warnings(example.near_miss(), example.code)


@each_example
def test_the_fix_changes_just_what_it_should(example):
    spec = example.spec()
    [warning] = warnings(spec, example.code)
    if example.fix is None:
        assert warning.fix is None
        return
    before, after = native_values(spec), native_values(check_fix(spec, warning))
    changed = {key: after.get(key) for key in before | after if before.get(key) != after.get(key)}
    assert changed == {full_key(key): text for key, text in example.fix.items()}


def test_every_code_has_an_example():
    # Those about a refresh need two files, and are tested with the refresh.
    assert {each.code for each in EXAMPLES + MISTYPED} == MEANINGS.keys() - {"refresh-differs"}
