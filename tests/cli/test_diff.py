import json
from pathlib import Path

import pytest

from tests.cli.conftest import FILES
from tests.paths import CHECKOUT
from tests.schedulers.yarn.files.samples import full, xml


def edited(name, changes):
    Path("new.xml").write_text(xml(full(FILES[name] | changes)))
    return f"diff {name} new.xml"


@pytest.mark.parametrize("flag", ["", "--markdown"])
def test_the_same_keys_are_no_effect(run, flag):
    Path("same.xml").write_text(Path("good.xml").read_text() + "<!-- A remark. -->")
    result = run(f"diff good.xml same.xml {flag}")
    assert (result.exit_code, result.stdout[:9]) == (0, "No effect")


def test_a_change_of_layout_is_named_only_where_files_are_kept(run):
    Path("same.xml").write_text(Path("good.xml").read_text() + "<!-- A remark. -->")
    assert json.loads(run("diff good.xml same.xml --json").stdout)["layout_differs_in"] == ["capacity-scheduler.xml"]
    for name in ("a", "b"):
        Path(f"{name}.json").write_text(json.dumps([{"role": name, "weight": 2}]))
    assert json.loads(run("diff a.json b.json --json").stdout)["layout_differs_in"] == []


def test_a_removed_and_an_added_queue_that_match_are_named(run):
    Path("new.xml").write_text(Path("good.xml").read_text().replace(".bi.", ".reports.").replace(",bi", ",reports"))
    assert "removed and added\n  root.bi → root.reports\n" in run("diff good.xml new.xml").stdout
    document = json.loads(run("diff good.xml new.xml --json").stdout)
    assert document["possible_moves"] == [{"queue": "root.bi", "to": "root.reports"}]


def test_json_has_typed_values_for_edited_and_other_queues(run):
    result = run(edited("dynamic.xml", {"root.users.capacity": "3w"}) + " --json --nodes memory-mb=8192,vcores=8")
    document = json.loads(result.stdout)
    effects = {(each["queue"], each["name"]): each for each in document["effects"]}
    lost = effects["root.etl", "guaranteed-resources"]
    assert (lost["before"], lost["after"]) == ({"memory-mb": 6144, "vcores": 6}, {"memory-mb": 4096, "vcores": 4})
    assert (lost["edited"], lost["direction"]) == (False, "loss")
    assert lost["causes"] == [{"subject": "capacity of root.users", "before": "1w", "after": "3w"}]
    assert effects["root.users", "capacity"]["edited"]
    assert document["shares"][""]["root.etl"] == {"before": 0.75, "after": 0.5}
    assert any(each["future"] for each in document["effects"])
    assert (result.exit_code, [each["kind"] for each in document["steps"]]) == (1, ["apply"])


def test_text_has_the_loss_its_cause_and_the_steps(run):
    text = run(edited("dynamic.xml", {"root.users.capacity": "3w"})).stdout
    assert "Largest loss: 75% → 50% (root.etl)" in text
    assert "because of: capacity of root.users" in text
    assert "Step 1, apply" in text


def test_a_removal_is_stopped_and_drained_first(run):
    steps = json.loads(run("diff good.xml one.xml --json").stdout)["steps"]
    assert [(each["kind"], each["queues"]) for each in steps][:2] == [("stop", ["root.bi"]), ("drain", ["root.bi"])]


def test_a_target_that_would_not_start_has_effects_and_no_way(run):
    document = json.loads(run("diff good.xml bad.xml --json").stdout)
    assert (bool(document["effects"]), document["steps"]) == (True, [])
    assert document["impossible"] in run("diff good.xml bad.xml").stdout


def test_a_space_at_the_end_of_a_value_can_be_seen(run):
    assert '→ " ops"' in run(edited("good.xml", {"root.bi.vendor-acl": " ops"})).stdout


@pytest.mark.parametrize(
    "line", ["good.xml", "missing.xml good.xml", "broken.xml good.xml", "good.xml good.xml --json --markdown"]
)
def test_bad_input_or_usage(run, line):
    Path("broken.xml").write_text("<configuration>\n<property>")
    result = run(f"diff {line}")
    assert (result.exit_code, result.stdout, "Error" in result.stderr) == (2, "", True)


def test_a_file_without_its_folders_site_keys_loses_nothing(run):
    folder = CHECKOUT / "queueconf/schedulers/yarn/example"
    result = run(f"diff {folder} {folder}/capacity-scheduler.xml")
    assert (result.exit_code, result.stdout[:9], "taken to be unchanged" in result.stderr) == (0, "No effect", True)
