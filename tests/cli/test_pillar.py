import json
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.paths import DOCS

EXAMPLE = DOCS / "pillar"
IMPORT = "pillar tree --minion rm1.prod"


@pytest.fixture(autouse=True)
def _tree(run):
    shutil.copytree(EXAMPLE, "tree")


def test_without_a_choice_only_the_keys_are_shown(run):
    shown = run(IMPORT).output
    assert "database  left out" in shown
    assert "--keep" in shown
    assert "not-a-real-one" not in shown


def test_the_layers_go_into_a_spec_and_are_replaced_the_next_time(run):
    assert run(f"{IMPORT} --keep yarn --into good.xml -o queues.yaml").exit_code == 0
    Path("tree/prod.sls").write_text("yarn: {limits: {burst: 5}}")
    result = run(f"{IMPORT} --keep yarn --matches G@disks:ssd --into queues.yaml -o queues.yaml --json")
    answer = json.loads(result.stdout)
    assert answer["merged"]["yarn"]["limits"] == {"burst": "5", "applications": "5000", "bi": "10"}
    assert [(x["file"], x["line"], x["path"]) for x in answer["warnings"]] == [
        ("yarn/init.sls", 5, ["yarn", "preemption"])
    ]
    written = Path("queues.yaml").read_text()
    assert (written.count("name: prod"), "burst: 3" in written, "database" in written) == (1, False, False)
    assert run("check queues.yaml").exit_code == 0


def test_a_file_that_has_left_the_tree_leaves_the_spec(run):
    Path("small").mkdir()
    for name, number in (("a", 1), ("b", 7)):
        Path(f"small/{name}.sls").write_text(f"q: {{x: {number}}}")
    run("pillar small --keep q --into good.xml -o queues.yaml")
    Path("small/b.sls").unlink()
    result = run("pillar small --keep q --into queues.yaml -o queues.yaml --json")
    assert (json.loads(result.stdout)["merged"], "x: 7" in Path("queues.yaml").read_text()) == (
        {"q": {"x": "1"}},
        False,
    )
    assert "layer b is no longer" in result.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("pillar tree", "Give the minion's id"),
        (f"{IMPORT} --keep yran", "Did you mean yarn?"),
        (f"{IMPORT} --into good.xml -o queues.yaml", "Say which top-level keys"),
        (f"{IMPORT} --keep yarn --into good.xml -o good.xml", "would overwrite"),
        ("export good.xml --to native --salt -o out.xml", "Only a bundle"),
        ("export good.xml --to bundle --salt-folder conf -o out.zip", "full path"),
    ],
)
def test_what_is_refused(run, line, message):
    result = run(line)
    assert (result.exit_code, message in result.stderr, Path("queues.yaml").exists()) == (2, True, False)


def test_a_link_out_of_the_tree_is_not_followed(run):
    Path("tree/prod.sls").rename("outside.sls")
    Path("tree/prod.sls").symlink_to("../outside.sls")
    assert "prod.sls: This is a link" in run(f"{IMPORT} --keep yarn").stderr


def test_a_bundle_gets_a_state_and_keeps_its_settings(run):
    run("export good.xml --to bundle --salt-user yarn -o first.zip")
    run("export first.zip --to bundle --salt-folder /opt/conf -o second.zip")
    state = zipfile.ZipFile("second.zip").read("salt/queueconf/init.sls").decode()
    assert "runas: yarn" in state
    assert "/opt/conf/capacity-scheduler.xml" in state
    assert run("verify second.zip").exit_code == 0
