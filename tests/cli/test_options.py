import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from queueconf.core.text.inputs import MAX_FILE_BYTES
from tests.schedulers.yarn.files.samples import TWO_QUEUES, full, xml


def queues(result):
    return json.loads(result.stdout)["queues"]


def test_nodes_and_site(run):
    Path("site.xml").write_text(xml({"yarn.scheduler.maximum-allocation-mb": "4096"}))
    result = run("resolve good.xml bi --json --site site.xml --nodes memory-mb=10240,vcores=10 --nodes gpu:memory-mb=1")
    bi = queues(result)["root.bi"]
    assert bi["resources"][""]["guaranteed"] == {"memory-mb": 4096, "vcores": 4}
    assert list(bi["resources"]) == ["", "gpu"]
    assert not {"nodes", "site"} & {each["subject"] for each in json.loads(result.stdout)["assumptions"]}


@pytest.mark.parametrize("label", ["", "gpu"])
def test_device_ids_may_hold_a_colon(run, label):
    resources = '"fpga=0000:3b:00,0",fpga=0000:af:00.0,memory-mb=1024'
    run(["export", "good.xml", "--to", "yaml", "-o", "q.yaml", "--nodes", (label and f"{label}:") + resources])
    [group] = yaml.safe_load(Path("q.yaml").read_text())["nodes"]
    assert (group.get("label", ""), group["resources"]) == (label, resources)


def test_a_full_release_names_its_version(run):
    assert "YARN 3.3 would refuse" in run("check dynamic.xml --scheduler-version 3.3.6").stdout


def test_a_fragment_over_the_stock_or_a_file(run):
    Path("fragment.txt").write_text("yarn.scheduler.capacity.maximum-applications=50\n")
    assert run("check fragment.txt").exit_code == 1
    for base, queue, limit in (("stock", "root.default", 50), ("good.xml", "root.bi", 20)):
        found = queues(run(f"resolve fragment.txt --over {base} --json"))
        assert found[queue]["values"]["maximum-applications"]["value"] == limit
    assert run("check fragment.txt --over stock --previous fragment.txt").exit_code == 0


def test_live_queues_join_the_tree(run):
    created = {"queueName": "u1", "queueType": "leaf", "creationMethod": "dynamicFlexible"}
    users = {"queueName": "users", "queues": {"queue": [created]}}
    reply = {"scheduler": {"schedulerInfo": {"queueName": "root", "queues": {"queue": [users]}}}}
    Path("reply.json").write_text(json.dumps(reply))
    assert "root.users.u1" not in queues(run("resolve dynamic.xml --json"))
    assert "root.users.u1" in queues(run("resolve dynamic.xml --live reply.json --json"))


def test_a_folder_with_a_huge_unrelated_file(run):
    Path("conf").mkdir()
    Path("typo.xml").rename("conf/capacity-scheduler.xml")
    with Path("conf/rm.log").open("wb") as log:
        log.truncate(MAX_FILE_BYTES + 1)
    result = run("check conf")
    assert result.exit_code == 0
    assert result.stdout.startswith("conf/capacity-scheduler.xml:5: ")
    assert result.stderr.startswith("Left out rm.log")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check none.xml", "does not exist"),
        ("check broken.xml", "broken.xml, line 2: This is not well-formed"),
        ("check good.xml --previous broken.xml", "broken.xml, line 2"),
        ("check good.xml --over none.xml", "none.xml: No such file"),
        ("check good.xml --live good.xml", "not a reply"),
        ("check good.xml --nodes 32GB", "memory-mb=32768"),
        ("check good.xml --nodes memory-mb=32G", "Give a whole number of MiB"),
        ("check good.xml --nodes gpu:memory-mb=1;gpu={a,b}", "Write memory-mb=1,gpu=a,gpu=b instead"),
        ("check good.xml --scheduler-version 2.10", "It knows 3.3, 3.4, 3.5"),
        ("resolve good.xml root.etk", "Did you mean root.etl?"),
        ("explain good.xml bi capacty", "Did you mean capacity?"),
        ("simulate good.xml", "Give either --user"),
        ("simulate good.xml --user u1 --submissions good.xml", "Give either --user"),
        ("upgrade good.xml --to 4.0", "does not model YARN 4.0"),
        ("export good.xml --to yaml -o none/queues.yaml", "No such file"),
    ],
)
def test_unusable_input_exits_2_with_the_cause_on_standard_error(run, line, cause):
    Path("broken.xml").write_text("<configuration>\n<property>")
    result = run(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_commands_over_files_do_not_load_django(run):
    lines = ["check", "resolve", "explain bi capacity", "simulate --user u --queue bi", "upgrade --to 3.5"]
    lines.append("diff good.xml")
    script = f"""
import sys
from click.testing import CliRunner
from queueconf.cli.main import main
for line in {[*lines, "export --to bundle -o b.zip"]}:
    command, *rest = line.split()
    assert CliRunner().invoke(main, [command, "good.xml", *rest]).exit_code == 0, line
print("django" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"


def test_a_terminal_that_is_not_utf_8(run, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    command = [sys.executable, "-m", "queueconf", "simulate", "good.xml", "--user", "é队", "--queue", "bi"]
    assert subprocess.check_output(command).startswith(b"\xe9? ? root.bi\n")
    assert json.loads(subprocess.check_output([*command, "--json"]))["submissions"][0]["user"] == "é队"


@pytest.mark.parametrize("option", ["--user", "--groups", "--queue", "--application", "--tags"])
def test_a_submission_that_is_not_text_is_refused(run, option):
    result = run(["simulate", "good.xml", "--json", "--user", "u", option, "\udcff"])
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("Error: ")


def test_control_characters_do_not_reach_the_terminal(run):
    Path("odd.xml").write_text(xml(full(TWO_QUEUES | {"root.bi.state": "a&#x9b;31m"})))
    output = run("check odd.xml").output
    assert "\x9b" not in output
    assert r"a\x9b31m" in output
