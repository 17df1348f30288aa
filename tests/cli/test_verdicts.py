"""The three verdicts, in every command that gives one."""

import json
from pathlib import Path

import pytest

from tests.oracle.yarn.generate.words import DOMINANT
from tests.schedulers.yarn.files.samples import TWO_QUEUES, full, xml

FAIR = {
    "yarn.resourcemanager.scheduler.class": "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler"
}
COMMANDS = ("check", "resolve", "upgrade --to 3.5", "simulate --user u1 --queue etl")


@pytest.mark.parametrize("command", COMMANDS)
def test_a_condition_is_stated_and_is_no_failure(run, command):
    Path("large.xml").write_text(xml(full(TWO_QUEUES | {"root.bi.maximum-allocation-mb": "32768"})))
    text, structured = run(f"{command} large.xml"), run(f"{command} large.xml --json")
    assert (text.exit_code, structured.exit_code) == (0, 0)
    assert "provided that yarn-site.xml allows containers of 32 GiB" in text.output
    document = json.loads(structured.stdout)
    assert (document["valid"], document["verdict"]) == (True, "accepts")
    assert document["conditions"] == ["yarn-site.xml allows containers of 32 GiB"]


@pytest.mark.parametrize("command", COMMANDS)
def test_another_scheduler_has_no_verdict(run, command):
    Path("site.xml").write_text(xml(FAIR))
    text, structured = (run(f"{command} good.xml --site site.xml {flag}") for flag in ("", "--json"))
    assert (text.exit_code, structured.exit_code) == (2, 2)
    assert "Cannot tell" in text.output
    document = json.loads(structured.stdout)
    assert (document["valid"], document["verdict"]) == (False, "cannot-tell")


def test_a_refresh_that_is_not_modelled_has_no_verdict(run):
    Path("mixed.xml").write_text(xml(full(TWO_QUEUES | {"legacy-queue-mode.enabled": "false"})))
    result = run("check mixed.xml --previous good.xml")
    assert result.exit_code == 2
    assert "Cannot tell whether YARN 3.4 would accept this refresh" in result.stdout
    assert run("check mixed.xml").exit_code == 0


def test_a_root_explains_a_scheduler_wide_value(run):
    assert "counts only memory, and not cores" in run("explain good.xml root resource-calculator").stdout
    assert "For the scheduler-wide one, ask root." in run("explain good.xml etl resource-calculator").stderr


def test_only_a_folder_shows_that_there_is_no_file_of_resource_types(run):
    with_gpu = {"resource-calculator": DOMINANT, "root.bi.maximum-allocation": "memory-mb=4096,vcores=2,gpu=1"}
    Path("conf").mkdir()
    Path("conf/capacity-scheduler.xml").write_text(xml(full(TWO_QUEUES | with_gpu)))
    Path("conf/yarn-site.xml").write_text(xml({"yarn.acl.enable": "false"}))
    two_files = run("check conf/capacity-scheduler.xml --site conf/yarn-site.xml")
    assert (two_files.exit_code, "provided that yarn.resource-types lists yarn.io/gpu" in two_files.stdout) == (0, True)
    assert run("check conf").exit_code == run("check conf/capacity-scheduler.xml --site conf").exit_code == 1


def test_a_broken_scenario_counts_even_without_a_verdict(run):
    queues = "{root: {}, root.a: {set: {capacity: 100, ordering-policy: com.example.Policy}}}"
    scenario = "{name: lands, submit: {user: u1, queue: a}, expect: {placed: root.b}}"
    Path("queues.yaml").write_text(
        f"format: 1\nscheduler: yarn\nversion: '3.4'\nqueues: {queues}\nscenarios: [{scenario}]"
    )
    result = run("check queues.yaml")
    assert (result.exit_code, "1 broken" in result.stdout) == (1, True)


def test_explain_does_not_call_a_value_with_an_unknown_variable_invalid(run):
    Path("variable.xml").write_text(xml(full(TWO_QUEUES | {"root.bi.capacity": "${share}"})))
    result = run("explain variable.xml bi capacity")
    assert (result.exit_code, "would refuse" in result.output) == (2, False)
    assert "${share} is unknown" in result.stdout
