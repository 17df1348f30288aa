"""Replies that the real ones in tests/oracle/nodes_reply do not cover, and Docker's daemon.json."""

import json

import pytest

from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.yarn.editors.nodes import YarnNodes

NODE = {"id": "n1:8041", "state": "RUNNING", "totalResource": {"memory": 2048, "vCores": 2}}


def read(document):
    text = document if isinstance(document, str) else json.dumps(document, indent=2)
    return YarnNodes().read(InputFile("given", ("\ufeff" + text.replace("\n", "\r\n")).encode()))


def reply(*nodes):
    return {"nodes": {"node": list(nodes)}}


def test_a_list_of_one_may_be_the_item_itself():
    [group] = read({"nodes": {"node": NODE | {"nodeLabels": "gpu"}}}).groups
    assert (group.count, group.label, group.resources) == (1, "gpu", "memory-mb=2048,vcores=2")


def test_notes_say_what_the_groups_do_not():
    disk = {"resourceInformations": {"resourceInformation": [{"name": "disk", "units": "G", "value": 5}]}}
    found = read(reply(NODE | {"totalResource": NODE["totalResource"] | disk}, NODE | {"state": "DECOMMISSIONING"}))
    assert [group.resources for group in found.groups] == ["memory-mb=2048,vcores=2,disk=5"]
    left_out, draining, units = found.notes
    assert "Left out: 1 DECOMMISSIONING" in left_out
    assert "as its containers use" in draining
    assert "disk are in units of G" in units


def resource(memory, cores, gpus):
    others = {"resourceInformation": [{"name": "memory-mb", "value": memory}, {"name": "gpu", "value": gpus}]}
    return {"memory": memory, "vCores": cores, "resourceInformations": others}


def as_xml(name, value):
    if isinstance(value, list):
        return "".join(as_xml(name, item) for item in value)
    inside = "".join(as_xml(*item) for item in value.items()) if isinstance(value, dict) else value
    return f"<{name}>{inside}</{name}>"


@pytest.mark.parametrize("written", [reply, lambda *nodes: as_xml("nodes", {"node": list(nodes)})])
def test_without_totals_a_node_has_what_is_used_and_what_is_available(written):
    idle = {"state": "RUNNING", "usedResource": resource(0, 0, 0), "availableResource": resource(4096, 4, 2)}
    # The default calculator hands out more cores than there are.
    busy = {"state": "RUNNING", "usedResource": resource(3072, 6, 2), "availableResource": resource(1024, -2, 0)}
    [group] = read(written(idle, busy)).groups
    assert (group.count, group.resources) == (2, "memory-mb=4096,vcores=4,gpu=2")


def test_a_node_with_several_labels_is_named_and_left_out():
    found = read(reply(NODE, NODE | {"id": "n2:8041", "nodeLabels": ["a", "b"]}))
    assert [group.count for group in found.groups] == [1]
    assert found.notes[0].endswith("several labels: n2:8041.")


def test_only_the_resources_of_a_daemon_json_are_kept():
    found = read({"proxies": {"http-proxy": "secret"}, "node-generic-resources": ["gpu=a,b", "ssd = 3", "gpu=c"]})
    assert [group.resources for group in found.groups] == ['"gpu=a,b",gpu=c,ssd=3']
    assert "secret" not in repr(found)


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"nodes": None}, "no running nodes"),
        ("<nodes/>", "no running nodes"),
        (reply(NODE | {"state": "LOST"}), "no running nodes.*1 LOST"),
        (reply("n1"), "has no state"),
        (reply({"id": "n1", "state": "RUNNING"}), "n1 has no whole number as its totalResource › memory"),
        (reply(NODE | {"nodeLabels": ["a", "b"]}), "several labels"),
        ("<html><body>This is standby RM.</body></html>", "neither a reply"),
        ({"log-level": "info"}, "nor a daemon.json with node-generic-resources"),
        ({"node-generic-resources": []}, "is empty"),
        ({"node-generic-resources": "gpu=a"}, "should be a list"),
        ({"node-generic-resources": [{"gpu": "a"}]}, "should be a list"),
        ({"node-generic-resources": "gpu={a,b};ssd=3"}, "Write gpu=a,gpu=b,ssd=3"),
        ({"node-generic-resources": ["gpu=0", "gpu=1"]}, "a number is a count"),
        ({"node-generic-resources": ["memory-mb=32G"]}, "whole number of MiB"),
    ],
)
def test_refusals_name_the_file_and_the_cause(document, cause):
    with pytest.raises(InputError, match=f"^given: .*{cause}"):
        read(document)
