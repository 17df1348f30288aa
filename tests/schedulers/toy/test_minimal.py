"""What a scheduler gets from schedulers.base, and from declaring its paths and values."""

import inspect

import pytest

from queueconf.core import edits
from queueconf.core.protocols.capabilities import prepare_user_edits
from queueconf.core.protocols.editors.comparer import TreeComparer
from queueconf.core.protocols.editors.hierarchy import HierarchyEditor
from queueconf.core.protocols.editors.properties import PropertiesEditor
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.protocols.tree import Queue, Tree, Values
from queueconf.core.results.provenance import Source, to_json_value
from queueconf.core.spec import specfile
from queueconf.core.spec.model import Address, NodeGroup, Section, Spec
from queueconf.core.spec.paths import DOTTED_KEYS, PathStyle
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.importing import import_spec
from queueconf.schedulers.registry import SCHEDULERS
from queueconf.schedulers.reimporting import proposal_from_files
from tests.schedulers.toy import minimal
from tests.schedulers.toy.minimal import TOY

LIMITS = [{"users": ["ann", "bob"], "most": {"cpu": "8"}}]
BY_HAND = """\
format: 1
scheduler: toy
version: "1"
presets:
  capped:
    limits: [{users: [cy]}]
queues:
  all:
  all.lab:
    set:
      limits:
      - users: [ann, bob]
        most: {cpu: 8}
  all.web:
    presets: [capped]
"""


def members(cls):
    return {name for name in [*vars(cls), *inspect.get_annotations(cls)] if not name.startswith("_")}


def imported(text):
    return import_spec([InputFile("queues.yaml", text.encode())])


def setting(path, name, text):
    return edits.SetValue(at=Address(section=Section.QUEUE, queue=path, name=name), value=text)


def test_a_minimal_scheduler_writes_at_most_37_members():
    classes = [cls for cls in vars(minimal).values() if inspect.isclass(cls) and cls.__module__ == minimal.__name__]
    assert len(classes) == 4
    # Its two check functions count too.
    assert sum(len(members(cls)) for cls in classes) + 2 <= 37


def test_the_base_supplies_every_other_member():
    tree, editors = TOY.resolve(TOY.example()), TOY.editors
    parts = [
        (Scheduler, TOY),
        (Tree, tree),
        (Values, tree.settings),
        (Values, tree.roots[0]),
        (Queue, tree.roots[0]),
        (HierarchyEditor, editors.hierarchy),
        (PropertiesEditor, editors.properties),
        (TreeComparer, editors.properties.tree_comparer(tree, tree)),
    ]
    for protocol, part in parts:
        for name in members(protocol):
            # What is inherited from the protocol itself does nothing.
            assert inspect.getattr_static(part, name) is not vars(protocol).get(name, object()), (protocol, name)


def test_a_new_queue_takes_no_key_from_its_parent_unless_keys_are_flat():
    add, key = edits.AddQueue(queue="all.lab.resources"), "resources.max.cpu"
    assert add.apply(TOY.example()).queues["all.lab"].set[key] == "64"
    assert add.apply(TOY.example().with_paths(DOTTED_KEYS)).queues["all.lab.resources"].set == {"max.cpu": "64"}


def test_the_path_style_is_stored_only_where_the_separator_does_not_tell_it():
    assert Spec.from_json(TOY.example().to_json()).paths == TOY.paths
    for scheduler in SCHEDULERS.values():
        spec = scheduler.example()
        assert spec.paths == scheduler.paths
        assert ("nested" in spec.model_dump(exclude_defaults=True)) == (scheduler is TOY)


@pytest.mark.parametrize("paths", [PathStyle(".", "dot"), PathStyle("/", "slash", True), PathStyle(":", "colon")])
def test_a_path_style_that_cannot_be_stored_is_refused(paths):
    with pytest.raises(ValueError, match="cannot store"):
        TOY.example().with_paths(paths)


def test_a_list_of_records_is_written_plainly_and_survives_every_form():
    by_hand = imported(BY_HAND)
    exported = import_spec([InputFile("toy.yaml", TOY.write(by_hand)["toy.yaml"])])
    for spec in (by_hand, exported, imported(specfile.dump(by_hand).decode())):
        tree = TOY.resolve(spec)
        assert to_json_value(tree.find("all.lab").value("limits").value) == LIMITS
        assert to_json_value(tree.find("all.web").value("limits").value) == [{"users": ["cy"]}]
    assert TOY.resolve(by_hand).find("all.web").value("limits").source is Source.PRESET


def test_a_list_is_refused_for_a_key_that_is_not_declared_as_structured():
    with pytest.raises(InputError, match="not a list"):
        imported(BY_HAND.replace("      limits:", "      resources.max.cpu:"))


@pytest.mark.parametrize("text", ["", "ann", "[ann]", "{users: ann}", "[{user: ann}]", "[{"])
def test_what_is_no_list_of_such_records_is_an_error_and_stops_the_rollout(text):
    spec = setting("all.web", "limits", text).apply(TOY.example())
    tree = TOY.resolve(spec)
    assert [(finding.code, finding.queue) for finding in tree.errors()] == [("bad-value", "all.web")]
    assert tree.verdict().refuses
    assert TOY.plan(TOY.example(), spec).impossible


def test_a_rollout_is_one_step_if_the_files_differ():
    old = TOY.example()
    new = setting("all.web", "resources.max.cpu", "32").apply(old)
    assert [step.spec for step in TOY.plan(old, new).steps] == [new]
    assert not TOY.plan(old, edits.AddLayer(layer="extra").apply(old)).steps


def test_an_uploaded_file_becomes_the_one_edit():
    upload = InputFile("toy.yaml", minimal.EXAMPLE.replace(b"cpu: 16", b"cpu: 32"))
    assert proposal_from_files([upload], TOY.example()).edits == [setting("all.web", "resources.max.cpu", "32")]


@pytest.mark.parametrize(
    "edit",
    [
        edits.SetNodes(nodes=(NodeGroup(resources="gpu=1"),)),
        edits.SetVersion(version="2"),
        edits.AddQueue(queue="all."),
        edits.AddQueue(queue="all.none.a"),
        edits.AddQueue(queue="second"),
        edits.RemoveQueue(queue="all"),
    ],
    ids=repr,
)
def test_an_edit_that_no_file_could_hold_is_refused(edit):
    with pytest.raises(InputError):
        prepare_user_edits(TOY, TOY.example(), [edit])
