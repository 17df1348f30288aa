"""An error rests only on what was supplied. The generated comparison checks that against Hadoop, in bulk."""

import pytest

from queueconf.core.edits import SetValue, apply_edits
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.verdicts import VerdictAnswer
from queueconf.core.spec.model import Address, LiveQueue, NodeGroup, Section, Site
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.config import NO_RESOURCE_TYPES
from tests.oracle.yarn.case import Case
from tests.oracle.yarn.generate.words import DOMINANT, RM

TWO = {"root.queues": "a,b", "root.a.capacity": 50, "root.b.capacity": 50}
MOST, LEAST = (f"yarn.scheduler.{end}-allocation-mb" for end in ("maximum", "minimum"))
LARGE = TWO | {"root.a.maximum-allocation-mb": 32768, "root.b.maximum-allocation-mb": 16384}
WITH_GPU = TWO | {"resource-calculator": DOMINANT, "root.a.maximum-allocation": "memory-mb=4096,vcores=2,gpu=1"}
INCLUDING = '<configuration xmlns:xi="http://www.w3.org/2001/XInclude"><xi:include href="queues.xml"/></configuration>'
WHOLE = Site(whole=True, with_resource_types=True)


def spec(conf, site=None, **changes):
    return Case(conf).spec().model_copy(update={"site": site, **changes})


def verdict(conf, site=None):
    return YARN.resolve(spec(conf, site)).verdict()


@pytest.mark.parametrize(
    ("conf", "site", "condition"),
    [
        (LARGE, None, "yarn-site.xml allows containers of 32 GiB"),
        (LARGE, Site(set={"yarn.acl.enable": "true"}), "yarn-site.xml allows containers of 32 GiB"),
        (TWO, Site(set={LEAST: "16384"}), "yarn-site.xml allows containers of 16 GiB"),
        (TWO, Site(set={MOST: "512"}), "yarn-site.xml allows containers of 512 MiB"),
        (WITH_GPU, None, "yarn.resource-types lists yarn.io/gpu"),
        (WITH_GPU, Site(whole=True), "yarn.resource-types lists yarn.io/gpu"),
    ],
)
def test_an_unknown_site_key_gives_a_condition_and_a_whole_file_an_error(conf, site, condition):
    assert (verdict(conf, site).answer, verdict(conf, site).conditions) == (VerdictAnswer.ACCEPTS, (condition,))
    assert verdict(conf, WHOLE.overlaid_with(site or Site())).refuses


def test_yarn_site_alone_says_what_it_assumes_of_the_resource_types():
    assert NO_RESOURCE_TYPES in YARN.resolve(spec(TWO, Site(whole=True))).assumptions
    assert NO_RESOURCE_TYPES not in YARN.resolve(spec(TWO, WHOLE)).assumptions


@pytest.mark.parametrize("site", [None, Site(whole=True)])
def test_the_default_calculator_is_a_condition_where_the_cluster_may_have_further_resources(site):
    with_gpus = spec(TWO, site, nodes=(NodeGroup(count=1, resources="memory-mb=8192,vcores=8,yarn.io/gpu=2"),))
    dominant, default = spec(TWO | {"resource-calculator": DOMINANT}, site), spec(TWO, site)
    condition = ("yarn.resource-types lists no further resource at the next start",)

    assert YARN.resolve(with_gpus).verdict().conditions == condition
    assert YARN.refresh(dominant, default).verdict().conditions == condition
    assert YARN.plan(dominant, default).verdict.conditions == condition
    assert YARN.refresh(default, default).verdict().accepts_unconditionally
    listed = Site(set={"yarn.resource-types": "yarn.io/gpu"})
    assert YARN.resolve(with_gpus.model_copy(update={"site": listed})).verdict().refuses


def test_a_plans_bad_number_is_a_condition_until_the_reservation_system_is_known():
    plan = TWO | {"root.a.reservable": "true", "root.a.average-capacity": "x"}
    assert verdict(plan).conditions == (f"{keys.RESERVATIONS} is off",)
    assert verdict(plan, Site(set={keys.RESERVATIONS: "true"})).refuses
    assert verdict(plan, WHOLE).accepts_unconditionally


def test_a_vector_is_not_taken_for_a_weight_while_the_resources_are_unknown():
    capacities = {"root.a.capacity": "[memory=2w,vcores=2w]", "root.b.capacity": "[memory=1024,vcores=1]"}
    mixed = TWO | capacities | {"resource-calculator": DOMINANT}
    assert verdict(mixed).cannot_tell
    assert verdict(mixed, WHOLE).refuses


def test_a_typed_key_settles_itself():
    assert verdict(LARGE, Site(set={MOST: "32768"})).accepts_unconditionally
    assert verdict(LARGE, Site(set={MOST: "16384"})).refuses


def test_a_typed_key_settles_no_other():
    typed = SetValue(at=Address(section=Section.SITE, name=MOST), value="16384")
    tree = YARN.resolve(apply_edits(spec(TWO), [typed]))
    assert tree.settings.value("yarn.acl.enable").assumed
    assert not tree.settings.value(MOST).assumed
    assert "site" in [each.subject for each in tree.assumptions]


def test_a_resource_that_the_calculator_could_not_count_is_refused_whatever_the_site_says():
    assert verdict({key: text for key, text in WITH_GPU.items() if text != DOMINANT}).refuses


def test_an_assumed_resource_resolves():
    allocation = YARN.resolve(spec(WITH_GPU)).find("root.a").get("maximum-allocation")
    assert allocation == Resources({"memory-mb": 4096, "vcores": 2, "yarn.io/gpu": 1})


def test_an_unknown_variable_that_only_has_to_parse_is_a_condition_and_hides_no_error():
    conf = TWO | {"root.a.maximum-applications": "${most}"}
    (condition,) = verdict(conf, WHOLE).conditions
    assert "${most}" in condition
    assert verdict(conf | {"root.b.capacity": 40}, WHOLE).refuses


@pytest.mark.parametrize(
    ("conf", "site"),
    [
        (TWO | {"root.a.capacity": "${share}"}, WHOLE),
        (TWO | {"root.queues": "${teams}"}, WHOLE),
        (INCLUDING, WHOLE),
        (
            WITH_GPU
            | {
                "root.a.capacity": "[memory=1,vcores=9,gpu=1]",
                "root.a.maximum-capacity": "[memory=1,vcores=1,gpu=9]",
                "root.b.capacity": "[memory=1,vcores=1]",
                "root.a.maximum-allocation": "memory-mb=1024,vcores=1",
            },
            None,
        ),
        (TWO, Site(set={"yarn.resourcemanager.scheduler.class": RM + "scheduler.fair.FairScheduler"})),
        (TWO | {"root.a.capacity": 1}, Site(set={"yarn.resourcemanager.scheduler.class": "com.example.Scheduler"})),
        (TWO | {"root.a.ordering-policy": "com.example.Policy"}, WHOLE),
        (TWO, Site(set={"yarn.scheduler.queue-placement-rules": "com.example.Rule"})),
    ],
)
def test_what_is_missing_or_not_modelled_has_no_verdict_and_no_error(conf, site):
    tree = YARN.resolve(spec(conf, site))
    assert tree.verdict().cannot_tell
    assert not tree.errors()


def test_an_unknown_variable_hides_no_error_that_it_has_no_bearing_on():
    conf = TWO | {"root.a.state": "${state}", "root.a.priority": "high", "root.b.capacity": 10}
    assert {each.code for each in YARN.resolve(spec(conf)).errors()} == {"bad-value", "capacity-sum"}


@pytest.mark.parametrize("key", ["queue-mappings-override.enable", "root.a.auto-queue-creation-v2.max-queues"])
def test_an_unknown_variable_is_a_condition_even_where_a_start_does_not_parse_it(key):
    (condition,) = verdict(TWO | {key: "${x}"}, WHOLE).conditions
    assert "${x}" in condition


@pytest.mark.parametrize(
    ("site", "beside"),
    [({MOST: 16384}, {"resource-types.xml": {MOST: 32768}}), ({}, {"core-site.xml": {MOST: 32768}})],
)
def test_files_that_the_resource_manager_reads_in_two_orders_have_no_verdict(site, beside):
    assert YARN.resolve(Case(TWO, site, beside=beside).spec()).verdict().cannot_tell


def test_a_variable_of_core_site_is_warned_of_and_fails_a_refresh():
    folder = Case(TWO | {"root.a.maximum-applications": "${most}"}, beside={"core-site.xml": {"/most": 7}}).spec()
    started = YARN.resolve(folder)
    assert (started.verdict().accepts_unconditionally, started.find("root.a").get("maximum-applications")) == (True, 7)
    assert "lost-on-refresh" in [each.code for each in started.findings()]
    assert "does not read the variables of core-site.xml" in YARN.refresh(folder, folder).errors()[0].message


@pytest.mark.parametrize(
    ("old", "new", "live"),
    [
        (TWO, TWO | {"legacy-queue-mode.enabled": "false"}, None),
        (
            TWO | {"root.a.queues": "x", "root.a.x.capacity": 100, "root.a.x.state": "STOPPED"},
            TWO | {"root.a.reservable": "true"},
            None,
        ),
        (TWO, TWO, (LiveQueue(path="root.a.x", dynamic=True),)),
        (INCLUDING, TWO, None),
        # Unless the cluster's maximum is exactly this, the refresh either shrinks the leaf's or exceeds the cluster's.
        (TWO, TWO | {"root.a.maximum-allocation-mb": 4096}, None),
        (TWO, TWO | {"root.a.maximum-allocation-mb": 32768}, None),
    ],
)
def test_a_refresh_that_cannot_be_told(old, new, live):
    assert YARN.refresh(spec(old), spec(new, live=live)).verdict().cannot_tell


def test_going_back_to_an_unknown_cluster_maximum_shrinks_nothing():
    assert YARN.refresh(spec(LARGE), spec(TWO)).verdict().accepts


def test_a_refresh_that_goes_by_the_nodes_has_no_verdict_without_them():
    amounts = {"root.queues": "a", "root.a.capacity": "[memory=4096,vcores=8]"}
    conf = amounts | {"resource-calculator": DOMINANT, "root.a.maximum-capacity": "[memory=8192,vcores=4]"}
    answers = [
        YARN.refresh(spec(conf, nodes=nodes), spec(conf, nodes=nodes)).verdict().answer
        for nodes in ((), *((NodeGroup(resources=f"memory-mb=8192,vcores={cores}"),) for cores in (4, 4000)))
    ]
    assert answers == [VerdictAnswer.CANNOT_TELL, VerdictAnswer.REFUSES, VerdictAnswer.ACCEPTS]


def test_a_refresh_takes_the_site_keys_that_one_side_lacks_from_the_others_whole_file():
    old, new = spec(LARGE, None), spec(LARGE, Site(set={MOST: "32768", "yarn.acl.enable": "true"}, whole=True))
    tree = YARN.refresh(old, new)
    assert tree.verdict().accepts_unconditionally
    assert "refresh-differs" not in [each.code for each in tree.findings()]


def test_a_key_that_changes_only_jobs_leaves_the_verdict():
    tree = YARN.resolve(spec(TWO, Site(set={"yarn.authorization-provider": "org.apache.ranger.Authorizer"})))
    assert tree.verdict().accepts
    assert [each.key for each in tree.findings() if each.code == "jobs-not-modelled"] == ["yarn.authorization-provider"]
