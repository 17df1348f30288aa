"""XML is read as Hadoop reads it, and exported unchanged."""

import pytest

from queueconf.core import bundle
from queueconf.core.spec import specfile
from queueconf.core.text.inputs import MAX_FILE_BYTES, InputError
from tests.schedulers.yarn.files.samples import (
    AWKWARD,
    MAIN_FILE,
    SAVED,
    TWO_QUEUES,
    YARN,
    exported,
    file,
    full,
    imported,
    imported_folder,
    include,
    keys_of,
    properties,
    xml,
)


@pytest.mark.parametrize("saved", SAVED)
def test_keys_are_read_as_hadoop_reads_them(saved):
    assert keys_of(imported(SAVED[saved])) == {
        "root.queues": "etl,bi",
        "root.etl.capacity": "60",
        "root.bi.capacity": "${share}",
        "share": "40",
        "root.acl_submit_applications": " ",
        "queue-mappings": "u:a&b:etl",
        "root.gone.capacity": "5",
    }


@pytest.mark.parametrize("saved", SAVED)
def test_export_gives_the_same_bytes_by_every_way(saved):
    spec = imported(SAVED[saved])
    assert exported(spec) == SAVED[saved]
    assert exported(imported(specfile.dump(spec), "queues.yaml")) == SAVED[saved]
    assert exported(imported(bundle.build(YARN, spec, bundle.ApprovalRecord()), "bundle.zip")) == SAVED[saved]


def test_an_include_is_spliced_in_where_it_stands_and_exported_too():
    files = {
        MAIN_FILE: xml(
            full(TWO_QUEUES), include("/etc/hadoop/bi.xml") + properties(full({"root.bi.state": "STOPPED"}))
        ),
        "bi.xml": xml(full({"root.bi.capacity": "41", "root.bi.state": "RUNNING"})),
    }
    spec = imported_folder(files)
    assert spec.queues["root.bi"].set == {"capacity": "41", "state": "STOPPED"}
    assert YARN.write(spec) == {name: text.encode() for name, text in files.items()}


@pytest.mark.parametrize(("given", "state"), [([], "last"), (["b.xml"], "b"), (["a.xml", "b.xml"], "a")])
def test_a_fallback_counts_only_where_the_file_is_missing(given, state):
    last = properties(full({"root.bi.state": "last"}))
    main = xml(full(TWO_QUEUES), include("a.xml", include("b.xml", last)))
    spec = imported_folder({MAIN_FILE: main} | {name: xml(full({"root.bi.state": name[0]})) for name in given})
    assert spec.queues["root.bi"].set["state"] == state
    assert [each.name for each in spec.files[1:]] == given[:1]


def test_an_include_is_never_read_from_the_disk(tmp_path):
    (tmp_path / "bi.xml").write_text(xml(full({"root.bi.capacity": "41"})))
    spec = imported(xml(full(TWO_QUEUES), include(tmp_path / "bi.xml")))
    assert keys_of(spec) == TWO_QUEUES
    assert any("bi.xml" in each.message for each in YARN.resolve(spec).findings())


def test_includes_that_loop_or_multiply_are_refused():
    with pytest.raises(InputError, match=r"a\.xml includes itself"):
        imported_folder({MAIN_FILE: xml({}, include("a.xml")), "a.xml": xml({}, include("a.xml"))})
    doubling = {f"{n}.xml": xml({}, include(f"{n + 1}.xml") * 2) for n in range(40)}
    with pytest.raises(InputError, match="more than 200 includes"):
        imported_folder({MAIN_FILE: xml({}, include("0.xml"))} | doubling)


BOMB = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
REFUSED = {
    "empty": (" \n", "The file is empty"),
    "unclosed": ("<configuration>\n<property>\n</configuration>", "line 3: This is not well-formed XML"),
    "undeclared latin-1": (AWKWARD.encode("latin-1"), "line 3: .*encoding"),
    "other root": ("<project/>", "root element is <project>"),
    "web page": ("<!DOCTYPE html><html><p>yarn.scheduler.capacity.root", "web page"),
    "entity bomb": (f'<!DOCTYPE c [<!ENTITY e0 "x">{BOMB}]><configuration>&e10;</configuration>', "DOCTYPE"),
    "external entity": ('<!DOCTYPE c [<!ENTITY e SYSTEM "e.txt">]><configuration>&e;</configuration>', "DOCTYPE"),
    "external dtd": ('<!DOCTYPE configuration SYSTEM "c.dtd"><configuration/>', "DOCTYPE"),
    "deep elements": ("<configuration>" + "<a>" * 9999 + "</a>" * 9999 + "</configuration>", "depth"),
    "deep tree": (xml(full({f"root{'.q' * n}.queues": "q" for n in range(70)})), "64 levels"),
    "wide tree": (xml(full({"root.queues": ",".join(f"q{n}" for n in range(50_001))})), "50,000 queues"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_an_unreadable_file_gets_its_cause(case):
    content, cause = REFUSED[case]
    with pytest.raises(InputError, match=cause):
        imported(content)


def test_a_file_past_the_size_limit_is_refused():
    with pytest.raises(InputError, match="limit of 50 MB"):
        file(b" " * (MAX_FILE_BYTES + 1))
