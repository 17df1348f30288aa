"""Giving up a rollout after any of its steps, on the real ResourceManager."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest

from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from tests.oracle.yarn.endings import unlike_a_start
from tests.oracle.yarn.operating import Broken, Operator
from tests.oracle.yarn.resourcemanager import PROGRAMS, ResourceManager
from tests.schedulers.yarn.rollout.examples import EXAMPLES

pytestmark = pytest.mark.needs(*PROGRAMS)


@pytest.fixture(scope="module")
def driver():
    running = ResourceManager("3.4", main="Operator")
    yield running
    running.close()


@pytest.mark.parametrize(
    "name", [name for name, each in EXAMPLES.items() if each.version == "3.4" and " " in each.there]
)
def test_the_plan_from_a_steps_file_ends_as_the_start_was(driver, name):
    old, new = EXAMPLES[name].cases()

    def started():
        operator = Operator(driver, old.nodes)
        operator.start(old.files())
        operator.submit(old.steps)
        return operator

    plan = YARN.plan(old.spec(), new.spec().model_copy(update={"live": started().reply() or None}))
    for number, spec in plan.intermediate_specs.items():
        operator = started()
        with suppress(Broken):  # It objects to a drain of queues that are still there.
            operator.follow(replace(plan, steps=plan.steps[:number]))
        # No file tells that a dynamic queue was stopped, so the instructions ask for a new reply then.
        is_hidden = any(each.dynamic and each.state != "RUNNING" for each in operator.reply())
        back = YARN.plan(spec, old.spec().model_copy(update={"live": operator.reply() if is_hidden else None}))
        operator = started()
        operator.follow(replace(plan, steps=(*plan.steps[:number], *back.steps)))
        endings = {f"after step {number}": operator.settled()}
        assert not unlike_a_start(driver, old.nodes, old.files(), endings, Counter(), back.notes)
