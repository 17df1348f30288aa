import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from queueconf.core.edits import AddQueue, SetPresetValue, SetValue, SetVariable, apply_edits
from queueconf.core.spec import specfile
from queueconf.core.spec.model import Layer
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.gridengine.attributes import ATTRIBUTES
from queueconf.schedulers.gridengine.keys import queue_address
from queueconf.schedulers.importing import import_notices, import_spec
from queueconf.schedulers.reimporting import proposal_from_files
from tests.corpus import corpus_files
from tests.oracle.gridengine.differential import printed
from tests.schedulers.gridengine.samples import ENGINE, exported, groups, pasted, queue, spec_of

WRAPPED = queue(slots="1,[@fast=4], \\\n                      [n1=8]")
NAME_LAST = queue(qname=None) + "qname last\n"


def test_each_override_is_a_key_of_its_own():
    values = spec_of(WRAPPED).queues["q"].set
    assert {name: text for name, text in values.items() if name.startswith("slots")} == {
        "slots": "1",
        "slots[@fast]": "4",
        "slots[n1]": "8",
    }


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: text.replace("  ", " \u00a0"),
        lambda text: "".join(f"    {line}\n" for line in text.splitlines()),
        lambda text: text.replace("qname ", "\n\nqname\t").rstrip(),
        lambda text: "Our queues\n" + text.replace("qname", "-----\n[admin@head ~]$ qconf -sq q\nqname"),
        lambda text: text.replace("qname", "admin@head:~$ qconf -sq q\nqname"),
    ],
)
def test_a_paste_as_people_save_it_gives_the_clean_result(saved):
    clean, spec = spec_of(WRAPPED), import_spec(pasted(saved(groups() + WRAPPED)))
    assert spec.queues == clean.queues
    assert import_spec(exported(spec)).queues == clean.queues
    assert not any(b"\r" in file.data or b"admin" in file.data or not file.data.isascii() for file in exported(spec))


def test_a_paste_is_split_wherever_the_names_stand():
    spec = spec_of(NAME_LAST, queue("a"), NAME_LAST.replace("last", "later"), queue("b"))
    assert list(spec.queues) == ["last", "a", "later", "b", "@fast", "@big", "@site"]
    assert not ENGINE.resolve(spec).errors()


def test_what_is_left_out_is_told():
    instance = queue(hostlist=None, hostname="n1")
    files = [*pasted("$ qconf -sq q\r\n", queue(), instance), InputFile("notes.txt", b"Ask the owner.")]
    notices = " ".join(import_notices(files, import_spec(files)))
    assert all(words in notices for words in ("notes.txt", "carriage returns", "line 1 (“$ qconf", "QUEUE@HOST"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (queue(qname=None), "line 1: The queue or host group that starts here has no qname"),
        (queue(""), "line 1: A queue or a host group needs a name"),
        (queue("a/b"), "holds “/”"),
        ("group_name big\nhostlist n1\n", "starts with @"),
        (queue() + queue(slots="2"), "q is defined twice, differently: in pasted, line 1 and pasted, line 51"),
        (queue(hostlist=None, hostname="n1"), "cannot be loaded"),
        (queue(tmpdir="/a\x00"), "one line of text"),
    ],
)
def test_what_cannot_be_read(text, message):
    with pytest.raises(InputError, match=message):
        import_spec(pasted(text))


def test_an_export_keeps_comments_order_and_wrapping():
    text = "# Ask the owner first.\n" + WRAPPED.replace("qname                 q\n", "") + "qname q\n"
    spec = import_spec([InputFile("q", text.encode()), InputFile("groups", groups().encode())])
    spec = import_spec([InputFile("queues.yaml", specfile.dump(spec))])
    assert ENGINE.write(spec)["q.queue"].decode() == text
    edited = SetValue(at=queue_address("q", "h_rt[n2]"), value="60").apply(spec)
    line = "h_rt                  INFINITY"
    assert ENGINE.write(edited)["q.queue"].decode() == text.replace(line, f"{line},[n2=60]")


def test_a_new_queue_is_exported_whole():
    spec = AddQueue(queue="new").apply(ENGINE.empty("8.1.9"))
    assert sorted(ENGINE.write(spec)["new.queue"].splitlines()) == sorted(
        queue("new", hostlist="NONE").encode().splitlines()
    )


def test_file_names_differ_on_any_file_system():
    names = ["low", "LOW", "a*", "-a", "x" * 500, "x" * 501, "@low", ".hidden"]
    files = ENGINE.write(apply_edits(ENGINE.empty("8.1.9"), [AddQueue(queue=name) for name in names]))
    assert len({name.lower() for name in files}) == len(names) + 1
    assert all(len(name) < 140 and name[0] not in ".-" and "*" not in name for name in files)


@pytest.mark.parametrize("text", ["/a\nprolog /b", "/a\\"])
def test_a_variable_cannot_write_or_swallow_another_line(text):
    spec = spec_of(queue()).model_copy(update={"layers": (Layer(name="site"),)})
    edits = [
        SetVariable(layer="site", path=("x",), value=text),
        SetValue(at=queue_address("q", "tmpdir"), value="{{ x }}"),
    ]
    values = import_spec(exported(apply_edits(spec, edits))).queues["q"].set
    assert values | {"tmpdir": "/tmp"} == spec.queues["q"].set


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (SetValue(at=queue_address("q", "user_list"), value="a"), "Did you mean user_lists"),
        (SetPresetValue(preset="base", name="chkpt_list", value="a"), "Did you mean ckpt_list"),
        (SetValue(at=queue_address("q", "hostlist[n1]"), value="a"), "cannot be overridden"),
        (SetValue(at=queue_address("@big", "slots"), value="1"), "A host group has no attribute"),
        (SetValue(at=queue_address("q", "qname"), value="a"), "Rename"),
        (SetValue(at=queue_address("q", "prolog"), value="/a\nslots 9"), "one line"),
        (AddQueue(queue="template"), "reserved"),
    ],
)
def test_edits_that_are_refused(edit, message):
    with pytest.raises(InputError, match=message):
        ENGINE.prepare(spec_of(queue()), edit)


def test_one_edited_file_changes_only_what_it_changes():
    base = ENGINE.example()
    assert proposal_from_files(exported(base), base).edits == []
    data = ENGINE.write(base)["long.q.queue"].replace(b"[node04=4]", b"[node04=6]")
    edits, notes, _ = proposal_from_files([InputFile("long.q", data)], base)
    assert edits == [SetValue(at=queue_address("long.q", "slots[node04]"), value="6")]
    assert "stays as it is: short.q" in notes[0]


@pytest.mark.parametrize("name", ["long.q", "slow.q"])
def test_an_uploaded_queue_is_exported_as_it_is_and_the_others_stay(name):
    spec = import_spec(
        [InputFile("pasted", b"".join(b"# Imported\n" + x.data for x in exported(ENGINE.example())[1:]))]
    )
    if name != "long.q":
        spec = apply_edits(spec, ENGINE.editors.hierarchy.move(spec, "long.q", name).edits)
    wanted, file = ENGINE.write(spec), f"{name}.queue"
    rest = wanted[file].splitlines(keepends=True)[1:]
    for remark in (b"# Once\n", b"# Twice\n"):
        wanted[file] = b"".join([remark, rest[0], *reversed(rest[1:])]).replace(b"tmpdir     ", b"tmpdir")
        spec = apply_edits(spec, proposal_from_files([InputFile("pasted", wanted[file])], spec).edits)
        assert ENGINE.write(spec) == wanted


@settings(max_examples=50)
@given(st.sampled_from(sorted(ATTRIBUTES)), st.text("[]=,@ 1n:(){}\\#NOE-slotq", max_size=16))
def test_any_text_resolves_and_keeps_its_verdict_through_an_export(attribute, text):
    spec = SetValue(at=queue_address("q", attribute), value=text.replace("{{", "{")).apply(spec_of(queue()))
    tree = ENGINE.resolve(spec)
    assert all(node.value(field.name).text is not None for node in tree.walk() for field in node.fields())
    assert all(each.message for each in tree.findings())
    if not text.rstrip().endswith("\\"):
        assert bool(ENGINE.resolve(import_spec(exported(spec))).errors()) == bool(tree.errors())


@pytest.mark.parametrize("path", corpus_files("gridengine", "*/*.queue") + corpus_files("gridengine", "*/*.hostgroup"))
def test_real_files_are_exported_as_they_came(path):
    [_, file] = exported(import_spec([InputFile(path.name, path.read_bytes())]))
    assert file.data.strip() == path.read_bytes().strip()


@pytest.mark.parametrize("path", corpus_files("gridengine", "observed/*.instance"))
def test_observed_instances(path):
    spec = import_spec([InputFile(each.name, each.read_bytes()) for each in path.parent.iterdir()])
    instance = ENGINE.resolve(spec).find(path.stem)
    observed = dict(line.strip().split(None, 1) for line in path.read_text().splitlines())
    assert {name: printed(instance.value(name).value) for name in observed} == observed


def test_qconfs_own_messages_are_no_attributes():
    files = pasted(groups(), 'Host group "@x" does not exist\n', queue(), "no host group list defined\n")
    spec = import_spec(files)
    assert spec.queues == spec_of(queue()).queues
    assert "no host group list defined" in import_notices(files, spec)[0]
