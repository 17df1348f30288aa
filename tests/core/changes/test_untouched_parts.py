import pytest

from queueconf.core.changes import readable_diff
from queueconf.core.changes.readable_diff import spec_differences
from queueconf.core.edits import AddPreset, MoveQueue, RemoveQueue, UsePresets, apply_edits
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
    assert spec_differences(old, new, edits) == spec_differences(old, new.model_copy(deep=True), edits) != []


def test_an_edit_of_keys_describes_neither_the_tree_nor_the_file(monkeypatch):
    old = spec_of(xml())
    new = apply_edits(old, EDITS["keys"])
    monkeypatch.delattr(readable_diff, "children_change")
    monkeypatch.delattr(readable_diff, "_fingerprint")
    assert {difference.after for difference in spec_differences(old, new)} == {"3", "4"}
