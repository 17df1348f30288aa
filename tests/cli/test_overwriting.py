"""No command writes over what it reads, unless it is told to."""

import shutil
from pathlib import Path

import pytest

from queueconf.core.spec.specfile import to_yaml
from tests.schedulers.gridengine.samples import groups, queue
from tests.schedulers.yarn.files.samples import MAIN_FILE, TWO_QUEUES, full, xml

YAML = "export good.xml --to yaml"
REPLY = '{"scheduler": {"schedulerInfo": {"type": "capacityScheduler", "queueName": "root"}}}'


@pytest.fixture(autouse=True)
def _inputs(run):
    for folder in ("conf", "cell", "linked", "tree"):
        Path(folder).mkdir()
    Path("conf", MAIN_FILE).write_text(xml(full(TWO_QUEUES), '<xi:include href="more.xml"/>'))
    Path("conf/more.xml").write_text(xml(full({"root.etl.priority": "1"})))
    Path("conf/yarn-site.xml").write_text(xml({"yarn.acl.enable": "true"}))
    Path("cell/q.queue").write_text(queue())
    Path("cell/groups.txt").write_text(groups())
    Path("reply.json").write_text(REPLY)
    Path("tree/limits.yaml").write_text("burst: 2")
    Path("tree/spare.yaml").write_text("burst: 3")
    Path("emr.yaml").write_text(to_yaml([{"Classification": "capacity-scheduler", "Properties": full(TWO_QUEUES)}]))
    Path("soft.xml").symlink_to("good.xml")
    Path("hard.xml").hardlink_to("good.xml")
    Path("linked/more.xml").symlink_to("../conf/more.xml")
    shutil.copy("good.xml", "old.xml")


def on_disk():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        f"{YAML} -o good.xml",
        f"{YAML} -o conf/../good.xml",
        f"{YAML} -o soft.xml",
        f"{YAML} -o hard.xml",
        f"export conf --to yaml -o conf/{MAIN_FILE}",
        "export conf --to yaml -o conf/more.xml",
        "export conf --to native -o conf",
        "export conf --to native -o linked",
        "export cell --to native -o cell",
        f"{YAML} --site conf/yarn-site.xml -o conf/yarn-site.xml",
        f"{YAML} --site conf -o conf/yarn-site.xml",
        f"{YAML} --over old.xml -o old.xml",
        f"{YAML} --live reply.json -o reply.json",
        "export good.xml --to bundle --previous old.xml -o old.xml",
        "pillar tree --keep-all --into good.xml -o tree/limits.yaml",
        "pillar tree --keep-all --skip spare.yaml --into good.xml -o tree/spare.yaml",
        "pillar tree --keep-all --into emr.yaml -o emr.yaml",
    ],
)
def test_an_input_is_overwritten_only_when_that_is_asked_for(run, line):
    before = on_disk()
    result = run(line)
    assert (result.exit_code, on_disk()) == (2, before)
    assert "--overwrite" in result.stderr
    assert run(f"{line} --overwrite").exit_code == 0
    assert on_disk() != before or line.endswith("-o conf")


def test_an_earlier_output_is_replaced(run):
    assert [run(f"export {name} --to yaml -o out.yaml").exit_code for name in ("good.xml", "one.xml")] == [0, 0]
    assert "root.bi" not in Path("out.yaml").read_text()
