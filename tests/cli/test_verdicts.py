"""The three verdicts, in every command that gives one."""

import json
from pathlib import Path

import pytest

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
