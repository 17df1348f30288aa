import io
import subprocess
import zipfile

import pytest
import yaml

from queueconf.core import bundle
from queueconf.core.bundle.salt_state import state_members
from queueconf.core.bundle.verification import verify_zip
from queueconf.core.results.rollout import RolloutPlan, RolloutStep, StepKind
from queueconf.core.spec.model import SaltState, Site
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.registry import SCHEDULERS
from queueconf.schedulers.yarn.resolve.resourcemanagers import HA_ENABLED, RM_IDS, STORE
from tests.integrations.salt.samples import TRICKY, YARN, with_state

SPEC = with_state(TRICKY)
WITH_STATES = [SCHEDULERS[name] for name in ("yarn", "gridengine", "mesos")]


@pytest.mark.needs("sha256sum")
@pytest.mark.parametrize("scheduler", WITH_STATES, ids=lambda scheduler: scheduler.name)
def test_a_bundle_with_a_state_is_deterministic_and_intact(scheduler, tmp_path):
    spec = with_state(scheduler.example())
    data = bundle.build(scheduler, spec, bundle.ApprovalRecord())
    assert data == bundle.build(scheduler, spec.from_json(spec.to_json()), bundle.ApprovalRecord())
    assert verify_zip(io.BytesIO(data), "bundle.zip").faults == []
    zipfile.ZipFile(io.BytesIO(data)).extractall(tmp_path)
    assert "salt/queueconf/init.sls: OK" in subprocess.check_output(
        ["sha256sum", "-c", "SHA256SUMS"], cwd=tmp_path, text=True
    )


def test_there_is_none_unless_it_is_asked_for():
    assert state_members(YARN, TRICKY, None) == {}


def test_users_text_stays_text():
    command = "echo '{{ 1 }}' \"{% x %}\": on #"
    text = state_members(YARN, with_state(TRICKY, command=command, user="010"), None)["salt/queueconf/init.sls"]
    assert text.startswith(b"#!yaml\n")
    options = yaml.safe_load(text)["queueconf-refresh"]["cmd.run"]
    assert {"name": command} in options
    assert {"runas": "010"} in options


@pytest.mark.parametrize(
    ("plan", "states", "delivers"),
    [
        (RolloutPlan(), ["init.sls", "standby.sls"], True),
        (RolloutPlan((RolloutStep(StepKind.APPLY, "", spec=SPEC),)), ["init.sls", "standby.sls"], True),
        (
            RolloutPlan((RolloutStep(StepKind.APPLY, "", spec=SPEC, standbys="Restart them."),)),
            ["init.sls", "finish.sls"],
            False,
        ),
        (
            RolloutPlan((RolloutStep(StepKind.APPLY, "", spec=SPEC, edits_site=True),)),
            ["init.sls", "finish.sls"],
            False,
        ),
        (RolloutPlan((RolloutStep(StepKind.APPLY, "", spec=SPEC),) * 2), ["init.sls", "finish.sls"], False),
        (
            RolloutPlan((RolloutStep(StepKind.RESTART, "", spec=SPEC),), restart="why"),
            ["init.sls", "finish.sls"],
            False,
        ),
        (RolloutPlan(impossible="why"), ["init.sls"], False),
    ],
)
def test_only_a_rollout_of_one_refresh_is_delivered_at_once(plan, states, delivers):
    members = {name.removeprefix("salt/queueconf/"): data for name, data in state_members(YARN, SPEC, plan).items()}
    assert [name for name in members if name.endswith(".sls")] == states
    assert (b"file.managed" in members["init.sls"]) == delivers


def states_on(site, plan=None, **settings):
    spec = with_state(TRICKY, **settings).model_copy(update={"site": Site(set=site, whole=True)})
    members = state_members(YARN, spec, plan)
    return {name.rpartition("/")[2]: data.decode() for name, data in members.items() if name.endswith(".sls")}


@pytest.mark.parametrize("plan", [None, RolloutPlan(), RolloutPlan((RolloutStep(StepKind.APPLY, "", spec=SPEC),))])
@pytest.mark.parametrize("command", ["", "/opt/yarn rmadmin -refreshQueues"])
def test_a_cluster_with_a_store_is_never_refreshed(plan, command):
    states = states_on({STORE: "zk"}, plan, command=command)
    assert not [text for text in states.values() if "refreshQueues" in text]
    assert ("keeps its queues in a store" in " ".join(states["init.sls"].split())) == (plan != RolloutPlan())


def test_every_resourcemanager_is_named_and_its_name_stays_text():
    states = states_on(
        {HA_ENABLED: "true", RM_IDS: "rm1,rm2\revil: 1", "yarn.resourcemanager.hostname.rm1": "one.example"}
    )
    assert list(states) == ["init.sls", "standby.sls"]
    for text in states.values():
        assert "rm1 (one.example), rm2" in text
        assert "evil" not in yaml.safe_load(text)


def test_a_lone_resourcemanager_needs_no_check():
    states = states_on({})
    assert list(states) == ["init.sls"]
    assert "queueconf-check" not in states["init.sls"]


@pytest.mark.parametrize("settings", [{"folder": "conf"}, {"command": "a\nb"}, {"name": "a.b"}, {"name": "../a"}])
def test_settings_that_are_refused(settings):
    with pytest.raises(InputError):
        SaltState.from_input(settings)
