"""Importing files, folders and archives, and the errors for those that cannot be read."""

import io
import zipfile

import pytest

from queueconf.core import bundle
from queueconf.core.spec import specfile
from queueconf.core.text.inputs import InputError
from tests.schedulers.yarn.files.samples import (
    AWKWARD,
    MAIN_FILE,
    TWO_QUEUES,
    YARN,
    exported,
    file,
    full,
    imported,
    imported_folder,
    include,
    keys_of,
    lines,
    xml,
)

MAIN = xml(full(TWO_QUEUES))
UNRELATED = {
    "core-site.xml": xml({"fs.s3a.secret.key": "hunter2"}),
    "fair-scheduler.xml": "<allocations/>",
    "yarn-env.sh": "export PASSWORD=hunter2\n",
    "airflow.yaml": "scheduler: celery\nbroken: [\n",
    "tool.jar": b"PK\x03\x04 and no more",
    "keystore.jks": b"\xfe\xed\xfe\xed\x00",
    "workers": "",
}


@pytest.mark.parametrize(
    ("name", "content"), [(MAIN_FILE, MAIN), ("prod.xml", MAIN), ("ambari.txt", lines(full(TWO_QUEUES)))]
)
def test_the_queues_are_found_among_unrelated_files(name, content):
    spec = imported_folder(UNRELATED | {name: content, "yarn-site.xml": xml({"yarn.acl.enable": "true"})})
    assert keys_of(spec) == TWO_QUEUES
    assert spec.site.set == {"yarn.acl.enable": "true"}
    assert "hunter2" not in spec.to_json()


def test_the_main_file_goes_by_its_name_and_otherwise_by_what_includes_what():
    other = xml(full({"root.bi.capacity": "1"}))
    assert keys_of(imported_folder({"old.xml": other, MAIN_FILE: MAIN})) == TWO_QUEUES
    assert keys_of(imported_folder({"a.xml": MAIN, "b.xml": xml({}, include("a.xml"))})) == TWO_QUEUES


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (UNRELATED, "None of these files holds queues"),
        (UNRELATED | {"prod.xml": MAIN[:-9]}, "prod.xml, line 5: This is not well-formed"),
        ({"a.xml": MAIN, "b.xml": AWKWARD}, "a.xml and b.xml both hold scheduler keys"),
        ({"a/q.xml": MAIN, "b/q.xml": AWKWARD}, "Two different files are named q.xml"),
        ({"queues.yaml": specfile.dump(imported(MAIN)), MAIN_FILE: AWKWARD}, "is not what queues.yaml exports"),
        ({"a.yaml": specfile.dump(imported(MAIN)), "b.yaml": specfile.dump(YARN.stock())}, "and they differ"),
    ],
)
def test_no_choice_between_files_is_made_silently(files, cause):
    with pytest.raises(InputError, match=cause):
        imported_folder(files)


def test_an_unpacked_bundle_imports():
    spec = imported(AWKWARD, version="3.5")
    with zipfile.ZipFile(io.BytesIO(bundle.build(YARN, spec, bundle.ApprovalRecord()))) as zipped:
        assert imported_folder({name: zipped.read(name) for name in zipped.namelist()}) == spec


@pytest.mark.parametrize("written", [xml, lines])
def test_the_file_of_rules_is_kept_with_the_configuration(written):
    main = written(full(TWO_QUEUES | {"mapping-rule-json-file": "/etc/hadoop/rules.json"}))
    files = YARN.write(imported_folder({"main": main, "rules.json": '{"rules": []}'}))
    assert list(files) == [MAIN_FILE, "rules.json"]
    assert files["rules.json"] == b'{"rules": []}'


@pytest.mark.parametrize(
    ("own", "site"),
    [
        (full({"mapping-rule-json-file": "${rules}"}) | {"rules": "/etc/hadoop/rules.json"}, {}),
        (full({"mapping-rule-json-file": "${rules}"}), {"rules": "/etc/hadoop/rules.json"}),
        ({}, full({"mapping-rule-json-file": "/etc/hadoop/rules.json"})),
    ],
)
def test_the_file_of_rules_is_kept_when_a_variable_or_the_site_names_it(own, site):
    main = xml(full(TWO_QUEUES | {"mapping-rule-format": "json"}) | own)
    rules = '{"rules": [{"type": "user", "matches": "*", "policy": "reject"}]}'
    spec = imported_folder({MAIN_FILE: main, "yarn-site.xml": xml(site), "rules.json": rules})
    assert [str(rule) for rule in YARN.resolve(spec).rules.rules] == ["Rule 1: anyone → reject"]


def test_a_fragment_imports_alone_and_is_valid_over_the_stock():
    fragment = lines(full({"root.default.user-limit-factor": "2"}))
    assert "error" in {each.severity for each in YARN.resolve(imported(fragment)).findings()}
    spec = imported(fragment, over=YARN.stock())
    assert keys_of(spec) == keys_of(YARN.stock()) | {"root.default.user-limit-factor": "2"}
    assert "error" not in {each.severity for each in YARN.resolve(spec).findings()}


def test_a_fragment_changes_only_its_own_lines_of_the_base():
    base = imported(AWKWARD, version="3.3", site=file(xml({"yarn.acl.enable": "true"})))
    spec = imported(lines(full({"root.etl.capacity": "61"}) | {"yarn.node-labels.enabled": "true"}), over=base)
    assert exported(spec).decode() == AWKWARD.replace(">60<", ">61<")
    assert (spec.version, spec.site.set) == ("3.3", {"yarn.acl.enable": "true", "yarn.node-labels.enabled": "true"})


def test_a_fragment_can_add_a_queue_and_empty_a_key():
    spec = imported(lines(full({"root.queues": "etl,bi,gone", "queue-mappings": ""})), over=imported(AWKWARD))
    assert spec.queues["root.gone"].set == {"capacity": "5"}
    assert spec.settings == {}


@pytest.mark.parametrize(("given", "version"), [("3.3", "3.3"), ("3.4.1", "3.4"), ("3.3.6-amzn-2", "3.3")])
def test_a_release_stands_for_its_line(given, version):
    assert imported(MAIN, version=given).version == version


@pytest.mark.parametrize("given", ["3.2.4", "3.40", "3"])
def test_an_unknown_version_gets_the_known_ones(given):
    with pytest.raises(InputError, match=r"It knows 3\.3, 3\.4, 3\.5"):
        imported(MAIN, version=given)
