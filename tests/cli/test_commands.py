import json
from pathlib import Path

import pytest

from tests.schedulers.yarn.files.samples import TWO_QUEUES, full, xml


def test_resolve_gives_typed_values_with_their_sources(run):
    result = run("resolve good.xml --json")
    queues = json.loads(result.stdout)["queues"]
    assert result.exit_code == 0
    assert {path: queue["kind"] for path, queue in queues.items() if "." in path} == {
        "root.etl": "leaf",
        "root.bi": "leaf",
    }
    values = queues["root.bi"]["values"]
    assert (values["capacity"]["value"], values["capacity"]["source"]) == (40, "set here")
    assert (values["maximum-applications"]["value"], values["maximum-applications"]["source"]) == (4000, "derived")
    assert isinstance(values["accessible-node-labels"]["value"], list)


def test_resolve_prints_what_it_can_for_an_invalid_file(run):
    result = run("resolve bad.xml bi")
    assert result.exit_code == 1
    assert result.stdout.startswith("root.bi (leaf)\n")
    assert "root.etl (leaf)" not in result.stdout
    assert "error [" in result.stderr


def test_control_characters_do_not_reach_the_terminal(run):
    Path("odd.xml").write_text(xml(full(TWO_QUEUES | {"root.bi.state": "a&#x9b;31m"})))
    output = run("check odd.xml").output
    assert "\x9b" not in output
    assert r"a\x9b31m" in output


def test_explain_gives_the_chain_and_the_inputs(run):
    text = run("explain good.xml bi maximum-applications")
    assert text.exit_code == 0
    assert text.stdout.startswith("root.bi maximum-applications = 4000")
    assert "root.bi capacity = 40" in text.stdout
    document = json.loads(run("explain good.xml root.bi capacity --json").stdout)
    assert document["value"] == 40
    assert [(each["standing"], each["line"]) for each in document["chain"]] == [("wins", 4), ("loses", None)]


def test_simulate_one_job(run):
    placed = run("simulate dynamic.xml --user u1 --groups staff")
    assert placed.exit_code == 0
    assert placed.stdout.startswith("u1 → root.users.u1\n")
    assert "What root.users.u1 gets" in placed.stdout
    rejected = run("simulate good.xml --user u1 --queue none")
    assert rejected.exit_code == 1
    assert rejected.stdout.startswith("u1 → rejected\n")


def test_simulate_a_list_in_order(run):
    Path("jobs.csv").write_text("user\nu1\nu2\nu1\n")
    jobs = json.loads(run("simulate dynamic.xml --submissions jobs.csv --json").stdout)["submissions"]
    assert [(job["placed"], job["created"], job["values"]["absolute-capacity"]["value"]) for job in jobs] == [
        ("root.users.u1", ["root.users.u1"], 25),
        ("root.users.u2", ["root.users.u2"], 12.5),
        ("root.users.u1", [], 12.5),
    ]


def test_simulate_says_when_the_scheduler_would_not_start(run):
    result = run("simulate bad.xml --user u1 --queue bi")
    assert result.exit_code == 1
    assert "would not start" in result.stderr


def test_upgrade_that_would_be_taken(run):
    result = run("upgrade dynamic.xml --scheduler-version 3.3 --to 3.4.1 --json")
    document = json.loads(result.stdout)
    assert result.exit_code == 0
    assert [document[name] for name in ("from", "to", "valid_before", "valid")] == ["3.3", "3.4", False, True]
    assert "error" in {each["severity"] for each in document["vanish"]}
    share = {"queue": "root.etl", "name": "absolute-capacity", "before": 0, "after": 75, "edited": False}
    assert share in document["effects"]


def test_upgrade_that_would_be_refused(run):
    result = run("upgrade dynamic.xml --to 3.3")
    assert result.exit_code == 1
    assert result.stdout.startswith("New on 3.3\n")
    assert ["root.etl", "absolute-capacity", "75%", "0%"] in [line.split() for line in result.stdout.splitlines()]
    assert "YARN 3.3 would refuse this" in result.stdout


def test_upgrade_to_the_same_version_says_how_to_give_the_old_one(run):
    assert "--scheduler-version" in run("upgrade good.xml --to 3.4").stdout


@pytest.mark.parametrize("form", ["native", "yaml", "bundle"])
def test_export_and_back(run, form):
    first, second = run(f"export good.xml --to {form} -o kept"), run("export kept --to native -o again.xml")
    assert (first.exit_code, first.output, second.exit_code) == (0, "", 0)
    assert Path("again.xml").read_bytes() == Path("good.xml").read_bytes()


def test_export_writes_an_invalid_file_and_says_so(run):
    result = run("export bad.xml --to native -o out.xml")
    assert (result.exit_code, Path("out.xml").exists()) == (0, True)
    assert "would refuse it: 1 error" in result.stderr


def test_export_of_several_files_needs_a_folder(run):
    for folder in ("conf", "out"):
        Path(folder).mkdir()
    Path("good.xml").rename("conf/teams.xml")
    Path("conf/capacity-scheduler.xml").write_text(xml({}, '<xi:include href="teams.xml"/>'))
    assert "give -o a folder" in run("export conf --to native -o out.xml").stderr
    assert run("export conf --to native -o out").exit_code == 0
    assert sorted(each.name for each in Path("out").iterdir()) == ["capacity-scheduler.xml", "teams.xml"]
