"""yarn-site.xml with core-site.xml and resource-types.xml. tests/oracle/yarn/test_site_files.py checks their order."""

import pytest

from queueconf.core.edits import apply_edits
from queueconf.core.spec import specfile
from queueconf.core.spec.model import Site
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.reimporting import proposal_from_files
from queueconf.schedulers.yarn.keys import CORE_FILE, MAIN_FILE, RESOURCE_TYPES_FILE, SITE_FILE
from tests.schedulers.yarn.files.samples import TWO_QUEUES, YARN, file, full, imported, imported_folder, include, xml

ACLS, TYPES = "yarn.acl.enable", "yarn.resource-types"
FOLDER = {
    MAIN_FILE: xml(full(TWO_QUEUES | {"root.etl.maximum-applications": "${apps}"})),
    SITE_FILE: xml({ACLS: "true"}),
    CORE_FILE: xml({"apps": "${few}", "few": "7", "fs.defaultFS": "hdfs://nn", "ldap.bind.password": "hunter2"}),
    RESOURCE_TYPES_FILE: xml({TYPES: "gpu"}),
}


def files(contents):
    return [file(content, name) for name, content in contents.items()]


def read_as_site(spec, contents):
    return YARN.read_site(files(contents), spec)


def uploaded_as_change(spec, contents):
    return apply_edits(spec, proposal_from_files(files(contents), spec).edits).site


def test_a_folder_gives_the_keys_of_all_three_files_and_says_where_each_is():
    spec = imported_folder(FOLDER)
    assert spec.site.set == {"apps": "${few}", "few": "7", ACLS: "true", TYPES: "gpu"}
    assert spec.site.sources == {"apps": CORE_FILE, "few": CORE_FILE, TYPES: RESOURCE_TYPES_FILE}
    assert spec.site.whole
    assert YARN.resolve(spec).find("root.etl").get("maximum-applications") == 7


def test_the_files_give_the_same_beside_the_queues_and_as_the_site():
    others = {name: text for name, text in FOLDER.items() if name != MAIN_FILE}
    assert read_as_site(imported(FOLDER[MAIN_FILE]), others) == imported_folder(FOLDER).site


def test_without_yarn_site_the_others_settle_only_their_own_keys():
    site = imported_folder({name: text for name, text in FOLDER.items() if name != SITE_FILE}).site
    assert (site.set[TYPES], site.whole) == ("gpu", False)


@pytest.mark.parametrize("update", [read_as_site, uploaded_as_change])
@pytest.mark.parametrize(
    "changed",
    [
        {SITE_FILE: xml({"yarn.admin.acl": "ops"})},
        {RESOURCE_TYPES_FILE: xml({TYPES: "fpga"})},
        {RESOURCE_TYPES_FILE: xml({})},
        {CORE_FILE: xml({"apps": "9"})},
        {SITE_FILE: xml({"apps": "3"}), RESOURCE_TYPES_FILE: xml({})},
    ],
)
def test_a_file_replaces_only_its_own_keys(update, changed):
    before, expected = imported_folder(FOLDER), imported_folder(FOLDER | changed).site
    site = update(before, changed)
    assert {key: site.set[key] for key in expected.set} == expected.set
    assert site.set.keys() - expected.set.keys() <= {"few"}
    assert (site.whole, site.shadowed) == (True, expected.shadowed)


@pytest.mark.parametrize("update", [read_as_site, uploaded_as_change])
def test_a_value_that_another_file_hid_comes_back(update):
    before = imported_folder(FOLDER | {SITE_FILE: xml({TYPES: "fpga"})})
    assert (before.site.set[TYPES], before.site.shadowed) == ("fpga", {TYPES: {RESOURCE_TYPES_FILE: "gpu"}})
    assert update(before, {SITE_FILE: FOLDER[SITE_FILE]}) == imported_folder(FOLDER).site


@pytest.mark.parametrize(
    ("name", "text", "source"),
    [
        ("core-site (1).xml", FOLDER[CORE_FILE], CORE_FILE),
        ("Resource_Types.XML", xml({TYPES: "gpu", "apps": "2"}), RESOURCE_TYPES_FILE),
        ("gpus.xml", FOLDER[RESOURCE_TYPES_FILE], RESOURCE_TYPES_FILE),
    ],
)
def test_a_copy_under_another_name_is_not_taken_for_a_whole_yarn_site(name, text, source):
    site = imported(FOLDER[MAIN_FILE], site=file(text, name)).site
    assert (set(site.sources.values()), site.whole) == ({source}, False)


def test_a_mount_table_that_core_site_includes_need_not_be_brought():
    folder = FOLDER | {CORE_FILE: xml({"apps": "7"}, include("/etc/viewfs/mountTable.xml"))}
    assert imported_folder(folder).site.set["apps"] == "7"


@pytest.mark.parametrize("name", [CORE_FILE, RESOURCE_TYPES_FILE])
def test_a_file_that_hadoop_cannot_parse_is_not_passed_over(name):
    with pytest.raises(InputError, match=f"{name}, line 1: This is not well-formed"):
        imported_folder(FOLDER | {name: "<configuration>"})


def test_a_stored_spec_cannot_hide_a_secret_among_the_shadowed_values():
    site = Site(shadowed={"db.password": {CORE_FILE: "hunter2"}})
    with pytest.raises(InputError, match="seems to be a password"):
        imported(specfile.dump(YARN.stock().model_copy(update={"site": site})), "queues.yaml")


@pytest.mark.parametrize(
    ("name", "values", "cause"),
    [
        ("mapred-site.xml", {"yarn.app.mapreduce.am.resource.mb": "1024"}, "Leave it out"),
        ("node-resources.xml", {"yarn.nodemanager.resource-type.gpu": "2"}, "Leave it out"),
        (MAIN_FILE, full(TWO_QUEUES) | {ACLS: "true"}, "holds the queues"),
        ("more.xml", full({"maximum-applications": "5"}), "holds the queues"),
    ],
)
def test_another_of_hadoops_files_does_not_pass_for_a_whole_yarn_site(name, values, cause):
    with pytest.raises(InputError, match=cause):
        imported(FOLDER[MAIN_FILE], site=file(xml(values), name))


def test_a_change_says_that_a_site_file_beside_a_stored_spec_is_not_read():
    base = imported_folder(FOLDER)
    [note] = proposal_from_files(files({"queues.yaml": specfile.dump(base), SITE_FILE: xml({})}), base).notes
    assert "queues.yaml is the whole configuration: yarn-site.xml" in note
