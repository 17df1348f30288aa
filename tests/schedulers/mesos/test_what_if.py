import pytest

from queueconf.core.text.inputs import InputError
from tests.schedulers.mesos.samples import MESOS, edited, put

EXAMPLE = MESOS.example()


def rehearsed(role, spec=EXAMPLE):
    rehearsal = MESOS.what_if.try_out(spec, {"role": role})
    return rehearsal, "\n".join(step.in_one_line for step in rehearsal.trace)


def test_a_new_role_appears_with_its_ancestors_under_the_top_limit():
    rehearsal, trace = rehearsed("eng/search/index")
    assert (rehearsal.is_accepted, rehearsal.created) == (True, ("eng/search", "eng/search/index"))
    assert set(rehearsal.altered) == {"eng/api", "eng/ci", "eng/web"}
    role = rehearsal.tree.find("eng/search")
    assert (role.dynamic, role.value("weight").text, role.value("relative-weight").text) == (True, "1", "22.22%")
    assert "under the limits of eng: cpus 96, mem 393,216 MB (left: cpus 37," in trace
    assert "eng/web from 57.14% to 44.44%" in trace


def test_a_name_that_only_starts_like_another_is_not_under_it():
    rehearsal, trace = rehearsed("engine")
    assert (rehearsal.created, "No limit binds it" in trace) == (("engine",), True)


def test_a_known_role_makes_nothing_and_a_planned_limit_does_not_bind():
    rehearsal, trace = rehearsed("eng/web", edited(EXAMPLE, put("eng/web", "limits.cpus", "40")))
    assert (rehearsal.created, rehearsal.altered) == ((), ())
    assert "eng/web are only a plan" in trace


@pytest.mark.parametrize(("role", "cause"), [("eng//x", "slash"), ("eng/*", "“*”"), ("eng/new", "--roles lacks")])
def test_the_master_refuses(role, cause):
    rehearsal, trace = rehearsed(role, edited(EXAMPLE, put("", "roles", "eng")))
    assert (rehearsal.is_accepted, rehearsal.created, cause in trace) == (False, (), True)


def test_a_role_must_be_named():
    with pytest.raises(InputError):
        rehearsed("")
