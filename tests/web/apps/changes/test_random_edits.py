"""Whatever is done in a draft can be undone, redone and reverted."""

import contextlib
from itertools import chain

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from queueconf.core import edits
from queueconf.core.changes.readable_diff import spec_differences
from queueconf.core.edits import apply_edits
from queueconf.core.spec import specfile
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from queueconf.web.apps.changes.actions import drafting
from queueconf.web.common.refusals import Refused
from tests.schedulers.yarn.files.samples import imported
from tests.web.cast import afresh
from tests.web.samples import at
from tests.web.transactions import scaffold

NAMES = st.sampled_from(["a", "b", "etl"])
KEYS = st.sampled_from(["capacity", "priority", "a.capacity", "b.a.state"])
TEXTS = st.sampled_from(["1", "2w", "", " ", "{{ a }}", "{{ b.a * 2 }}", "<&>"])
NODES = st.recursive(TEXTS | st.none(), lambda inner: st.lists(inner) | st.dictionaries(NAMES, inner), max_leaves=3)


def steps(spec):
    path, hierarchy = st.sampled_from(list(spec.queues)), YARN.editors.hierarchy
    target = st.builds("{}.{}".format, path, NAMES)
    preset = st.sampled_from(list(spec.presets) or ["a"])
    layer = st.sampled_from([each.name for each in spec.layers] or ["a"])
    variable, position = st.lists(NAMES, min_size=1, max_size=2).map(tuple), st.integers(0, 2)
    single = st.one_of(
        st.builds(edits.SetValue, at=st.builds(at, path, KEYS), value=TEXTS),
        st.builds(edits.UnsetValue, at=st.builds(at, path, KEYS)),
        st.builds(edits.PlaceQueue, queue=path, position=position),
        st.builds(edits.AddPreset, preset=NAMES),
        st.builds(edits.RemovePreset, preset=preset),
        st.builds(edits.RenamePreset, preset=preset, to=NAMES),
        st.builds(edits.SetPresetValue, preset=preset, name=KEYS, value=TEXTS | st.none()),
        st.builds(edits.UsePresets, queue=path, presets=st.lists(preset, unique=True).map(tuple)),
        st.builds(edits.AddLayer, layer=NAMES),
        st.builds(edits.RemoveLayer, layer=layer),
        st.builds(edits.RenameLayer, layer=layer, to=NAMES),
        st.builds(edits.PlaceLayer, layer=layer, position=position),
        st.builds(edits.SetVariable, layer=layer, path=variable, value=NODES),
        st.builds(edits.UnsetVariable, layer=layer, path=variable),
    )
    planned = st.one_of(
        st.tuples(st.just(hierarchy.add), path, st.lists(NAMES, min_size=1, unique=True), st.just("")),
        st.tuples(st.sampled_from([hierarchy.move, hierarchy.copy]), path, target),
        st.tuples(st.sampled_from([hierarchy.remove, hierarchy.stop, hierarchy.start]), path),
    )
    return single.map(lambda edit: lambda: [edit]) | planned.map(lambda call: lambda: call[0](spec, *call[1:]).edits)


def drafted(cast, data):
    """A change, and the export before it and after each step."""
    change = cast.draft([edits.AddPreset(preset="a"), edits.AddLayer(layer="a")])
    exports = [YARN.write(cast.latest.content.spec), YARN.write(change.content.spec)]
    for _ in range(data.draw(st.integers(4, 10))):
        step = data.draw(steps(change.content.spec))
        with contextlib.suppress(InputError, Refused):
            change = drafting.edit(cast.editor, change, step(), seen=change.digest)
            exports.append(YARN.write(change.content.spec))
    return change, exports


def stored(change):
    """Worked out from the database, and not taken from the cache."""
    return apply_edits(change.base.content.spec, afresh(change).edits)


@pytest.mark.django_db
@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_any_sequence_undone_gives_back_the_same_export(cast, data):
    with scaffold():
        change, exports = drafted(cast, data)
        digest = change.digest
        assert imported(specfile.dump(stored(change)), specfile.SPEC_FILE).digest() == digest
        for export in exports[-2::-1]:
            change = drafting.undo(cast.editor, change, seen=change.digest)
            assert YARN.write(stored(change)) == export
        assert change.digest == cast.latest.digest
        for export in exports[1:]:
            change = drafting.redo(cast.editor, change, seen=change.digest)
            assert YARN.write(stored(change)) == export
        assert change.digest == digest
        transaction.set_rollback(True)


@pytest.mark.django_db
@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_reverting_one_step_gives_what_the_others_would_have(cast, data):
    with scaffold():
        change, _ = drafted(cast, data)
        number = data.draw(st.integers(1, len(change.steps)))
        earlier, later = (list(chain(*steps)) for steps in (change.steps[: number - 1], change.steps[number:]))
        spec = apply_edits(change.base.content.spec, earlier)
        try:
            expected = edits.apply_to_other_base(spec, later, apply_edits(spec, change.steps[number - 1]))
        except InputError:
            expected = None
        if expected is None or not spec_differences(change.content.spec, expected):
            with pytest.raises(Refused, match="builds on" if expected is None else "no effect"):
                drafting.revert(cast.editor, change, number, seen=change.digest)
        else:
            reverted = drafting.revert(cast.editor, change, number, seen=change.digest)
            assert stored(reverted) == expected
            assert YARN.write(stored(reverted)) == YARN.write(expected)
            assert drafting.undo(cast.editor, reverted, seen=reverted.digest).digest == change.digest
        transaction.set_rollback(True)
