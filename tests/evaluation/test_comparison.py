import pytest

from queueconf.core.changes.readable_diff import spec_differences
from queueconf.core.edits import AddPreset, MoveQueue, RemoveQueue, UsePresets, apply_edits
from queueconf.evaluation.comparison import written_differences
from tests.web.samples import setting, spec_of, xml

ETL, STREAMING = "root.prod.etl", "root.prod.streaming"
EDITS = {
    "keys": [*setting("3"), *setting("4", "root.default")],
    "presets": [AddPreset(preset="batch"), UsePresets(queue=ETL, presets=("batch",))],
    "a removal": [RemoveQueue(queue=ETL)],
    "a swap": [MoveQueue(queue=a, to=b) for a, b in [(ETL, "root.x"), (STREAMING, ETL), ("root.x", STREAMING)]],
}


@pytest.mark.parametrize("edits", EDITS.values(), ids=EDITS)
def test_skipping_the_untouched_queues_changes_no_difference(edits):
    old = spec_of(xml())
    new = apply_edits(old, edits)
    assert written_differences(old, new, edits) == spec_differences(old, new, edits) != []
