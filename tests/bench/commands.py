"""The commands that compare two files, against the check of one."""

import resource
import tempfile
from pathlib import Path

from queueconf.core.edits import apply_edits
from queueconf.core.spec import specfile
from tests.bench import trees
from tests.bench.figure import Figure
from tests.web.serving import run

ROUNDS = 3


def cpu_seconds(folder, arguments, expected):
    def so_far():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = so_far()
    result = run(*arguments.split(), folder=folder)
    assert expected in result.stdout, result
    assert not result.stderr
    return so_far() - start


def figures(size=trees.LARGE):
    old = trees.company(size)
    expected = {
        "check new.yaml": "would accept this:",
        "check new.yaml --previous old.yaml": "would accept this refresh",
        "diff old.yaml new.yaml": trees.leaf(old),
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "old.yaml").write_bytes(specfile.dump(old))
        (folder / "new.yaml").write_bytes(specfile.dump(apply_edits(old, trees.leaf_edit(old))))
        rounds = [[cpu_seconds(folder, *each) for each in expected.items()] for _ in range(ROUNDS)]
    alone, previous, diff = map(min, zip(*rounds, strict=True))
    yield Figure("`check --previous` for a leaf edit", previous, alone, "`check`", 1.25)
    yield Figure("`diff` for it", diff, alone, "`check`", 1.25)
