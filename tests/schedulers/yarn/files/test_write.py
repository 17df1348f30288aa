"""Exporting patches only what changed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from queueconf.core.edits import SetChildren, SetValue, SetVersion, UnsetValue
from queueconf.core.spec import specfile
from queueconf.core.spec.model import Address, Section
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.yarn.hadoop_xml.definitions import read_definitions
from queueconf.schedulers.yarn.keys import native_values, same_text
from tests.schedulers.yarn.files.samples import (
    AWKWARD,
    MAIN_FILE,
    SAVED,
    TWO_QUEUES,
    YARN,
    at,
    exported,
    full,
    imported,
    imported_folder,
    include,
    keys_of,
    xml,
)


def edited(spec, edit):
    return YARN.prepare(spec, edit).apply(spec)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("queue", "name", "value", "before", "after"),
    [
        ("root.etl", "capacity", "55", "<value>60</value>", "<value>55</value>"),
        ("root.bi", "capacity", "4<5", "'${share}'", '"4&lt;5"'),
        ("root.bi", "state", "STOPPED", "<value/>", "<value>STOPPED</value>"),
        ("root", "acl_submit_applications", " ops", "<value> </value>", "<value> ops</value>"),
        ("", "queue-mappings", "u:c&d:bi", "<![CDATA[u:a&b:etl]]>", "u:c&amp;d:bi"),
        ("", "yarn.scheduler.capacity.root.gone.capacity", "6", "&#53;", "6"),
        (
            "root.etl",
            "state",
            "STOPPED",
            "<!-- raised -->\n",
            "<!-- raised -->\n  <property>\n    <name>yarn.scheduler.capacity.root.etl.state</name>\n"
            "    <value>STOPPED</value>\n  </property>\n",
        ),
    ],
)
def test_one_edit_changes_only_its_property(queue, name, value, before, after, newline):
    spec = edited(imported(AWKWARD.replace("\n", newline)), SetValue(at=at(queue, name), value=value))
    assert exported(spec).decode() == AWKWARD.replace(before, after).replace("\n", newline)


def test_an_edit_goes_to_the_final_definition_not_the_last():
    spec = edited(imported(AWKWARD), SetValue(at=Address(section=Section.OTHER, name="share"), value="41"))
    assert exported(spec).decode() == AWKWARD.replace("<value>40<", "<value>41<")


def test_unsetting_removes_the_duplicates_that_would_come_into_force():
    text = exported(edited(imported(AWKWARD), UnsetValue(at=at("root.etl", "capacity")))).decode()
    assert "etl.capacity" not in text
    assert "<!-- raised -->" in text


def test_an_edit_goes_to_the_included_file_that_holds_the_key():
    files = {MAIN_FILE: xml(full(TWO_QUEUES), include("bi.xml")), "bi.xml": xml(full({"root.bi.state": "RUNNING"}))}
    spec = edited(imported_folder(files), SetValue(at=at("root.bi", "state"), value="STOPPED"))
    assert YARN.write(spec) == {name: text.replace("RUNNING", "STOPPED").encode() for name, text in files.items()}


def test_a_character_that_the_encoding_lacks_becomes_a_reference():
    spec = edited(imported(SAVED["latin-1"]), SetValue(at=at("root.bi", "state"), value="é队"))
    assert b"<value>\xe9&#38431;</value>" in exported(spec)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (SetValue(at=at("root.bi", "state"), value="\x01"), r"U\+0001"),
        (SetValue(at=at("root.bi", " "), value="1"), "Give the key a name"),
        (SetChildren(queue="root", children=("a.b",)), "cannot name a queue"),
        (SetChildren(queue="root.none", children=("a",)), r"no queue root\.none"),
        (SetVersion(version="2.7"), r"does not model YARN 2\.7"),
    ],
)
def test_an_edit_that_no_file_could_hold_is_refused(edit, cause):
    with pytest.raises(InputError, match=cause):
        YARN.prepare(imported(AWKWARD), edit)


QUEUES = st.sampled_from(["root", "root.etl", "root.bi", "root.gone"])
NAMES = st.sampled_from(["capacity", "state", "queues", "queue-mappings", "acl_submit_applications", "gone.capacity"])
ADDRESSES = st.builds(at, QUEUES | st.just(""), NAMES | st.text('a.<&"é', min_size=1, max_size=3))
TEXTS = st.text(" \t\r\n<>&\"']$,a1é队\x85\u2028😀", max_size=6)
CHILDREN = st.lists(st.sampled_from(["etl", "bi", "gone", "a"]), unique=True, max_size=3).map(tuple)
EDITS = st.one_of(
    st.builds(SetValue, at=ADDRESSES, value=TEXTS),
    st.builds(UnsetValue, at=ADDRESSES),
    st.builds(SetChildren, queue=QUEUES, children=CHILDREN),
)
STARTS = [*map(imported, SAVED.values()), imported("<configuration/>"), YARN.stock()]


@given(st.sampled_from(STARTS), st.lists(EDITS, max_size=8))
def test_any_edits_written_and_read_again_give_the_same_keys(spec, edits):
    for edit in [SetValue(at=at("", "maximum-applications"), value="1"), *edits]:
        try:
            spec = edited(spec, edit)
        except InputError:
            continue
    wanted, read = native_values(spec), read_definitions(imported(exported(spec)).files).values()
    assert read.keys() == wanted.keys()
    assert [key for key in wanted if not same_text(key, wanted[key], read[key])] == []
    assert imported(specfile.dump(spec), "queues.yaml") == spec


def test_a_spec_without_files_gets_a_new_one():
    assert keys_of(imported(exported(YARN.stock()))) == keys_of(YARN.stock())
