"""What the commands do with a whole file, at 10,000 queues against 1,000."""

from functools import cache, partial
from uuid import uuid4

from queueconf.cli.loading import collect_less_often
from queueconf.core import bundle
from queueconf.core.changes.impact import compute_impact
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.importing import import_spec
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from queueconf.schedulers.yarn.hadoop_xml.definitions import read_definitions
from tests.bench import trees
from tests.bench.costs import memory_growth, time_growth


@cache
def _pair(shape, size):
    """A tree, and the same with one value changed."""
    edit = {f"{trees.last_leaf(shape, size)}.user-limit-factor": 3}
    return trees.case(shape, size).spec(), trees.case(shape, size, **edit).spec()


def _read(shape, size):
    """As a command has them once it has read its files."""
    for spec in (pair := _pair(shape, size)):
        read_definitions(spec.files)
    return pair


def importing(shape, size):
    # A file that this process has read before would not be read again.
    mark = f"<!-- {uuid4()} -->".encode()
    files = [InputFile(name, data + mark) for name, data in trees.case(shape, size).files().items()]
    return partial(import_spec, files)


def checking(shape, size):
    spec, _ = _read(shape, size)
    return lambda: YARN.resolve(spec).findings()


def diffing(shape, size):
    old, new = _read(shape, size)

    def work():
        assert compute_impact(YARN, old, new).rows
        assert len(YARN.plan(old, new).steps) == 1

    return work


def exporting(shape, size):
    return partial(bundle.build, YARN, _read(shape, size)[1], bundle.ApprovalRecord())


JOBS = {"Import": importing, "Check": checking, "Diff and plan": diffing, "Export": exporting}


def figures():
    collect_less_often()
    for shape in trees.SHAPES:
        for name, job in JOBS.items():
            yield time_growth(f"{name} 10,000 queues, {shape}", partial(job, shape), 12)
            yield memory_growth("Its memory", partial(job, shape), 12)
