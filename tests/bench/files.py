"""What the commands do with a whole file, at 10,000 queues against 1,000."""

from functools import cache, partial
from uuid import uuid4

from queueconf.cli.loading import collect_less_often
from queueconf.core import bundle
from queueconf.core.edits import apply_edits
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.importing import import_spec
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from queueconf.schedulers.yarn.hadoop_xml.definitions import read_definitions
from tests.bench import trees
from tests.bench.costs import time_growth, together
from tests.web.samples import setting


@cache
def _spec(shape, size):
    return trees.case(shape, size).spec()


def _read(shape, size):
    """As a command has it once it has read its files."""
    read_definitions(_spec(shape, size).files)
    return _spec(shape, size)


def importing(shape, size):
    # A file that this process has read before would not be read again.
    mark = f"<!-- {uuid4()} -->".encode()
    files = [InputFile(name, data + mark) for name, data in trees.case(shape, size).files().items()]
    return partial(import_spec, files)


def checking(shape, size):
    spec = _read(shape, size)
    return lambda: YARN.resolve(spec).findings()


def exporting(shape, size):
    edits = setting("3", trees.last_leaf(shape, size))
    return partial(bundle.build, YARN, apply_edits(_read(shape, size), edits), bundle.ApprovalRecord())


def figures():
    collect_less_often()
    for name, job in {"Import": importing, "Check": checking, "Export": exporting}.items():
        both_shapes = together(*(partial(job, shape) for shape in trees.SHAPES))
        yield time_growth(f"{name} 10,000 plain queues", both_shapes, 12)
