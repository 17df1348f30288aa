"""How the cost of a simulation grows with the number of jobs. Every ten of them create a queue."""

from functools import partial

from queueconf.core.spec.events import Submission
from queueconf.schedulers.registry import scheduler_for
from tests.bench.costs import time_growth, together
from tests.oracle.yarn.case import Case
from tests.oracle.yarn.generate.words import EXPIRING, V1, V2

BY_USER = {
    "maximum-applications": "1000000",
    "root.queues": "users",
    "root.users.capacity": "100",
    "queue-mappings": "u:%user:root.users.%user",
}
V2_PARENT = BY_USER | {f"root.users.{V2}enabled": "true"}
V1_PARENT = BY_USER | {f"root.users.{V1}enabled": "true", "root.users.leaf-queue-template.capacity": "0.05"}
STRICT = {f"root.users.{V1}fail-on-exceeding-parent-capacity": "true"}
NOT_LEGACY = {"legacy-queue-mode.enabled": "false"}


def _started(conf):
    spec = Case(conf, site=EXPIRING, nodes={"": {"memory-mb": 41_943_040, "vcores": 10_000}}).spec()
    return scheduler_for(spec).simulate(spec)


def _jobs(count):
    """Each user's ten in a row, so that queues keep appearing until the end."""
    return [Submission(user=f"u{number // 10}") for number in range(count)]


def _submit_all(simulation, jobs):
    outcomes = [simulation.submit(job) for job in jobs]
    assert all(outcome.placed for outcome in outcomes)
    assert sum(len(outcome.created) for outcome in outcomes) == len(jobs) // 10


def submitting(conf, count):
    return partial(_submit_all, _started(conf), _jobs(count))


def finishing(count):
    simulation = _started(V2_PARENT | {"root.max-parallel-apps": "5"})
    _submit_all(simulation, _jobs(count))

    def work():
        for number in range(1, count + 1):
            assert len(simulation.finish(number).trace) == 1 + (number <= count - 5)

    return work


def waiting(count):
    """A queue falls idle with every tenth wait, and the last wait is of nine years."""
    simulation = _started(V2_PARENT)
    _submit_all(simulation, _jobs(count))

    def work():
        removed = []
        for number in range(1, count + 1):
            simulation.finish(number)
            removed += simulation.wait(60 if number < count else 9 * 365 * 86400).removed
        assert len(removed) == count // 10

    return work


PARENTS = [V2_PARENT, V2_PARENT | NOT_LEGACY, V1_PARENT, V1_PARENT | STRICT, V1_PARENT | NOT_LEGACY]


def figures():
    under_each = together(*(partial(submitting, conf) for conf in PARENTS))
    yield time_growth("Submit 10,000 jobs, under five kinds of parent", under_each, 15)
    yield time_growth("Finish 10,000 jobs, and let their queues expire", together(finishing, waiting), 15)
