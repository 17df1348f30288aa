from hypothesis import given

from queueconf.core.changes.diff import edits_between, value_differences
from queueconf.core.edits import SetValue, apply_edits
from queueconf.core.spec.model import Address, Section
from tests.core.changes.strategies import specs
from tests.schedulers.yarn.files.samples import TWO_QUEUES, YARN, full, imported, lines


@given(specs(), specs())
def test_the_edits_between_two_specs_lead_from_one_to_the_other(old, new):
    reached = apply_edits(old, edits_between(old, new))
    assert reached == new
    assert list(reached.queues) == list(new.queues)
    assert edits_between(old, old) == []


def test_one_changed_value_is_one_edit_and_has_effects_beyond_it():
    old, new = (imported(lines(full(TWO_QUEUES | {"root.bi.capacity": share}))) for share in ("30", "40"))
    at = Address(section=Section.QUEUE, queue="root.bi", name="capacity")
    assert edits_between(old, new) == [SetValue(at=at, value="40")]
    found = {
        (each.queue, each.name): each for each in value_differences(old, YARN.resolve(old), new, YARN.resolve(new))
    }
    limit = found["root.bi", "maximum-applications"]
    assert found["root.bi", "capacity"].edited
    assert (limit.before.value, limit.after.value, limit.edited) == (3000, 4000, False)
