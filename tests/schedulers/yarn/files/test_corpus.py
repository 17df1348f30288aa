"""Every file of the corpus, against what its SOURCES.tsv says of it."""

import difflib

import pytest

from queueconf.core import bundle
from queueconf.core.edits import SetValue
from queueconf.core.spec import specfile
from queueconf.core.spec.model import Address, LiveQueue, Section
from queueconf.core.text.inputs import InputError
from tests.corpus import corpus_files
from tests.schedulers.yarn.files.samples import YARN, exported, facts, file, imported, is_own_xml, keys_of

# By the form that SOURCES.tsv gives. Every other form imports.
EXPLAINED = {
    "REST /scheduler": "reply of /ws/v1/cluster/scheduler,.*scheduler-conf",
    "REST /nodes": "reply of /ws/v1/cluster/nodes.*Bring capacity-scheduler.xml",
    "REST /get-node-labels": "node labels.*Bring capacity-scheduler.xml",
    "yarn-site.xml": "keys of yarn-site.xml.*as its site file",
    "fair-scheduler.xml": "Fair Scheduler.*yarn fs2cs",
}
ONLY_SITE_KEYS = "docker-hadoop-underscore-keys.env"
VALUES = {
    "acls-root-locked-fair-ordering.xml": ("root.acl_submit_applications", " "),
    "crlf-duplicate-key.xml": ("root.default.capacity", "10"),
    "ambari-key-value-acls.txt": ("root.Applications.acl_administer_queue", "yarn "),
    "ambari-blueprint-llap.json": ("root.llap.capacity", "75"),
    "cloudera-template-embedded-xml.json": ("root.acl_submit_applications", " "),
    "dataproc-cluster-describe.yaml": ("root.default.ordering-policy", "fair"),
    "emr-classifications-broken-typo.yaml": ("root.app.capacity", "23"),
    "emr-cloudformation-multi-tenant.yaml": ("root.acl_administer_queue", " "),
    "rest-scheduler-conf-mixed-queue-named-capacity.json": ("root.capacity", "33"),
}


def files_where(wanted):
    every = corpus_files("yarn", "[!S]*")
    return [each for each in every if each.values[0] is None or wanted(each.values[0])]


def message_for(path):
    return EXPLAINED.get("yarn-site.xml" if path.name == ONLY_SITE_KEYS else facts(path)[0])


@pytest.mark.parametrize("pasted", [False, True])
@pytest.mark.parametrize("path", files_where(message_for))
def test_a_foreign_file_is_explained(path, pasted):
    with pytest.raises(InputError, match=message_for(path)):
        imported(path.read_bytes(), YARN.main_file if pasted else path.name)


@pytest.mark.parametrize("path", files_where(lambda path: not message_for(path)))
def test_any_other_file_imports_with_its_queues(path):
    spec = imported(path.read_bytes(), path.name)
    assert len(spec.queues) == facts(path)[1]
    assert keys_of(imported(exported(spec))) == keys_of(spec)
    assert imported(path.read_bytes()) == spec
    if not is_own_xml(path):
        assert (spec.files, spec.other) == ((), {})
    if path.name in VALUES:
        assert VALUES[path.name] in keys_of(spec).items()


@pytest.mark.parametrize("path", files_where(is_own_xml))
def test_export_gives_the_same_bytes_by_every_way(path):
    spec = imported(path.read_bytes(), path.name)
    assert exported(spec) == path.read_bytes()
    assert exported(imported(specfile.dump(spec), "queues.yaml")) == path.read_bytes()
    assert exported(imported(bundle.build(YARN, spec, bundle.ApprovalRecord()), "bundle.zip")) == path.read_bytes()


@pytest.mark.parametrize("path", files_where(is_own_xml))
def test_each_edit_of_a_value_changes_one_place(path):
    spec, before = imported(path.read_bytes(), path.name), path.read_bytes().splitlines(keepends=True)
    for queue, own in spec.queues.items():
        for name in own.set:
            edit = SetValue(at=Address(section=Section.QUEUE, queue=queue, name=name), value="edited")
            after = exported(edit.apply(spec)).splitlines(keepends=True)
            steps = difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
            changed = [after[start:end] for tag, _, _, start, end in steps if tag != "equal"]
            assert [[b">edited<" in line for line in place] for place in changed] == [[True]]


@pytest.mark.parametrize("path", corpus_files("yarn", "default-hadoop-*.xml"))
def test_the_stock_configuration_is_the_shipped_one(path):
    assert keys_of(imported(path.read_bytes())) == keys_of(YARN.stock())


@pytest.mark.parametrize("path", files_where(lambda path: facts(path)[0] == "REST /scheduler"))
def test_a_scheduler_reply_gives_its_live_queues(path):
    created = (LiveQueue(path="root.managed.queue1", dynamic=True, state="RUNNING"),)
    assert YARN.read_live(file(path.read_bytes())) == (created if "dynamic-queue" in path.name else ())


@pytest.mark.parametrize("path", files_where(lambda path: message_for(path) == EXPLAINED["yarn-site.xml"]))
def test_a_file_of_site_keys_serves_as_the_site(path):
    site = YARN.read_site([file(path.read_bytes())], YARN.stock())
    assert site.set["yarn.resourcemanager.scheduler.class"].endswith(".CapacityScheduler")
    assert sum(key.startswith("yarn.scheduler.capacity.") for key in site.set) == 2
    assert not any(key.startswith(("yarn.nodemanager.", "yarn.log")) for key in site.set)
