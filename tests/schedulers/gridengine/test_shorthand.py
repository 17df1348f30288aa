import pytest

from queueconf.core.edits import AddLayer, AddPreset, SetPresetValue, SetValue, SetVariable, UsePresets
from queueconf.core.protocols.capabilities import prepare_user_edits
from queueconf.core.spec import specfile
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.gridengine.keys import queue_address
from queueconf.schedulers.importing import import_spec
from tests.schedulers.gridengine.samples import ENGINE, findings_in, queue, spec_of

WRITTEN = """format: 1
scheduler: gridengine
version: 8.1.9
presets:
  batch: {slots: "2,[@big=9],[n1=3]"}
queues:
  q: {presets: [batch], set: {hostlist: "@big n1 n4", %s}}
  "@big": {set: {hostlist: n2 n3}}
"""


def typed(text, *edits):
    return prepare_user_edits(ENGINE, spec_of(queue(slots=text)), edits)[0]


def slots(spec):
    return [ENGINE.resolve(spec).find(f"q@n{number}").value("slots").value for number in (1, 2, 3, 4)]


def written(values):
    return import_spec([InputFile("queues.yaml", (WRITTEN % values).encode())])


def test_a_typed_line_leaves_the_overrides_that_it_does_not_name():
    spec = typed("1,[@fast=4],[n4=2],[N1=8]", SetValue(at=queue_address("q", "slots"), value="1,[@fast=6],[n1=12]"))
    assert slots(spec) == [12, 6, 1, 2]
    assert b" 1,[@fast=6],[n4=2],[N1=12]\n" in ENGINE.write(spec)["q.queue"]


def test_a_bare_value_leaves_the_overrides():
    assert slots(typed("1,[n1=8]", SetValue(at=queue_address("q", "slots"), value="2"))) == [8, 2, 2, 2]


def test_a_host_typed_twice_is_refused():
    with pytest.raises(InputError, match=r"slots\[n1\] more than once"):
        typed("1", SetValue(at=queue_address("q", "slots"), value="1,[n1=2],[N1=3]"))


def test_a_line_typed_into_a_preset():
    lines = [SetPresetValue(preset="p", name="slots", value=text) for text in ("2,[n4=5]", "2,[@big=9]")]
    assert slots(typed("16", AddPreset(preset="p"), *lines, UsePresets(queue="q", presets=("p",)))) == [16, 9, 9, 5]


def test_an_expression_keeps_its_own_brackets():
    spec = typed(
        "1", SetValue(at=queue_address("q", "slots"), value="{{ 1 + 1 }},[n1={{ cores['big'] | default(7) }}]")
    )
    assert slots(spec) == [7, 2, 2, 2]
    assert spec.text_at(queue_address("q", "slots[n1]")) == "{{ cores['big'] | default(7) }}"


@pytest.mark.parametrize(("values", "wanted"), [("slots: 16", [3, 9, 9, 16]), ('slots: "16,[n1=5]"', [5, 9, 9, 16])])
def test_a_written_presets_overrides_outlast_the_queues_value(values, wanted):
    spec = written(values)
    assert (slots(spec), findings_in(ENGINE.resolve(spec))) == (wanted, [])
    assert import_spec([InputFile("queues.yaml", specfile.dump(spec))]) == spec


def test_an_override_written_both_ways_is_an_error():
    spec = written('slots: "1,[n1=5]", "slots[n1]": 6')
    assert [each.code for each in ENGINE.resolve(spec).errors()] == ["repeated"]


@pytest.mark.parametrize(
    "edits",
    [
        [SetValue(at=queue_address("q", "slots"), value="{{ line }}")],
        [SetPresetValue(preset="p", name="slots", value="{{ line }}"), UsePresets(queue="q", presets=("p",))],
    ],
)
def test_an_override_within_a_variable_is_not_lost_silently(edits):
    variable = [AddLayer(layer="site"), SetVariable(layer="site", path=("line",), value="2,[n1=3],[n2=4]")]
    [finding] = findings_in(ENGINE.resolve(typed("1,[n1=8]", *variable, AddPreset(preset="p"), *edits)))
    assert finding.code == "hidden-override"
