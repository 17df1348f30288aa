import json
from pathlib import Path

import pytest

from queueconf.core.edits import Waive
from queueconf.core.spec import specfile
from queueconf.core.spec.model import Waiver
from tests.schedulers.yarn.files.samples import TWO_QUEUES, full, imported, xml

TYPO = "yarn.scheduler.capacity.root.bi.user-limit-factr"


def test_a_good_file(run):
    result = run("check quiet.xml")
    assert result.exit_code == 0
    assert "Give it with --nodes." in result.stdout
    assert result.stdout.endswith("YARN 3.4 would accept this: 0 errors, 0 warnings.\n")


def test_a_file_that_would_be_refused(run):
    text, structured = run("check bad.xml"), run("check bad.xml --json")
    assert (text.exit_code, structured.exit_code) == (1, 1)
    assert "would refuse this: 1 error" in text.stdout
    document = json.loads(structured.stdout)
    assert document["valid"] is False
    assert (document["findings"][0]["severity"], document["findings"][0]["queue"]) == ("error", "root")


def test_a_warning_has_its_place_on_disk_and_its_fix(run):
    result = run("check typo.xml")
    assert result.exit_code == 0
    assert result.stdout.startswith("typo.xml:5: warning [unread-key]")
    assert "    Fix: " in result.stdout
    (finding,) = json.loads(run("check typo.xml --json").stdout)["findings"]
    assert (finding["file"], finding["line"], finding["key"], finding["waived"]) == ("typo.xml", 5, TYPO, None)
    edits = [(edit["op"], edit["key"], edit.get("value")) for edit in finding["fix"]["edits"]]
    assert edits == [("unset", TYPO, None), ("set", TYPO.replace("factr", "factor"), "2")]


def test_a_waived_warning_is_shown_with_its_reason_and_counted_apart(run):
    waiver = Waiver(code="unread-key", queue="root.bi", key=TYPO, reason="A script reads it.")
    Path("queues.yaml").write_bytes(specfile.dump(Waive(waiver=waiver).apply(imported(Path("typo.xml").read_bytes()))))
    text = run("check queues.yaml").stdout
    assert "waived [unread-key]" in text
    assert "Reason: A script reads it." in text
    assert text.endswith("0 errors, 0 warnings, 1 waived.\n")
    assert json.loads(run("check queues.yaml --json").stdout)["findings"][0]["waived"] == waiver.reason


def test_a_refresh_has_a_verdict_of_its_own(run):
    assert run("check one.xml").exit_code == 0
    refused = run("check one.xml --previous good.xml")
    assert refused.exit_code == 1
    assert "root.bi" in refused.stdout
    assert "would refuse this refresh" in refused.stdout
    assert run("check good.xml --previous one.xml").exit_code == 0
    assert run("resolve one.xml --previous good.xml").exit_code == 1


@pytest.mark.parametrize("command", ["check", "resolve"])
@pytest.mark.parametrize(("old", "why"), [("bad.xml", "would not have started"), ("old.yaml", "takes a restart")])
def test_a_refresh_that_cannot_happen_has_no_verdict(run, command, old, why):
    run("export good.xml --scheduler-version 3.3 --to yaml -o old.yaml")
    result = run(f"{command} good.xml --previous {old}")
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"no verdict on a refresh from {old}" in result.stderr
    assert why in result.stderr


def test_a_notice_goes_to_standard_error(run):
    Path("mixed.xml").write_text(xml(full(TWO_QUEUES) | {"db.password": "hunter2"}))
    result = run("check mixed.xml --json")
    assert json.loads(result.stdout)["valid"]
    assert "like a secret" in result.stderr
