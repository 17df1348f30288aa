import json
import zipfile
from pathlib import Path

import pytest

from tests.schedulers.mesos.samples import agent, config, quota, resources, slaves, weights

SAVED = {
    "saved/weights.json": weights({"eng/web": 2, "old": 3}),
    "saved/slaves.json": slaves(agent(resources(reserved=["eng"], cpus=10), resources("eng/web", cpus=3))),
    "low.json": quota(config("eng", limits={"cpus": 12})),
}


@pytest.fixture(autouse=True)
def _files(run):
    Path("saved").mkdir()
    for name, document in SAVED.items():
        Path(name).write_text(json.dumps(document))


@pytest.mark.parametrize("option", ["--previous saved", "--usage saved/slaves.json"])
def test_a_new_limit_is_checked_against_consumption_from_elsewhere(run, option):
    assert "Give it with --usage" in run("check low.json").output
    answer = json.loads(run(f"check low.json {option} --json").stdout)
    assert (answer["valid"], [each["code"] for each in answer["findings"]]) == (False, ["limit-below-consumption"])


def test_yarn_takes_no_snapshot(run):
    result = run("check good.xml --usage saved")
    assert (result.exit_code, "cannot read a usage snapshot for YARN" in result.output) == (2, True)


def test_values_are_typed(run):
    values = json.loads(run("resolve low.json eng --usage saved --json").stdout)["queues"]["eng"]["values"]
    found = [values[name]["value"] for name in ("weight", "limits.cpus", "limits.mem", "consumed", "headroom")]
    assert found == [1, 12, None, {"cpus": 13}, {"cpus": 0}]


def test_explain_lists_the_parts(run):
    lines = [" ".join(line.split()) for line in run("explain saved eng consumed").stdout.splitlines()]
    assert {"adds agent1 cpus 3 not reserved", "adds agent1 cpus 10 none of it is in use"} <= set(lines)


def test_a_bundle_resets_what_the_previous_configuration_had(run):
    Path("high.json").write_text(json.dumps(quota(config("eng", limits={"cpus": 20}))))
    run("export high.json --previous saved --to bundle -o out.zip")
    assert run("verify out.zip").exit_code == 0
    with zipfile.ZipFile("out.zip") as bundle:
        call = json.loads(bundle.read("rollout/1-apply/api/update-weights.json"))
    assert call["update_weights"]["weight_infos"] == weights({"eng/web": 1, "old": 1})


def test_a_call_that_names_a_nested_role_is_refused_and_its_plan_is_not(run):
    Path("nested.json").write_text(json.dumps(quota(config("eng/web", limits={"cpus": 8}))))
    result = run("check nested.json")
    assert (result.exit_code, "quota-on-nested-role" in result.output) == (1, True)
    assert json.loads(run("check nested.json --json").stdout)["valid"] is False
    run("export nested.json --to yaml -o queues.yaml")
    assert run("check queues.yaml").exit_code == 0


def test_a_call_is_laid_over_what_the_master_has(run):
    assert "add --over saved" in run("diff saved low.json").stderr
    result = run("resolve low.json --over saved --json")
    values = {path: each["values"] for path, each in json.loads(result.stdout)["queues"].items()}
    found = values["old"]["weight"], values["eng"]["limits.cpus"], values["eng"]["consumed"]
    assert [each["value"] for each in found] == [3, 12, {"cpus": 13}]
    assert "--over" not in run("diff saved low.json --over saved").stderr


def test_a_readme_beside_the_replies_is_left_out(run):
    Path("saved/README.md").write_text("# Saved on Monday")
    result = run("check saved")
    [note] = result.stderr.splitlines()
    assert result.exit_code == 0
    assert "README.md is not JSON" in note
    Path("saved/roles.json").write_text("<html>")
    assert run("check saved").exit_code == 2


def test_pillar_says_what_it_left_out_of_the_configuration(run):
    Path("saved/README.md").write_text("# Saved on Monday")
    Path("sizes.sls").write_text("cpus: 4")
    result = run("pillar sizes.sls --keep-all --into saved -o queues.yaml")
    [note] = result.stderr.splitlines()
    assert result.exit_code == 0
    assert "README.md is not JSON" in note


def test_explain_points_out_a_slip_in_a_resource(run):
    assert "Did you mean limits.cpus?" in run("explain low.json eng limits.cpu").stderr
    assert not run("explain low.json eng limits.mem").stderr
