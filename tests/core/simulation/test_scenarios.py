import json

import pytest
from click.testing import CliRunner

from queueconf.cli.main import main
from queueconf.core.edits import apply_edits
from queueconf.core.simulation import scenarios
from queueconf.core.spec import specfile
from queueconf.core.text.inputs import InputError
from tests.schedulers.yarn.files.samples import YARN, imported

SPEC = """\
format: 1
scheduler: yarn
version: "3.4"
nodes: [{count: 10, resources: "memory-mb=10240,vcores=10"}, {label: gpu, resources: "memory-mb=1024,vcores=1"}]
settings: {queue-mappings: "g:staff:root.users.%user"}
queues:
  root.etl: {set: {capacity: 9w, maximum-applications: 1}}
  root.users: {set: {capacity: 1w, auto-queue-creation-v2.enabled: true}}
scenarios:
"""
U1, U2, ETL = "{user: u1, groups: [staff]}", "{user: u2, groups: [staff]}", "{user: bot, queue: etl}"


def spec_with(scenario):
    return imported(f"{SPEC}- {{name: s, {scenario}}}\n", specfile.SPEC_FILE)


@pytest.mark.parametrize(
    ("scenario", "fault"),
    [
        (f"submit: {U1}", ""),
        (f"submit: {U1}, expect: {{placed: root.users.u1, guaranteed: 10%}}", ""),
        (f"submit: {U1}, expect: {{guaranteed: 'memory-mb=10240,vcores=10'}}", ""),
        (f"submit: {U1}, expect: {{placed: root.etl}}", "should land in root.etl, but lands in root.users.u1."),
        (f"submit: {U1}, expect: {{rejected: true}}", "should be rejected, but lands in root.users.u1."),
        (f"before: [{U1}], submit: {U2}, expect: {{guaranteed: 5.01%}}", "at least 5.01%, but has 5%."),
        (f"before: [{U1}], submit: {U2}, expect: {{guaranteed: vcores=6}}", "at least vcores=6, but has vcores=5."),
        ("submit: {user: u, queue: etl, label: gpu}, expect: {guaranteed: 1%}", "where it never starts, since root"),
        (f"before: [{ETL}], submit: {ETL}", "should be accepted, but is rejected: root.etl is full"),
        (f"before: [{ETL}], submit: {ETL}, expect: {{rejected: true}}", ""),
        (f"before: [{ETL}, {{finish: 1}}, {{wait: 60}}], submit: {ETL}", ""),
    ],
)
def test_a_scenario_holds_or_says_why_not(scenario, fault):
    [result] = scenarios.run_scenarios(YARN, spec_with(scenario))
    assert fault in result.fault
    assert bool(result.fault) == bool(fault)


@pytest.mark.parametrize(
    ("expect", "cause"),
    [
        ("{guaranteed: 5}", "as a percentage"),
        ("{guaranteed: 101%}", "0% to 100%"),
        ("{rejected: true, placed: a}", "no queue"),
    ],
)
def test_an_impossible_expectation_is_refused(expect, cause):
    with pytest.raises(InputError, match=cause):
        spec_with(f"submit: {U1}, expect: {expect}")


def test_finishing_what_was_never_submitted_is_refused():
    with pytest.raises(InputError, match="finishes submission 2"):
        spec_with(f"before: [{U1}, {{finish: 2}}], submit: {U2}")


def test_what_is_expected_follows_a_renamed_queue_and_what_is_asked_for_does_not():
    spec = spec_with(f"submit: {U1}, expect: {{placed: root.users.u1}}}}\n- {{name: t, submit: {ETL}")
    for old, new in (("root.users", "root.people"), ("root.etl", "root.batch")):
        spec = apply_edits(spec, YARN.editors.hierarchy.move(spec, old, new).edits)
    assert [bool(each.fault) for each in scenarios.run_scenarios(YARN, spec)] == [False, True]


def test_a_broken_scenario_fails_the_check_and_leaves_the_verdict(tmp_path):
    def checked(placed, *options):
        (tmp_path / "queues.yaml").write_text(f"{SPEC}- {{name: s, submit: {U1}, expect: {{placed: {placed}}}}}")
        return CliRunner().invoke(main, ["check", str(tmp_path / "queues.yaml"), *options], catch_exceptions=False)

    assert checked("root.users.u1").exit_code == 0
    result = checked("root.etl", "--json")
    answer = json.loads(result.output)
    assert (result.exit_code, answer["valid"]) == (1, True)
    finding = answer["findings"][0]
    assert (finding["code"], finding["severity"], finding["scenario"]) == ("broken-scenario", "error", "s")
    assert finding["trace"][-1]["text"] == "Accepted in root.users.u1"
    assert "matched   Rule 1: group staff → root.users.%user" in checked("root.etl").output
