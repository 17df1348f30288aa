import json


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
