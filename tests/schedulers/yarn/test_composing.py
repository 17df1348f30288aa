"""Presets and variables, from queues.yaml to the export."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from queueconf.core.edits import SetPresetValue, apply_edits, preset_refactoring
from queueconf.core.protocols.capabilities import prepare_user_edits
from queueconf.core.results.provenance import Source
from queueconf.core.spec import specfile
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.importing import import_spec
from queueconf.schedulers.yarn.scheduler import Yarn
from tests.schedulers.yarn.files.samples import COMPOSED, TWO_QUEUES, YARN, exported, file, full, imported, lines, xml


def composed(old="", new=""):
    return imported(COMPOSED.replace(old, new), specfile.SPEC_FILE)


def test_the_resource_manager_gets_what_the_presets_and_variables_give(resource_manager):
    [started] = resource_manager().ask(YARN.write(composed()))
    real, ours = started["queues"]["root.analytics.bi"], YARN.resolve(composed()).find("root.analytics.bi")
    expected = {"user-limit-factor": 4, "priority": 5, "maximum-application-lifetime": 3600, "absolute-capacity": 75}
    assert {name: real[name] for name in expected} == {name: ours.value(name).value for name in expected} == expected


def test_a_chain_has_the_presets_that_lose():
    resolved = YARN.resolve(composed()).find("root.analytics.bi").value("user-limit-factor")
    assert (resolved.source, resolved.trail) == (Source.PRESET, "interactive ← variable limits.bi ← layer warehouse")
    assert [(each.name, each.layer) for each in resolved.recipe.all_variables()] == [
        ("limits.bi", "warehouse"),
        ("limits.burst", "site"),
    ]
    loser = resolved.candidates[1]
    assert (loser.text, loser.status, loser.origin.recipe.preset) == ("1.5", "loses", "base")


def test_provenance_goes_on_through_inheritance():
    resolved = YARN.resolve(composed()).find("root.analytics.adhoc").value("maximum-application-lifetime")
    assert resolved.trail == "root.analytics ← preset base ← variable limits.bi ← layer warehouse"


def test_queues_yaml_round_trips():
    again = imported(specfile.dump(composed()), specfile.SPEC_FILE)
    assert again.digest() == composed().digest()
    assert "{{ limits.burst * 2 }}" in specfile.dump(again).decode()


@pytest.mark.parametrize("render", [xml, lines])
def test_braces_in_an_imported_value_stay_literal(render):
    text = "{{ user }},{{{x}}} ops"
    spec = imported(render(full(TWO_QUEUES | {"root.bi.acl_submit_applications": text})), "given")
    for each in (spec, imported(specfile.dump(spec), specfile.SPEC_FILE)):
        tree = YARN.resolve(each)
        resolved = tree.find("root.bi").value("acl_submit_applications")
        assert (resolved.winner.text, any(resolved.recipe), tree.errors()) == (text, False, [])
        assert f"<value>{text}</value>".encode() in YARN.write(each)["capacity-scheduler.xml"]


def test_a_fragment_leaves_presets_and_expressions_in_place():
    spec = import_spec([file(lines(full({"root.analytics.adhoc.state": "{{x}}"})), "f")], over=composed())
    assert spec.queues["root.analytics.bi"] == composed().queues["root.analytics.bi"]
    assert YARN.resolve(spec).composition.plain.queues["root.analytics.adhoc"].set["state"] == "{{x}}"


@pytest.mark.parametrize(
    ("old", "new", "code", "words"),
    [
        ("limits.burst + 1", "brust", "bad-expression", "capacity of root.analytics.bi has no value. There is no"),
        ('"{{ limits.bi }}"', '"{{ bi }}"', "bad-expression", "user-limit-factor in the preset interactive"),
        ("[base, interactive]", "[base, batch]", "unknown-preset", "root.analytics.bi lists batch"),
    ],
)
def test_one_fault_is_one_error(old, new, code, words):
    [error] = YARN.resolve(composed(old, new)).errors()
    assert error.code == code
    assert words in error.message


def test_a_warning_names_the_preset_and_offers_no_fix_that_would_not_work():
    found = YARN.resolve(composed("ordering-policy:", "ordering-polcy:")).findings()
    [typo] = [each for each in found if each.code == "unread-key"]
    assert (typo.preset, typo.fix) == ("interactive", None)


@pytest.mark.parametrize(
    ("path", "name", "why"),
    [
        ("root.analytics", "user-limit-factor", "only on leaves"),
        ("root.analytics", "ordering-policy", ""),
        ("root.analytics.bi", "accessible-node-labels.gpu.capacity", ""),
        ("root.analytics.bi", "auto-queue-creation-v2.template.capacity", "only on v2 parents"),
    ],
)
def test_a_key_that_a_kind_never_reads_is_told(path, name, why):
    told = YARN.editors.properties.why_unread(YARN.resolve(composed()).find(path), name)
    assert why in told
    assert bool(told) == bool(why)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (SetPresetValue(preset="base", name="queues", value="a"), "cannot set"),
        (SetPresetValue(preset="base", name="bi.capacity", value="1"), "cannot set"),
        (SetPresetValue(preset="base", name="state", value="\x01"), "XML cannot carry"),
    ],
)
def test_what_cannot_be_stored_is_refused(edit, cause):
    with pytest.raises(InputError, match=cause):
        prepare_user_edits(YARN, composed(), [edit])


def test_a_small_file_that_expands_past_the_limit_is_refused():
    queues = "".join(f"  root.q{number}: {{presets: [big]}}\n" for number in range(600))
    with pytest.raises(InputError, match="past the limit of 50 MB"):
        imported(
            COMPOSED.replace("presets:\n  base", f"presets:\n  big: {{a: {'x' * 100_000}}}\n  base") + queues, "q.yaml"
        )


@given(st.sampled_from([Yarn().example(), Yarn().example().model_copy(update={"files": ()}), composed()]), st.data())
def test_extracting_and_dissolving_presets_leaves_the_export_as_it_is(original, data):
    spec, before = original, exported(original)
    for preset in ("one", "two"):
        paths = data.draw(st.lists(st.sampled_from(list(spec.queues)), min_size=1, max_size=2, unique=True))
        names = [
            name
            for name in preset_refactoring.shared_values(spec, paths, YARN.editors.properties.fits_preset)
            if data.draw(st.booleans())
        ]
        spec = apply_edits(spec, preset_refactoring.extract_preset(spec, preset, paths, names))
        assert all(name not in spec.queues[path].set for path in paths for name in names)
        assert exported(spec) == before
    gone = data.draw(st.sampled_from(list(spec.presets)))
    assert exported(apply_edits(spec, preset_refactoring.inline_preset(spec, gone))) == before


def test_braces_in_a_queue_s_name_are_only_its_name():
    spec = imported(lines(full({"root.queues": "a{{b", "root.a{{b.capacity": "100"})), "given")
    assert ([queue.path for queue in YARN.resolve(spec).walk()], YARN.resolve(spec).errors()) == (
        ["root", "root.a{{b"],
        [],
    )
