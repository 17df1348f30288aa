from pathlib import Path

import pytest

from tests.schedulers.yarn.files.samples import xml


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
