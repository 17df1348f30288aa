"""Hadoop reads a file whose names were rewritten in place as the spec means it, at each step of the rollout too."""

import random
from contextlib import suppress

import pytest

from queueconf.core.spec.model import NodeGroup, Site
from queueconf.core.text.inputs import InputError
from tests.corpus import corpus_files
from tests.oracle.yarn.case import NODES, Case
from tests.oracle.yarn.compare import differences, stage_of
from tests.schedulers.yarn.files.samples import MAIN_FILE, YARN, imported, is_own_xml, moved, some_move

CLUSTER = {
    "site": Site(whole=True, with_resource_types=True),
    "nodes": (NodeGroup(count=1, resources=",".join(f"{name}={amount}" for name, amount in NODES[""].items())),),
}


def after_some_moves(spec, chance):
    names = ["new", *(path.rpartition(".")[2] for path in list(spec.queues)[1:4])]
    for _ in range(25):
        with suppress(InputError):
            if not YARN.resolve(candidate := moved(spec, some_move(spec, names, chance))).errors():
                spec = candidate
    return spec


@pytest.mark.parametrize("path", corpus_files("yarn", "*.xml"))
def test_hadoop_starts_with_the_values_of_each_step(resource_manager, path):
    if not is_own_xml(path):
        pytest.skip("It is no scheduler's file.")
    old = imported(path.read_bytes()).model_copy(update=CLUSTER)
    if len(old.queues) == 1 or YARN.resolve(old).errors() or (new := after_some_moves(old, random.Random(0))) == old:
        pytest.skip("No move leaves it valid.")
    steps = [*YARN.plan(old, new).steps, *YARN.plan(new, old).steps]
    assert steps
    for spec in (step.spec for step in steps if step.spec):
        case = Case(YARN.write(spec)[MAIN_FILE])
        assert differences(case, case.ask(resource_manager()), [stage_of(YARN.resolve(spec))]) == []
