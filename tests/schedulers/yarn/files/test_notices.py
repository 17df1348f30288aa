"""The notices that say what an import left out."""

import pytest

from queueconf.core.spec import specfile
from queueconf.schedulers.importing import import_notices, import_spec
from queueconf.schedulers.yarn.keys import CORE_FILE, MAIN_FILE, SITE_FILE
from tests.schedulers.yarn.files.samples import TWO_QUEUES, YARN, file, full, imported, include, lines, properties, xml

MAIN = xml(full(TWO_QUEUES))
ACLS = {"yarn.acl.enable": "true"}
ORDINARY = {
    MAIN_FILE: MAIN,
    "capacity-scheduler.xml.default": xml(full({"root.queues": "default"})),
    SITE_FILE: xml(ACLS | {"yarn.nodemanager.resource-type.gpu": "2"}),
    "yarn-site.xml.template": xml({}),
    CORE_FILE: xml({"hadoop.user.group.static.mapping.overrides": "dr.who=;"}, include("mountTable.xml")),
    "hdfs-site.xml": xml({"dfs.replication": "3"}),
    "mapred-site.xml": xml({"yarn.app.mapreduce.am.resource.mb": "1024"}),
    "fair-scheduler.xml": "<allocations/>",
    "yarn-env.sh": "export YARN_OPTS=-Dyarn.log.dir=/var/log\n",
    "log4j.properties": "log4j.logger.org.apache.hadoop.yarn.server.resourcemanager.scheduler=INFO\n",
    "workers": "a\nb\n",
}


def notices_of(contents, **options):
    files = [file(text, name) for name, text in contents.items() if text is not None]
    return import_notices(files, import_spec(files, **options))


def using(variable):
    return {MAIN_FILE: xml(full(TWO_QUEUES | {"root.bi.maximum-applications": f"${{{variable}}}"}))}


def test_an_ordinary_folder_gets_no_note():
    assert notices_of(ORDINARY) == []


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"queues-new.xml": MAIN}, "queues-new.xml was not read. It has keys of queues too"),
        ({"resource_types.xml": xml({})}, "resource_types.xml was not read. Hadoop reads only the exact name"),
        ({"node-resources.xml": xml({"yarn.nodemanager.resource-type.gpu": "2"})}, "one node's resources"),
        ({"dynamic-resources.xml": xml({"yarn.resource.dynamic.nodes": "a:1"})}, "It resizes nodes"),
        ({"now.json": '{"scheduler": {"schedulerInfo": {}}}'}, "give it as the live queues"),
        ({SITE_FILE: None, "yarn-site.xml.template": None, "valve.txt": lines(ACLS)}, "valve.txt was not read. It has"),
        ({SITE_FILE: xml({"yarn.resourcemanager.configuration.provider-class": "a.B"})}, "from that provider"),
        ({CORE_FILE: xml({"hadoop.user.group.static.mapping.overrides": "ann=ops"})}, "fixes some users' groups"),
        (using("apps"), "core-site.xml includes mountTable.xml, which may define ${apps}"),
        (using("apps") | {CORE_FILE: None, "yarn-env.sh": "OPTS=-Dapps=5"}, "yarn-env.sh was not read. It seems to"),
        (using("env.APPS") | {CORE_FILE: None, "yarn-env.sh": "export APPS=5"}, "seems to define ${env.APPS}"),
        ({"queues.yaml": specfile.dump(imported(MAIN))}, "whole configuration: yarn-site.xml, core-site.xml"),
    ],
)
def test_what_bears_on_the_answer_and_was_skipped_is_named(changes, said):
    [notice] = notices_of(ORDINARY | changes)
    assert said in notice


@pytest.mark.parametrize("name", ["ldap.bind.password", "fs.s3a.encryption.key", "ssl.keystore.pass", "fs.azure.sas.a"])
def test_a_secret_of_core_site_is_not_followed_and_the_user_is_told(name):
    files = [file(using(name)[MAIN_FILE]), file(xml({name: "hunter2"}), CORE_FILE)]
    spec = import_spec(files)
    assert "hunter2" not in spec.to_json()
    [notice] = import_notices(files, spec)
    assert f"${{{name}}}" in notice
    assert "secret" in notice.replace(name, "")


def test_a_core_site_of_bare_properties_has_no_includes_to_look_for():
    files, site = [file(using("apps")[MAIN_FILE])], [file(properties(ACLS | {"a": "1"}), CORE_FILE)]
    assert import_notices(files, import_spec(files, site=site), site) == []


def test_a_fragment_is_called_that_until_it_is_laid_over_a_base():
    fragment = {"emr.txt": lines(full({"maximum-applications": "5"}))}
    [notice] = notices_of(fragment)
    assert "fragment" in notice
    assert "--over stock" in notice
    assert notices_of(fragment, over=YARN.stock()) == []
