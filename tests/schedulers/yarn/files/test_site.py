"""Reading yarn-site.xml."""

import pytest

from queueconf.core.text.inputs import InputError
from tests.schedulers.yarn.files.samples import (
    MAIN_FILE,
    TWO_QUEUES,
    exported,
    file,
    full,
    imported,
    imported_folder,
    include,
    lines,
    xml,
)

MAIN = xml(full(TWO_QUEUES))
SITE = {"yarn.acl.enable": "true", "yarn.resourcemanager.zk-auth": "hunter2"}


@pytest.mark.parametrize("text", [xml(SITE), lines(SITE), "YARN_CONF_yarn_acl_enable=true\nOTHER=hunter2\n"])
def test_only_the_keys_that_matter_are_kept(text):
    assert imported(MAIN, site=file(text, "site")).site.set == {"yarn.acl.enable": "true"}


def test_variables_that_those_keys_use_are_kept_and_so_is_final():
    final = (
        "<property><name>yarn.scheduler.maximum-allocation-mb</name><value>${a}</value><final>true</final></property>"
    )
    site = imported(MAIN, site=file(xml({"a": "${b}", "b": "1024", "c": "hunter2"}, final), "site")).site
    assert site.set == {"a": "${b}", "b": "1024", "yarn.scheduler.maximum-allocation-mb": "${a}"}
    assert site.final == ("yarn.scheduler.maximum-allocation-mb",)


def test_the_site_may_include_another_of_the_files_given():
    spec = imported_folder({MAIN_FILE: MAIN, "yarn-site.xml": xml({}, include("acl.xml")), "acl.xml": xml(SITE)})
    assert spec.site.set == {"yarn.acl.enable": "true"}
    assert "hunter2" not in spec.to_json()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (MAIN, "This holds the queues"),
        (xml({"fs.defaultFS": "hdfs://nn"}), "This is not yarn-site.xml"),
        (xml(SITE, include("acl.xml")), "line 4: This includes acl.xml"),
        ("<allocations/>", "root element is <allocations>"),
        ("{}", "none of the keys"),
        ("\n", "The file is empty"),
    ],
)
def test_another_file_given_as_the_site_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        imported(MAIN, site=file(text, "site"))


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (SITE, "keys of yarn-site.xml"),
        (SITE | full({"maximum-applications": "5"}), "keys of yarn-site.xml"),
        ({"fs.defaultFS": "hdfs://nn"}, "core-site.xml or hdfs-site.xml"),
        ({"javax.jdo.option.ConnectionPassword": "hunter2"}, "No key in this file"),
        ({"custom.thing": "1"}, "No key in this file"),
    ],
)
def test_a_daemons_file_is_not_taken_for_the_main_one_whatever_its_name(values, cause):
    with pytest.raises(InputError, match=cause):
        imported(xml(values))


def test_an_included_daemons_file_is_not_stored():
    files = {MAIN_FILE: xml(full(TWO_QUEUES), include("more.xml")), "more.xml": xml({"fs.s3a.x": "hunter2"})}
    with pytest.raises(InputError, match=r"includes more\.xml, which may hold passwords"):
        imported_folder(files)


def test_a_stray_daemon_key_does_not_cost_the_lossless_export():
    text = xml(full(TWO_QUEUES) | {"yarn.nodemanager.resource.memory-mb": "8192"})
    assert exported(imported(text)) == text.encode()
