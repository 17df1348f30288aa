"""What the steps say of standbys, recovery and site keys. tests/oracle/yarn/test_failovers.py follows them."""

import pytest

from queueconf.core.spec.model import Site
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from queueconf.schedulers.yarn.resolve.resourcemanagers import HA_ENABLED, RECOVERY, RM_IDS, STORE, WORK_PRESERVING
from queueconf.schedulers.yarn.rollout import commands
from queueconf.schedulers.yarn.rollout.planner import plan
from tests.oracle.yarn.case import Case
from tests.oracle.yarn.generate.words import DOMINANT, V1
from tests.schedulers.yarn.rollout.examples import TWO, children

ONE, OTHER_SHARES = children("root", a=100), children("root", a=30, b=70)
RESTARTED = TWO | {"resource-calculator": DOMINANT}
ACLS = "yarn.acl.enable"
PAIR = {
    HA_ENABLED: "true",
    RM_IDS: "rm1, rm2",
    "yarn.resourcemanager.hostname.rm1": "one.example",
    "yarn.resourcemanager.webapp.address.rm2": "two.example:9000",
}


def spec(conf, site):
    return Case(conf).spec().model_copy(update={"site": site})


def whole(keys=()):
    return Site(set=dict(keys), whole=True)


def planned(new, site):
    return plan(spec(TWO, site), spec(new, site))


def test_every_resourcemanager_is_named_and_gets_each_file():
    found = planned(ONE, whole(PAIR))
    stop, _, apply = found.steps
    assert found.hosts == ("rm1 (one.example)", "rm2 (two.example)")
    for step in stop, apply:
        assert f"namely {' and '.join(found.hosts)}" in step.text
        assert step.text.endswith(f"{step.standbys} {commands.RESTART}")
        assert f"standby among {' and '.join(found.hosts)}" in step.standbys


@pytest.mark.parametrize(
    ("site", "opening"),
    [(whole(PAIR), "Before you go on"), (None, "If the cluster has"), (Site(set={ACLS: "true"}), "If the cluster has")],
)
def test_standbys_are_restarted_unless_there_are_known_to_be_none(site, opening):
    assert planned(ONE, site).steps[-1].standbys.startswith(opening)
    assert not planned(OTHER_SHARES, site).steps[-1].standbys


@pytest.mark.parametrize("site", [whole(), whole({RM_IDS: "rm1,rm2"}), Site(set={HA_ENABLED: "false"})])
def test_a_lone_resourcemanager_hears_nothing_of_standbys(site):
    found = planned(ONE, site)
    assert "standby" not in " ".join([*(step.text for step in found.steps), *found.notes])


@pytest.mark.parametrize(
    ("keys", "url"),
    [
        (PAIR, "http://one.example:8088"),
        (PAIR | {"yarn.http.policy": "HTTPS_ONLY"}, "https://one.example:8090"),
        (PAIR | {RM_IDS: "rm2"}, "http://two.example:9000"),
        ({"yarn.resourcemanager.hostname": "h", "yarn.resourcemanager.webapp.address": "0.0.0.0:81"}, "http://h:81"),
        ({"yarn.resourcemanager.hostname": 'h"; reboot; "'}, "http://RESOURCEMANAGER:8088"),
    ],
)
def test_a_payload_goes_to_the_sites_address(keys, url):
    (step,) = planned(OTHER_SHARES, whole(keys | {STORE: "zk"})).steps
    assert f"for rm in {url}" in step.commands[0]


@pytest.mark.parametrize(
    ("site", "said", "waits"),
    [
        (None, f"unless {RECOVERY} is on, which is not known", True),
        (whole(), f"ends every application, since {RECOVERY} is off", True),
        (whole({RECOVERY: "true", WORK_PRESERVING: "false"}), "makes every application start over", True),
        (whole({RECOVERY: "true"}), "running applications go on.", False),
    ],
)
def test_a_restart_says_what_becomes_of_applications(site, said, waits):
    (step,) = planned(RESTARTED, site).steps
    assert said in step.text
    assert (commands.LIST_APPLICATIONS in step.commands) == waits


def test_turning_recovery_on_does_not_save_what_runs_now():
    (step,) = plan(spec(TWO, whole()), spec(TWO, whole({RECOVERY: "true"}))).steps
    assert "ends every application" in step.text


def test_a_target_that_never_becomes_active():
    target = {f"root.{V1}enabled": "true"}
    assert "becoming active" in planned(target, whole(PAIR)).impossible
    assert planned(target, None).notes[0].startswith("Do not go ahead")


@pytest.mark.parametrize("before", [None, Site(set={HA_ENABLED: "false"})])
@pytest.mark.parametrize(
    ("key", "text", "kind"),
    [
        (ACLS, "true", "restart"),
        # Hadoop's default, which the cluster may not have.
        (ACLS, "false", "restart"),
        ("yarn.scheduler.maximum-allocation-mb", "32768", "restart"),
        ("yarn.cluster.max-application-priority", "0", "apply"),
    ],
)
def test_a_typed_key_whose_running_value_is_unknown_is_named(before, key, text, kind):
    old, new = spec(TWO, before), spec(OTHER_SHARES, (before or Site()).overlaid_with(Site(set={key: text})))
    there, back = plan(old, new), plan(new, old)
    assert [step.kind for step in (*there.steps, *back.steps)] == [kind, kind]
    assert f"set {key} to “{text}”" in there.steps[0].text
    assert f"put {key} back as it was" in back.steps[0].text
    assert (f"not known whether this changes {key}" in there.restart) == (kind == "restart")
    warned = [each.message for each in YARN.refresh(old, new).findings() if each.prevents_verdict]
    assert any(f"not known whether this changes {key}" in each for each in warned) == (kind == "restart")
    assert (commands.REFRESH_PRIORITY in there.steps[0].text) == (kind == "apply")


@pytest.mark.parametrize("before", [None, Site(set={HA_ENABLED: "false"})])
def test_a_whole_file_that_is_supplied_for_the_first_time_describes_the_cluster(before):
    found = plan(spec(TWO, before), spec(OTHER_SHARES, whole({HA_ENABLED: "false", ACLS: "true"})))
    assert [step.kind for step in found.steps] == ["apply"]
    assert any("taken to run with it already" in note and ACLS in note for note in found.notes)


@pytest.mark.parametrize(
    ("new", "site", "opening"),
    [
        (OTHER_SHARES, whole({"yarn.resourcemanager.scheduler.class": "FairScheduler"}), "Cannot tell whether"),
        (children("root", a=50, b=50, c=0) | {"root.c.maximum-allocation-mb": 32768}, None, "YARN would take these"),
    ],
)
def test_a_plan_is_no_surer_than_its_verdict(new, site, opening):
    found = planned(new, site)
    (step,) = found.steps
    assert not found.verdict.accepts_unconditionally
    assert step.aim.startswith(opening)
    assert "One refresh does it" not in step.text


def test_a_whole_file_alone_has_no_steps_but_its_keys_are_named():
    found = plan(spec(TWO, Site(set={HA_ENABLED: "false"})), spec(TWO, whole({HA_ENABLED: "false", ACLS: "true"})))
    assert not found.steps
    assert ACLS in found.notes[0]


def test_what_more_input_or_an_earlier_weight_may_alter_is_noted():
    smaller = TWO | {"root.a.maximum-allocation-mb": 2048}
    assert ["may spare you" in " ".join(planned(smaller, site).notes) for site in (None, whole())] == [True, False]
    assert "A percentage falls under root." in planned(OTHER_SHARES, None).notes[0]


def test_a_key_is_edited_in_the_file_that_holds_it():
    key = "yarn.resource-types.memory-mb.maximum-allocation"
    site = Site(set={key: "9000"}, whole=True, sources={key: "resource-types.xml"})
    assert f"in resource-types.xml: set {key}" in plan(spec(TWO, whole()), spec(TWO, site)).steps[0].text
