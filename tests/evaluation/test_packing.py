import json
import zlib

import pytest

from queueconf.core.edits import AddQueue, RemoveQueue, UnsetValue, apply_edits
from queueconf.core.spec.model import Address, Section
from queueconf.evaluation.comparison import CompareFiles, FindEffects
from queueconf.evaluation.evaluated_spec import CheckRefresh, CheckStart, RunScenarios, evaluate_spec
from queueconf.evaluation.packing import pack, unpack
from queueconf.evaluation.plans import CompareSteps, PlanRollout
from queueconf.evaluation.spec_delta import SpecDelta
from queueconf.schedulers.registry import DEFAULT_SCHEDULER, SCHEDULERS
from tests.web.samples import spec_of, wide_xml


def test_values_that_are_equal_in_python_stay_apart():
    values = [1, 1.0, True, 0.0, -0.0, float("inf"), "1", (1,), [1], (True,), {1: b"\xff\0"}, "\ud800", None, "tuple"]
    assert repr(unpack(pack(values))) == repr(values)


@pytest.mark.parametrize("last", [RemoveQueue(queue="root.z"), AddQueue(queue="root.z")], ids=["alike", "mixed"])
def test_a_long_list_of_edits_reads_back(last):
    edits = (*(RemoveQueue(queue=f"root.q{number}") for number in range(100)), last)
    assert unpack(pack(edits)) == edits


@pytest.mark.parametrize("name", ["os:system", "pathlib:Path", "queueconf.evaluation.evaluated_spec:EvaluatedSpec"])
def test_reading_builds_nothing_but_data(name):
    with pytest.raises(TypeError, match="cannot hold"):
        unpack(zlib.compress(json.dumps(["true", [name, 0]]).encode()))


@pytest.mark.parametrize("scheduler", SCHEDULERS.values(), ids=SCHEDULERS)
def test_every_kind_of_result_reads_back_the_same(scheduler):
    spec = scheduler.example()
    keys = [
        Address(section=Section.QUEUE, queue=path, name=name) for path in spec.queues for name in spec.queues[path].set
    ]
    old, new = evaluate_spec(spec), evaluate_spec(apply_edits(spec, [UnsetValue(at=key) for key in keys[::3]]))
    works = [CheckStart(old), CheckStart(new), RunScenarios(old), FindEffects(old, new, ())]
    works += [kind(new, old) for kind in (PlanRollout, CompareSteps, CompareFiles)]
    works += [CheckRefresh(old, new)] if scheduler is DEFAULT_SCHEDULER else []
    for work in works:
        assert repr(work.from_stored(unpack(pack(work.to_stored(work.result()))))) == repr(work.result())


def test_a_plan_is_stored_without_whole_specs():
    old = evaluate_spec(spec_of(wide_xml(200)))
    work = PlanRollout(old, evaluate_spec(RemoveQueue(queue="root.q7").apply(old.spec)))
    stored = pack(work.to_stored(work.result()))
    assert len(work.result().intermediate_specs) == 1
    assert work.from_stored(unpack(stored)) == work.result()
    assert len(zlib.decompress(stored)) < len(old.spec.to_json()) / 2


def test_a_delta_keeps_the_order_of_keys():
    base = DEFAULT_SCHEDULER.example()
    spec = base.model_copy(update={"settings": dict(reversed(base.settings.items()))})
    assert SpecDelta.between(base, spec).apply(base).digest() == spec.digest() != base.digest()
