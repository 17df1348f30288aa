"""Which site keys a document gives, and whether it settles the others."""

import pytest

from queueconf.core.text.inputs import InputError
from queueconf.schedulers.importing import import_notices
from queueconf.schedulers.yarn.keys import CORE_FILE, RESOURCE_TYPES_FILE
from queueconf.schedulers.yarn.resolve.scheduler_wide import CAPACITY_SCHEDULER
from tests.schedulers.yarn.files.documents import ACLS, CONF_JSON, CONF_XML, TYPES, as_text, block, pairs, prefixed
from tests.schedulers.yarn.files.samples import (
    TWO_QUEUES,
    YARN,
    file,
    full,
    imported,
    keys_of,
    lines,
    properties,
    xml,
)

QUEUES = full(TWO_QUEUES)
MAIN = xml(QUEUES)
SITE = {ACLS: "true", "yarn.resourcemanager.scheduler.class": CAPACITY_SCHEDULER}


def ambari(**types):
    return {"items": [{"type": name.replace("_", "-"), "tag": "v1", "properties": x} for name, x in types.items()]}


def cloudera(*configs):
    queues = {"name": "resourcemanager_capacity_scheduler_configuration", "value": MAIN}
    return as_text({"services": [{"serviceType": "YARN", "roleConfigGroups": [{"configs": [*configs, queues]}]}]})


WHOLE = {
    "yarn-site.xml": xml(SITE),
    "conf as json": CONF_JSON,
    "conf as xml": CONF_XML,
    "ambari": ambari(yarn_site=SITE),
    "config map": f"data:\n  yarn-site.xml: {block(xml(SITE))}",
}
OVERRIDES = {
    "bare properties": properties(SITE),
    "one key of conf": f"<property><name>{ACLS}</name><value>true</value><source>yarn-default.xml</source></property>",
    "safety valve": {"items": pairs({"resourcemanager_config_safety_valve": xml(SITE)})},
    "cloudera's names": {"items": pairs({"yarn_acl_enable": "true"})},
    "ambari host group": ambari(yarn_site={ACLS: "true"}),
    "blueprint": {"configurations": [{"yarn-site": {"properties": SITE}}]},
    "emr": [{"Classification": "yarn-site", "Properties": SITE}],
    "dataproc": {"properties": prefixed("yarn:", SITE)},
    "env file": lines(prefixed("YARN-SITE.XML_", SITE)),
    "key=value": lines(SITE),
}


@pytest.mark.parametrize("form", WHOLE | OVERRIDES)
def test_only_a_whole_file_settles_the_keys_that_it_leaves_out(form):
    spec = imported(MAIN, site=file(as_text((WHOLE | OVERRIDES)[form]), "site"))
    config = YARN.resolve(spec).config
    assert spec.site.set[ACLS] == "true"
    assert config.knows("yarn.scheduler.maximum-allocation-mb") == (form in WHOLE)


@pytest.mark.parametrize("form", WHOLE | OVERRIDES)
def test_a_whole_file_replaces_the_earlier_one_and_overrides_go_on_top(form):
    before = imported(MAIN, site=file(xml({ACLS: "false", "yarn.admin.acl": "ops"}), "site"))
    site = YARN.read_site([file(as_text((WHOLE | OVERRIDES)[form]), "site")], before)
    assert (site.set[ACLS], site.whole, "yarn.admin.acl" in site.set) == ("true", True, form in OVERRIDES)


def test_a_site_beside_the_queues_in_one_document_is_as_whole_as_it_is_alone():
    assert imported(as_text(ambari(capacity_scheduler=QUEUES, yarn_site=SITE))).site.whole
    assert not imported(as_text({"capacity-scheduler": QUEUES, "yarn-site": SITE})).site.whole
    assert imported(xml(QUEUES | SITE), "yarn-site.xml").site.whole
    assert not imported(xml(QUEUES | SITE | {"db.password": "hunter2"})).site.whole


@pytest.mark.parametrize("reply", [CONF_JSON, CONF_XML])
def test_a_reply_of_conf_is_the_site_and_not_the_queues(reply):
    with pytest.raises(InputError, match=r"reply of /conf, which has the site's keys and no queues"):
        imported(as_text(reply))
    spec = imported(xml(QUEUES | full({"root.bi.maximum-applications": "${apps}"})), site=file(as_text(reply), "conf"))
    assert spec.site.sources == {"apps": CORE_FILE, TYPES: RESOURCE_TYPES_FILE}
    assert spec.site.final == (ACLS,)
    assert "hunter2" not in spec.to_json()


USING = QUEUES | full({"root.bi.maximum-applications": "${my.apps}"})
CORE = {"my.apps": "7", "fs.s3a.secret.key": "hunter2"}


@pytest.mark.parametrize(
    "document",
    [
        ambari(capacity_scheduler=USING, core_site=CORE),
        [{"Classification": "capacity-scheduler", "Properties": USING}, {"Classification": "core-site", "P": CORE}],
        prefixed("capacity-scheduler:", USING) | prefixed("core:", CORE),
        lines(prefixed("CAPACITY-SCHEDULER.XML_", USING) | prefixed("CORE-SITE.XML_", CORE)),
        {"capacity-scheduler.xml": xml(USING), "core-site.xml": xml(CORE)},
        pairs({"capacity_scheduler": xml(USING), "core_site_safety_valve": properties(CORE)}),
    ],
)
def test_a_documents_core_site_gives_its_variables_and_no_more(document):
    site = imported(as_text(document)).site
    assert (site.set, site.sources, site.whole) == ({"my.apps": "7"}, {"my.apps": CORE_FILE}, False)


def test_a_documents_core_site_need_not_be_readable():
    assert imported(as_text({"capacity-scheduler.xml": MAIN, "core-site.xml": "<property><% x %>"})).site is None


def test_a_site_key_in_the_schedulers_classification_is_not_the_sites():
    spec = imported(as_text([{"Classification": "capacity-scheduler", "Properties": QUEUES | {ACLS: "true"}}]))
    assert (spec.site, spec.other) == (None, {ACLS: "true"})
    assert YARN.resolve(spec).get(ACLS) is False


@pytest.mark.parametrize(
    ("name", "key", "value"),
    [
        ("yarn_acl_enable", ACLS, "true"),
        ("yarn_admin_acl", "yarn.admin.acl", "yarn,hive"),
        ("yarn_scheduler_maximum_allocation_mb", "yarn.scheduler.maximum-allocation-mb", "51200"),
        ("yarn_scheduler_minimum_allocation_vcores", "yarn.scheduler.minimum-allocation-vcores", "2"),
        ("yarn_resourcemanager_scheduler_class", "yarn.resourcemanager.scheduler.class", CAPACITY_SCHEDULER),
        ("yarn_resourcemanager_recovery_enabled", "yarn.resourcemanager.recovery.enabled", "true"),
        ("yarn_scheduler_capacity_resource_calculator", "yarn.scheduler.capacity.resource-calculator", "x.Calculator"),
    ],
)
def test_clouderas_own_names_are_read(name, key, value):
    for config in ({"name": name, "value": value}, {"name": name, "relatedName": key, "default": value}):
        spec = imported(cloudera(config))
        assert (spec.site.set, spec.site.whole, keys_of(spec)) == ({key: value}, False, TWO_QUEUES)


def test_a_cloudera_setting_that_may_matter_and_is_not_read_is_named():
    quiet = pairs({"yarn_scheduler_increment_allocation_mb": "512", "resource_manager_java_heapsize": "1"})
    text = cloudera(*quiet, *pairs({"yarn_scheduler_new_thing": "1"}), {"name": "yarn_acl_enable", "variable": "acls"})
    [notice] = import_notices([file(text)], imported(text))
    assert ": yarn_scheduler_new_thing, yarn_acl_enable (a variable of the template). Bring" in notice


def test_salts_hadoop_formula_wraps_each_value():
    def wrapped(values, **more):
        return {key: {"value": text, **more} for key, text in values.items()}

    config = {"capacity-scheduler": wrapped(QUEUES), "yarn-site": wrapped({ACLS: True}, final=True)}
    spec = imported(as_text({"yarn": {"config": config}}), "hadoop.sls")
    assert (keys_of(spec), spec.site.set, spec.site.final) == (TWO_QUEUES, {ACLS: "true"}, (ACLS,))
