"""The same commands on the example of each scheduler but YARN, and of a toy that has only the required members."""

import json
import shlex
from pathlib import Path

import pytest

from queueconf.core.protocols.capabilities import ReadsUsage
from queueconf.core.spec import specfile
from queueconf.schedulers.registry import DEFAULT_SCHEDULER, SCHEDULERS
from tests.schedulers.toy.minimal import TOY

OTHERS = [each for each in SCHEDULERS.values() if each is not DEFAULT_SCHEDULER]


@pytest.fixture(params=[*OTHERS, TOY], ids=lambda each: each.name)
def scheduler(request, monkeypatch):
    monkeypatch.setitem(SCHEDULERS, request.param.name, request.param)
    return request.param


@pytest.fixture(autouse=True)
def example(run, scheduler):
    Path("queues.yaml").write_bytes(specfile.dump(scheduler.example()))


def test_each_form_of_export_reads_back(run):
    Path("native").mkdir()
    assert run("export queues.yaml --to native -o native").exit_code == 0
    assert run("export queues.yaml --to bundle -o out.zip").exit_code == 0
    assert run("verify out.zip").exit_code == 0
    assert run("diff queues.yaml out.zip").exit_code == 0
    assert json.loads(run("check native --json").stdout)["valid"]


def test_every_value_can_be_explained(run):
    queues = json.loads(run("resolve queues.yaml --json").stdout)["queues"]
    for path, queue in {each["kind"]: (path, each) for path, each in queues.items()}.values():
        for name, value in list(queue["values"].items())[:8]:
            explained = run(f"explain queues.yaml {shlex.quote(path)} {shlex.quote(name)} --json")
            assert json.loads(explained.stdout)["value"] == value["value"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check queues.yaml --nodes vcores=1", "has no bearing"),
        ("check queues.yaml --site good.xml", "cannot read a site file"),
        ("diff good.xml queues.yaml", "This is a configuration of"),
    ],
)
def test_what_only_yarn_has_is_refused(run, line, cause):
    result = run(line)
    assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [("", "Say --given"), ("--given nonsense=1", "Say --given"), ("--user analyst1", "simulates no jobs")],
)
def test_simulate_takes_only_the_schedulers_own_question(run, scheduler, options, cause):
    result = run(f"simulate queues.yaml {options}")
    assert result.exit_code == 2
    assert (cause if scheduler in OTHERS else "cannot answer a what-if") in result.stderr


def test_a_previous_configuration_counts_only_for_its_usage_snapshot(run, scheduler):
    result = run("check queues.yaml --previous queues.yaml")
    expected = (0, False) if isinstance(scheduler, ReadsUsage) else (2, True)
    assert (result.exit_code, "refresh" in result.output) == expected


def test_a_spec_written_by_hand_needs_no_separator_and_takes_no_scenarios(run, scheduler):
    head = f'format: 1\nscheduler: {scheduler.name}\nversion: "{scheduler.default_version}"\nqueues:\n  a:\n  a.b:\n'
    Path("queues.yaml").write_text(head)
    assert "a.b" in json.loads(run("resolve queues.yaml --json").stdout)["queues"]
    Path("queues.yaml").write_text(head + "scenarios: [{name: one, submit: {user: analyst1}}]\n")
    assert "has no use for “scenarios”" in run("check queues.yaml").stderr
