import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from queueconf.core.spec import specfile
from queueconf.core.spec.model import NativeFile, QueueSpec, Site, Spec, Waiver
from queueconf.core.text import yamltext
from queueconf.core.text.inputs import InputError, InputFile
from tests.schedulers.yarn.files.samples import imported, imported_folder, keys_of

HOSTILE = ["", " ", "~", "null", "Null", "on", "y", "010", "0x1F", "1e3", "1.10", "-0", "1:30", "<<", "*", "!a", "- a"]
HOSTILE += ["a: b", "a #b", "---", "\ufeff", "\x85", "\u2028", "a\r\n", "\t", "\x00", "1.0w", "2001-01-01", "k" * 2000]
TEXTS = st.sampled_from(HOSTILE) | st.text(max_size=12)
VALUES = st.dictionaries(TEXTS, TEXTS, max_size=4)
HEAD = "format: 1\nscheduler: yarn\nversion: '3.4'\n"
WITH_SECRET = '<configuration><property name="a.password" value="x"/></configuration>'


@given(VALUES, VALUES, st.lists(TEXTS).map("\n".join))
def test_any_text_comes_back_unchanged(settings, own, text):
    spec = Spec(
        format=1,
        scheduler="yarn",
        version="3.10",
        site=Site(),
        live=(),
        settings=settings,
        queues={"root": QueueSpec(set=own), "root.empty": QueueSpec()},
        waivers=(Waiver(code="c", key=text, reason="true"),),
        files=(NativeFile(name="a.xml", text=text),),
    )
    again = specfile.from_document(yamltext.load(InputFile("queues.yaml", specfile.dump(spec))), "queues.yaml")
    assert again.to_json() == spec.to_json()


@pytest.mark.parametrize("text", [text for text in HOSTILE if text != "-0"], ids=lambda text: ascii(text[:12]))
def test_other_parsers_read_the_same_text(text):
    spec = Spec(format=1, scheduler="yarn", version="3.4", settings={"key": text})
    assert yaml.safe_load(specfile.dump(spec))["settings"] == {"key": text}


def test_a_file_written_by_hand():
    spec = imported(HEAD + "settings:\nqueues:\n  root.a: {set: {capacity: 100}}\n  root.a.b:\n", "mine.yml")
    assert keys_of(spec) == {"root.queues": "a", "root.a.queues": "b", "root.a.capacity": "100"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD.replace("1", "2"), "the file's format is 2"),
        ("queues: {}", "format is missing"),
        (HEAD.replace("yarn", "slurm"), "“slurm” is not one of yarn"),
        (HEAD + "queus: {}", "queus: Extra inputs"),
        (HEAD + "queues:\n  root.a: {}\n  root.a: {}", "line 6: .*given twice"),
        (HEAD + "queues: {a: {}}", "not a full queue path"),
        (HEAD + "queues: {root.a.b: {}}", "its parent root.a is not"),
        (HEAD + "settings: {root.capacity: 1}", "Move root.capacity from settings to root"),
        (HEAD + "queues: {root: {set: {a.capacity: 7}}, root.a: {}}", "Move a.capacity from root to root.a"),
        (HEAD + "queues: {root: {set: {a.state: x}}, root.a: {set: {state: y}}}", "Move a.state from root"),
        (HEAD + "site: {set: {a.password: x}}", "token in a.password"),
        (HEAD + "other: {a.password: x}", "token in a.password"),
        (HEAD + f"files: [{{name: capacity-scheduler.xml, lines: ['{WITH_SECRET}']}}]", "token in a.password"),
        (HEAD + "live: [{path: root.a, state: paused}]", "live state of root.a is “paused”"),
        (HEAD + "nodes: [{resources: vcores=1}]", "no memory-mb"),
        (HEAD + "files: [{name: capacity-scheduler.xml, lines: ['<a>', b: c, '</a>']}]", "Item 2 .* is not text"),
        (HEAD + "files: [{name: ../x.xml, lines: []}]", "files › 0 › name"),
        (HEAD + "files: [{name: capacity-scheduler.xml, lines: ['<a>']}]", "not well-formed"),
        (HEAD + "files: [{name: capacity-scheduler.xml, encoding: hex, lines: ['<a/>']}]", "cannot be written as hex"),
    ],
)
def test_a_mistake_gets_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        imported(text, "queues.yaml")


def test_two_files_that_differ_only_in_sibling_order_are_not_the_same():
    files = {"a.yaml": HEAD + "queues: {root.a: {}, root.b: {}}", "b.yaml": HEAD + "queues: {root.b: {}, root.a: {}}"}
    with pytest.raises(InputError, match="they differ"):
        imported_folder(files)
