"""A rename or a move rewrites names in the admin's file, and all else stays where it is."""

import random
from collections import Counter

import pytest
from lxml import etree

from queueconf.core import bundle
from queueconf.core.edits import AddQueue, MoveQueue, RemoveQueue, SetValue, apply_edits, edits_from_json
from queueconf.core.spec import specfile
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.yarn.keys import PREFIX, native_values, same_text
from tests.corpus import corpus_files
from tests.schedulers.yarn.files.samples import (
    MAIN_FILE,
    YARN,
    at,
    exported,
    full,
    imported,
    imported_folder,
    is_own_xml,
    moved,
    some_move,
    xml,
)

MAIN = """\
<?xml version="1.0"?>
<configuration xmlns:xi="http://www.w3.org/2001/XInclude">
  <!-- The top level -->
  <property>
    <name>yarn.scheduler.capacity.root.queues</name>
    <value>
      etl, <!-- since 2019 -->
      bi,
      ops
    </value>
    <description>Departments</description>
  </property>
  <!-- Nightly loads -->
  <property>
    <name>
      yarn.scheduler.capacity.root.etl.queues
    </name>
    <value>daily, capacity, hourly</value>
    <description>By schedule</description>
  </property>
  <property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>10</value></property> <!-- too little -->
  <property>
    <description>Agreed with finance</description>
    <name>yarn.scheduler.capacity.root.etl.capacity</name>
    <value>60</value>
    <final>true</final>
  </property>
  <property name='yarn.scheduler.capacity.root.etl.daily.capacity' value='70' final='true'/>
  <property><name>yarn.scheduler.capacity.root.etl.capacity.capacity</name><value>5</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.hourly.capacity</name><value>25</value></property>
  <property>
    <name>yarn.scheduler.capacity.root.etl.hourly.state</name>
    <value/>
    <description>Left empty on purpose</description>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.etl.accessible-node-labels.gpu.capacity</name>
    <value>100</value>
    <description>All of the GPUs</description>
  </property>
  <!-- Dashboards -->
  <property>
    <name>yarn.scheduler.capacity.root.bi.capacity</name>
    <value>30</value>
    <description>Interactive</description>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.bi.*.auto-queue-creation-v2.template.capacity</name>
    <value>2w</value>
    <description>For each analyst</description>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.spare.user-limit-factor</name>
    <value>3</value>
    <description>For a queue that is yet to come</description>
  </property>
  <property>
    <name>yarn.scheduler.capacity.queue-mappings</name>
    <value>u:ann:root.etl.daily, <!-- on call -->
      <![CDATA[g:r&d:root.etl.hourly]]></value>
  </property>
  <xi:include href="ops.xml"/>
</configuration>
"""
OPS = """\
<configuration>
  <!-- Kept by operations -->
  <property>
    <name>yarn.scheduler.capacity.root.ops.capacity</name>
    <value>10</value>
    <description>Upkeep</description>
  </property>
</configuration>
"""
FILES = {MAIN_FILE: MAIN, "ops.xml": OPS}


def texts(spec):
    return {name: data.decode() for name, data in YARN.write(spec).items()}


def replaced(text, *pairs):
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("steps", "pairs"),
    [
        ([("root.etl", "root.loads")], [("root.etl.", "root.loads."), (" etl,", " loads,")]),
        ([("root.etl", "root.x"), ("root.x", "root.étl")], [("root.etl.", "root.étl."), (" etl,", " étl,")]),
        ([("root.etl", "root.x"), ("root.x", "root.etl")], []),
        (
            [("root.etl.capacity", "root.etl.big")],
            [("root.etl.capacity.", "root.etl.big."), (" capacity,", " big,")],
        ),
        (
            [("root.bi", "root.etl.bi")],
            [("root.bi.", "root.etl.bi."), ("\n      bi,", ""), ("capacity, hourly", "capacity, hourly, bi")],
        ),
    ],
    ids=["rename", "chain", "back", "named-like-a-key", "move"],
)
def test_only_the_names_change(steps, pairs, newline):
    spec = moved(imported_folder({name: text.replace("\n", newline) for name, text in FILES.items()}), *steps)
    written = texts(spec)[MAIN_FILE]
    if "étl" in written:
        written = replaced(written, ("]]>étl<![CDATA[", "étl"))
    assert written == replaced(MAIN, *pairs).replace("\n", newline)


def test_swapped_names_swap_in_every_file():
    spec = moved(imported_folder(FILES), ("root.bi", "root.x"), ("root.ops", "root.bi"), ("root.x", "root.ops"))
    assert texts(spec) == {
        MAIN_FILE: replaced(MAIN, ("root.bi.", "root.ops."), ("bi,\n      ops", "ops,\n      bi")),
        "ops.xml": replaced(OPS, ("root.ops.", "root.bi.")),
    }


def test_renaming_back_restores_the_digest():
    spec = imported_folder(FILES)
    assert moved(spec, ("root.bi", "root.x"), ("root.x", "root.y"), ("root.y", "root.bi")).digest() == spec.digest()


def test_a_queue_inherits_nothing_from_the_one_whose_name_it_takes():
    spec = moved(RemoveQueue(queue="root.ops").apply(imported_folder(FILES)), ("root.bi", "root.ops"))
    spec = apply_edits(spec, [AddQueue(queue="root.bi"), SetValue(at=at("root.bi", "capacity"), value="10")])
    notes = {key: note for key, note in notes_in(YARN.write(spec)) if key.endswith(("bi.capacity", "ops.capacity"))}
    assert list(notes) == [PREFIX + "root.ops.capacity"]
    assert "Upkeep" not in texts(spec)["ops.xml"]


def test_a_renamed_key_is_edited_where_it_stands():
    spec = moved(imported_folder(FILES), ("root.ops", "root.sre"))
    spec = SetValue(at=at("root.sre", "capacity"), value="11").apply(spec)
    assert texts(spec)["ops.xml"] == replaced(OPS, ("root.ops.", "root.sre."), (">10<", ">11<"))


def test_it_holds_through_queues_yaml_and_a_bundle():
    spec = moved(imported_folder(FILES), ("root.etl", "root.loads"), ("root.ops", "root.loads.ops"))
    assert (
        "renamed:\n  queues:\n    root.etl: root.loads\n    root.ops: root.loads.ops\n" in specfile.dump(spec).decode()
    )
    assert texts(imported(specfile.dump(spec), specfile.SPEC_FILE)) == texts(spec)
    assert texts(imported(bundle.build(YARN, spec, bundle.ApprovalRecord()), "bundle.zip")) == texts(spec)


def test_a_rename_can_be_written_by_hand():
    text = specfile.dump(imported_folder(FILES)).decode().replace("  root.ops:", "  root.sre:")
    spec = imported(text + "renamed: {queues: {root.ops: root.sre}}", specfile.SPEC_FILE)
    assert texts(spec)["ops.xml"] == replaced(OPS, ("root.ops.", "root.sre."))
    with pytest.raises(InputError, match="XML cannot carry"):
        imported(text + 'renamed: {queues: {root.etl: "root.\\x01"}}', specfile.SPEC_FILE)


def test_a_move_that_was_stored_without_saying_so_gives_what_it_gave():
    spec = imported_folder(FILES)
    spec = apply_edits(spec, edits_from_json('[{"op":"move-queue","queue":"root.ops","to":"root.sre"}]'))
    assert "renamed" not in spec.to_json()
    assert "<value>etl,bi,sre</value>" in texts(spec)[MAIN_FILE]
    assert "<property>" not in texts(spec)["ops.xml"]


SOUND = {"root.queues": "etl,bi", "root.etl.capacity": "60", "root.bi.capacity": "40"}


@pytest.mark.parametrize(
    ("label", "wrong", "right", "value", "others"),
    [
        ("Rename to", PREFIX + "root.etl.max-capacity", "root.etl.maximum-capacity", "80", {}),
        ("Rename to", PREFIX + "root.etl.queue", "root.etl.queues", "x", {"root.etl.x.capacity": "100"}),
        ("Correct the prefix", "root.etl.maximum-capacity", "root.etl.maximum-capacity", "80", {}),
        ("Make it scheduler-wide", PREFIX + "root.node-locality-delay", "node-locality-delay", "4", {}),
        ("Move to root.etl", PREFIX + "etl.maximum-capacity", "root.etl.maximum-capacity", "80", {}),
    ],
)
def test_a_fix_renames_its_key_in_place(label, wrong, right, value, others):
    noted = f"<!-- Why -->\n<property><name>{wrong}</name><value>{value}</value><final>true</final></property>\n"
    text = xml(full(SOUND | others), noted + "<property><name>last</name><value>1</value></property>\n")
    spec = imported(text)
    fix = next(each.fix for each in YARN.resolve(spec).findings() if each.fix and each.fix.label.startswith(label))
    spec = apply_edits(spec, [YARN.prepare(spec, edit) for edit in fix.edits])
    text = replaced(text, (f">{wrong}<", f">{PREFIX}{right}<"))
    assert exported(spec).decode() == text
    text = replaced(text, ("root.etl.", "root.loads."), ("etl,bi", "loads,bi"))
    assert exported(moved(spec, ("root.etl", "root.loads"))).decode() == text


def notes_in(files):
    """Each description, `final` and comment with its key. Read with another parser than the product's."""
    for data in files.values():
        for element in etree.fromstring(data).iter("property"):
            key = (element.findtext("name") or element.get("name") or "").strip()
            notes = [("description", each.text) for each in element.iter("description")]
            notes += [("comment", each.text) for each in element.iter(etree.Comment)]
            if "true" in (element.findtext("final"), element.get("final")):
                notes.append(("final", ""))
            for each in element.itersiblings(preceding=True):
                if each.tag is not etree.Comment:
                    break
                notes.append(("above", each.text))
            yield from ((key, note) for note in notes)


def comments_in(files):
    return [each.text for data in files.values() for each in etree.fromstring(data).xpath("//comment()")]


def check_any_moves(spec, seed):
    chance, before = random.Random(seed), YARN.write(spec)
    names = ["new", "spare", *(path.rpartition(".")[2] for path in list(spec.queues)[1:4])]
    notes, made = list(notes_in(before)), 0
    for _ in range(30):
        path, to = some_move(spec, names, chance)
        try:
            after = moved(spec, (path, to))
        except InputError:
            continue
        old, new = PREFIX + path + ".", PREFIX + to + "."
        own = {new + key.removeprefix(old) for key in native_values(spec) if key.startswith(old)}
        # A key that waited under the new path gives way to the queue's own.
        notes = [(key, note) for key, note in notes if key not in own]
        notes = [(new + key.removeprefix(old) if key.startswith(old) else key, note) for key, note in notes]
        # So does a list of queues that has no name left.
        gone = {key for key in native_values(spec) if key.endswith(".queues")} - native_values(after).keys()
        notes = [(key, note) for key, note in notes if key not in gone]
        spec, written, made = after, YARN.write(after), made + 1
        assert not Counter(notes) - Counter(notes_in(written)), (path, to)
        assert not Counter(comments_in(before)) - Counter(comments_in(written)) - inner_comments(before, notes)
        read, wanted = native_values(imported_folder(written)), native_values(spec)
        assert read.keys() == wanted.keys()
        assert all(same_text(key, read[key], text) for key, text in wanted.items())
        if made == 8:
            break
    return made


def inner_comments(files, kept):
    """Those inside a property that had to go."""
    every = Counter(text for _, (kind, text) in notes_in(files) if kind == "comment")
    return every - Counter(text for _, (kind, text) in kept if kind == "comment")


@pytest.mark.parametrize("seed", range(20))
def test_any_moves_leave_every_note_with_its_key(seed):
    assert check_any_moves(imported_folder(FILES), seed) == 8


@pytest.mark.parametrize("path", corpus_files("yarn", "*.xml"))
def test_any_moves_leave_every_note_of_a_real_file_with_its_key(path):
    if not is_own_xml(path) or len((spec := imported(path.read_bytes())).queues) == 1:
        pytest.skip("It holds no queues to move.")
    if not sum(check_any_moves(spec, seed) for seed in range(2)):
        pytest.skip("Its parents take no queues.")


def test_moves_of_a_spec_without_files_leave_no_trace():
    spec = imported_folder(FILES).model_copy(update={"files": ()})
    assert "renamed" not in MoveQueue(queue="root.bi", to="root.x").apply(spec).to_json()
