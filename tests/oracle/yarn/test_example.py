from queueconf.core.simulation import scenarios
from queueconf.schedulers.registry import scheduler_for
from queueconf.schedulers.yarn.example_cluster import EXAMPLE_SUBMISSIONS
from queueconf.schedulers.yarn.scheduler import Yarn
from tests.oracle.yarn.case import MAIN, Case
from tests.oracle.yarn.compare import differences


def test_the_example_cluster_is_what_hadoop_makes_of_it(resource_manager):
    spec = Yarn().example()
    case = Case(
        scheduler_for(spec).write(spec)[MAIN],
        site=spec.site.set | {"yarn.resourcemanager.scheduler.monitor.policies": ","},
        nodes={label: dict(total) for label, total in spec.partitions().items()},
        steps=[job.model_dump() for job in EXAMPLE_SUBMISSIONS],
    )
    real = case.ask(resource_manager())
    assert len(real[0]["queues"]) >= 25
    assert differences(case, real) == []


def test_the_example_s_presets_leave_its_file_as_it_is_and_its_scenarios_hold():
    spec = Yarn().example()
    scheduler = scheduler_for(spec)
    assert scheduler.write(spec)[MAIN].decode() == spec.files[0].text
    assert [each.fault for each in scenarios.run_scenarios(scheduler, spec)] == ["", ""]
