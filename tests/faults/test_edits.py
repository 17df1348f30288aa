"""An edit cannot make what an import would refuse, since its bundle must open again."""

import pytest

from queueconf.core import edits
from queueconf.core.spec.model import NodeGroup
from queueconf.core.text.inputs import MAX_PATH_LENGTH, InputError
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from tests.web.samples import spec_of, wide_xml

LABELS = tuple(NodeGroup(label=f"l{number}", resources="memory-mb=1") for number in range(3000))


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (edits.MoveQueue(queue="root.q1", to="root." + "x" * MAX_PATH_LENGTH), "1,000 characters"),
        (edits.AddQueue(queue="root." + "x" * MAX_PATH_LENGTH), "1,000 characters"),
        (edits.SetNodes(nodes=LABELS), "3,001 partitions"),
    ],
)
def test_an_edit_past_a_limit_is_refused(edit, message):
    with pytest.raises(InputError, match=message):
        YARN.prepare(spec_of(wide_xml(100)), edit)
