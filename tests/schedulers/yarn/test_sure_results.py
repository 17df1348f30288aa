"""A job's result is sure only if nothing that was left out could change it."""

import pytest

from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Site
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from queueconf.schedulers.yarn.keys import AM_MAY_BORROW, APP_NAME_RULES, RULE_CLASSES
from tests.oracle.yarn import withheld
from tests.oracle.yarn.case import NODES, Case
from tests.oracle.yarn.generate.words import EXPIRING, V2

TWO = {"root.queues": "a,b", "root.a.capacity": "50", "root.b.capacity": "50"}
CREATING = TWO | {f"root.b.{V2}enabled": "true"}
CLOSED = {"root.acl_submit_applications": " ", "root.acl_administer_queue": " "}
WHOLE = Site(whole=True)


def spec_of(conf, site=None, nodes=NODES, version="3.4"):
    return Case(conf, nodes=nodes, version=version).spec().model_copy(update={"site": site})


def whole(keys):
    return Site(set=keys, whole=True)


def submit(simulation, queue="root.a", **fields):
    return simulation.submit(Submission(user="u1", queue=queue, **fields))


def code(spec, queue="root.a", **fields):
    return submit(YARN.simulate(spec), queue, **fields).result.code


def warnings(spec):
    return {each.code: each for each in YARN.resolve(spec).findings()}


@pytest.mark.parametrize("version", ["3.3", "3.4"])
def test_what_is_sure_from_a_part_of_a_description_is_what_the_whole_gives(version):
    found, counts = withheld.run(version, range(12, 30))
    assert found == []
    assert counts["no site: sure"] > counts["no site: unsure"] > 0


@pytest.mark.parametrize(
    ("version", "seed"), [("3.4", 1480), ("3.4", 1637), ("3.4", 2001), ("3.3", 141), ("3.3", 361), ("3.3", 1084),
                          ("3.3", 1287), ("3.3", 1354)],
)  # fmt: skip
def test_so_it_is_in_the_rare_corners(version, seed):
    assert withheld.run(version, [seed])[0] == []


def test_a_template_above_the_assumed_maximum_is_a_condition_for_each_job_in_its_queue():
    conf = CREATING | {f"root.b.{V2}leaf-template.maximum-allocation-mb": "32768"}
    simulation = YARN.simulate(spec_of(conf))
    assert [submit(simulation, "root.b.new").result.code for _ in range(2)] == ["cannot-tell"] * 2
    assert warnings(spec_of(conf))["allocation-above-cluster"].condition == "yarn-site.xml allows containers of 32 GiB"
    assert code(spec_of(conf, WHOLE), "root.b.new") == "fatal"
    roomy = spec_of(conf, Site(set={"yarn.scheduler.maximum-allocation-mb": "32768"}))
    assert code(roomy, "root.b.new") == "accepted"
    assert "allocation-above-cluster" not in warnings(roomy)


@pytest.mark.parametrize(("cap", "minimum", "result"), [(512, 1024, "never-starts"), (1024, 2048, "never-starts"),
                                                        (512, 256, "accepted")])  # fmt: skip
def test_a_small_queue_needs_the_minimum_allocation(cap, minimum, result):
    conf = TWO | {
        "root.a.capacity": "[memory=256,vcores=1]",
        "root.a.maximum-capacity": f"[memory={cap},vcores=1]",
        "root.b.capacity": "[memory=8192,vcores=8]",
    }
    assert code(spec_of(conf)) == "cannot-tell"
    assert code(spec_of(conf, Site(set={"yarn.scheduler.minimum-allocation-mb": str(minimum)}))) == result


@pytest.mark.parametrize(
    ("site", "seconds", "result"),
    [
        (None, 299, "rejected"),
        (None, 9000, "cannot-tell"),
        (Site(set={"yarn.resourcemanager.scheduler.monitor.enable": "true"}), 9000, "cannot-tell"),
        (WHOLE, 9000, "rejected"),
        (whole(EXPIRING), 299, "rejected"),
        (whole(EXPIRING), 300, "cannot-tell"),
        (whole(EXPIRING), 899, "cannot-tell"),
        (whole(EXPIRING), 900, "accepted"),
    ],
)
def test_a_full_parent_has_room_again_once_a_queue_has_surely_expired(site, seconds, result):
    simulation = YARN.simulate(spec_of(CREATING | {f"root.b.{V2}max-queues": "1"}, site))
    submit(simulation, "root.b.first")
    simulation.finish(1)
    simulation.wait(seconds)
    assert submit(simulation, "root.b.second").result.code == result


def test_a_job_that_ends_the_same_whether_or_not_its_queue_expired_stays_sure():
    simulation = YARN.simulate(spec_of(CREATING | {"queue-mappings": "u:%user:root.b.%user"}))
    submit(simulation, "")
    simulation.finish(1)
    simulation.wait(9000)
    assert submit(simulation, "").result.code == "accepted"


def test_rules_by_application_name_need_the_rule_classes_before_3_4():
    conf = TWO | {APP_NAME_RULES: "etl:a"}
    sites = None, WHOLE, Site(set={RULE_CLASSES: "app-name"})
    codes = [code(spec_of(conf, site, version="3.3"), "", application="etl") for site in sites]
    assert codes == ["cannot-tell", "rejected", "accepted"]


@pytest.mark.parametrize(
    ("key", "unsure"),
    [
        (f"root.b.{V2}max-queues", ["root.b.new"]),
        (f"root.b.{V2}maximum-queue-depth", ["root.b.new"]),
        (f"root.b.{V2}leaf-template.max-parallel-apps", ["root.b.new"]),
        ("root.a.user-limit-factor", ["root.a"]),
        ("root.a.acl_application_max_priority", ["root.a"]),
        ("queue-mappings-override.enable", ["root.a", "root.b.new"]),
        ("user.u1.max-parallel-apps", ["root.a", "root.b.new"]),
        ("root.a.disable_preemption", []),
        ("root.a.acl_submit_applications", []),
    ],
)
def test_an_unknown_variable_puts_in_doubt_the_jobs_that_its_key_bears_on(key, unsure):
    spec = spec_of(CREATING | {key: "${x}"}, WHOLE)
    assert [queue for queue in ("root.a", "root.b.new") if code(spec, queue) == "cannot-tell"] == unsure


def test_an_unknown_acl_switch_is_named_and_nothing_is_told_as_accepted():
    outcome = submit(YARN.simulate(spec_of(TWO | CLOSED, whole({"yarn.acl.enable": "${acls}"}))))
    [switch] = [step for step in outcome.trace if "${acls}" in step.detail and "assumed off" in step.detail]
    assert switch.address.name == "yarn.acl.enable"
    assert (outcome.result.code, outcome.result.queue) == ("cannot-tell", "root.a")
    assert "assumptions" in outcome.trace[-1].text


def test_only_a_folder_shows_that_a_resource_is_not_counted():
    job = {"container": "memory-mb=1024,yarn.io/gpu=1"}
    assert code(spec_of(TWO, WHOLE), **job) == "cannot-tell"
    assert code(spec_of(TWO, Site(whole=True, with_resource_types=True)), **job) == "accepted"


@pytest.mark.parametrize(("version", "result"), [("3.3", "never-starts"), ("3.4", "cannot-tell")])
def test_a_master_may_borrow_a_labels_nodes_only_with_a_site_key(version, result):
    options = {"nodes": {"gpu": NODES[""]}, "version": version}
    assert code(spec_of(TWO, WHOLE, **options)) == "never-starts"
    assert code(spec_of(TWO, whole({AM_MAY_BORROW: "true"}), **options)) == result


@pytest.mark.parametrize(("version", "is_sure"), [("3.3", False), ("3.4", True)])
def test_nothing_is_sure_once_an_old_resource_manager_miscounts_a_user(version, is_sure):
    conf = {"root.queues": "default", "root.default.capacity": 100, "user.max-parallel-apps": 1}
    simulation = YARN.simulate(Case(conf, version=version).spec())
    assert [simulation.submit(Submission(user="u1")).waits for _ in range(2)] == [False, True]
    simulation.finish(2)
    assert simulation.submit(Submission(user="u2")).result.is_sure is is_sure
