import json
from pathlib import Path

from tests.schedulers.yarn.files.samples import COMPOSED


def test_explain_runs_through_the_preset_and_the_variables_to_their_layers(run):
    Path("queues.yaml").write_text(COMPOSED)
    printed = " ".join(run("explain queues.yaml bi user-limit-factor").output.split())
    assert (
        "← preset interactive {{ limits.bi }} ← variable limits.bi 4 ← layer warehouse {{ limits.burst * 2 }} "
        "← variable limits.burst 2 ← layer site"
    ) in printed
    answer = json.loads(run("explain queues.yaml bi user-limit-factor --json").output)
    assert (answer["value"], answer["source"], answer["preset"]) == (4, "preset", "interactive")
    assert [(each["name"], each["layer"]) for each in answer["chain"][0]["variables"]] == [
        ("limits.bi", "warehouse"),
        ("limits.burst", "site"),
    ]


def test_an_expression_with_no_value_fails_the_check_and_is_not_exported(run):
    Path("queues.yaml").write_text(COMPOSED.replace("limits.burst * 2", "limits.brust * 2"))
    checked = run("check queues.yaml --json")
    assert (checked.exit_code, json.loads(checked.output)["findings"][0]["layer"]) == (1, "warehouse")
    exported = run("export queues.yaml --to native -o out.xml")
    assert (exported.exit_code, Path("out.xml").exists()) == (2, False)
    assert "There is no variable limits.brust" in exported.output
    assert run("export queues.yaml --to yaml -o out.yaml").exit_code == 0
