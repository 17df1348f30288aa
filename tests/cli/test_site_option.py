import json
from pathlib import Path

import pytest

from tests.schedulers.yarn.files.samples import TWO_QUEUES, full, xml

FOLDER = {
    "capacity-scheduler.xml": full(TWO_QUEUES | {"root.bi.maximum-applications": "${apps}"}),
    "yarn-site.xml": {"yarn.acl.enable": "true"},
    "core-site.xml": {"apps": "7", "hadoop.user.group.static.mapping.overrides": "ann=ops"},
    "resource-types.xml": {"yarn.resource-types": "yarn.io/gpu"},
    "hdfs-site.xml": {"dfs.replication": "3"},
}


@pytest.mark.parametrize(
    "arguments",
    [
        "conf",
        "conf/capacity-scheduler.xml --site conf",
        "conf/capacity-scheduler.xml --site conf/resource-types.xml --site conf/core-site.xml",
        "conf --site conf/yarn-site.xml",
    ],
)
def test_the_sites_files_count_however_they_are_given(run, arguments):
    Path("conf").mkdir()
    for name, values in FOLDER.items():
        Path("conf", name).write_text(xml(values))
    result = run(f"check {arguments} --json")
    errors = [each["code"] for each in json.loads(result.stdout)["findings"] if each["severity"] == "error"]
    # The default calculator cannot count a GPU, and ${apps} is defined.
    assert (result.exit_code, errors) == (1, ["resource-types"])
    assert result.stderr.count("Note: hadoop.user.group.static.mapping.overrides is set") == 1


def test_a_folder_without_site_files_is_refused(run):
    result = run("check good.xml --site .")
    assert (result.exit_code, "holds no yarn-site.xml" in result.stderr) == (2, True)
