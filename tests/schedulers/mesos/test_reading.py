import json

import pytest

from queueconf.core.spec import specfile
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.importing import import_notices, import_spec
from tests.corpus import corpus_files
from tests.schedulers.mesos.samples import (
    MESOS,
    ODD,
    agent,
    config,
    exported,
    files,
    imported,
    quota,
    resources,
    slaves,
    value,
    weights,
)

LIMITED = config("a", guarantees={"cpus": 2}, limits={"cpus": 2})
OLD = {"role": "a", "guarantee": resources(cpus=2)}
QUOTA_FORMS = {
    "call": quota(LIMITED),
    "one config": LIMITED,
    "GET_QUOTA": {"type": "GET_QUOTA", "get_quota": {"status": {"infos": [OLD], "configs": [LIMITED]}}},
    "GET_QUOTA as documented": {"get_quota": {"status": {"infos": [{"configs": [LIMITED]}]}}},
    "/quota": {"configs": [LIMITED]},
    "old /quota": {"infos": [OLD]},
    "old request": OLD,
    "SET_QUOTA": {"type": "SET_QUOTA", "set_quota": {"quota_request": OLD}},
    "/roles": {"roles": [{"name": "a", "weight": 1.0, "quota": {"guarantee": {"cpus": 2.0}, "limit": {"cpus": 2.0}}}]},
    "old /roles": {"roles": [{"name": "a", "quota": {"guarantee": {"cpus": 2.0, "mem": 0}}}]},
}
WEIGHT_FORMS = {
    "/weights": [{"weight": 2.0, "role": " a/b "}],
    "call": {"type": "UPDATE_WEIGHTS", "update_weights": {"weight_infos": weights({"a/b": 2})}},
    "GET_WEIGHTS": {"get_weights": {"weight_infos": weights({"a/b": 2})}},
    "GET_ROLES": {"get_roles": {"roles": [{"name": "a/b", "weight": 2}]}},
}
UNREADABLE = {
    '{"roles": [\n{"name": "a"},]}': "x.json, line 2: This is not valid JSON",
    '{"roles": [{"weight": 2}]}': "A role has no “name”",
    '{"roles": {}}': "“roles” must be a list",
    '[{"role": "a//b", "weight": 2}]': "a slash needs a name on each side",
    '[{"role": "a", "weight": true}]': "of the wrong type",
    '[{"role": "a", "weight": 1, "weight": 2}]': "“weight” is given twice",
    '[{"role": "a\\ud800", "weight": 1}]': "cannot be stored",
    '{"quota_configs": [{"role": "a", "limits": {"cpus": 8}}]}': "refuses a bare number",
    '{"quota_configs": [{"role": "a", "limit": {}}]}': "would ignore “limit”",
    '{"slaves": [{"hostname": "h"}]}': "no “used_resources_full”",
    '{"roles": [{"name": "a", "allocated": {"cpus": -1}}]}': "negative",
    '{"roles": [{"name": "a", "allocated": {"\\ud800": 1}}]}': "holds the character",
    '{"tasks": []}': "no reply or call",
    "HTTP/1.1 200 OK\n\n[]": "HTTP headers",
    "[" * 100_000: "nested too deeply",
    "": "nothing to read",
}


@pytest.mark.parametrize("form", QUOTA_FORMS)
def test_every_form_of_quota(form):
    assert exported(imported(QUOTA_FORMS[form])) == ([LIMITED], {})


@pytest.mark.parametrize("form", WEIGHT_FORMS)
def test_every_form_of_weights_brings_the_ancestors(form):
    spec = imported(WEIGHT_FORMS[form])
    assert {path: each.set for path, each in spec.queues.items()} == {"a": {}, "a/b": {"weight": "2"}}


@pytest.mark.parametrize("text", UNREADABLE, ids=UNREADABLE.values())
def test_what_cannot_be_read_is_refused_with_the_cause(text):
    with pytest.raises(InputError, match=UNREADABLE[text]):
        MESOS.read([InputFile("x.json", text.encode())])


def test_a_comment_is_named_as_the_cause():
    with pytest.raises(InputError, match="line 1: This is not valid JSON: it cannot hold comments"):
        import_spec([InputFile("x.json", b'// saved today\n[{"role": "a", "weight": 2}]')])


def test_one_paste_with_a_mark_and_windows_line_ends_is_the_same_as_the_files():
    documents = weights({"a": 2}), quota(LIMITED), slaves(agent())
    pasted = "\ufeff" + "\n".join(json.dumps(each, indent=1) for each in reversed(documents)).replace("\n", "\r\n")
    assert import_spec([InputFile("Pasted text", pasted.encode())]) == imported(*documents)


def test_a_call_beats_a_reply_and_the_import_says_so():
    given = files(quota(config("a", limits={"mem": 5})), QUOTA_FORMS["/roles"])
    spec = import_spec(given)
    assert spec.queues["a"].set == {"limits.mem": "5"}
    [notice] = import_notices(given, spec)
    assert "the quota of a." in notice
    assert "last in 0.json" in notice


def test_two_different_snapshots_are_not_mixed():
    with pytest.raises(InputError, match="two different replies of /slaves"):
        imported(slaves(agent()), slaves(agent(cpus=1)))


def test_the_agents_of_the_v1_api_with_old_and_refined_reservations():
    old = [resources(cpus=1)[0] | {"role": "a"}]
    revocable = [resources(cpus=50)[0] | {"revocable": {}}]
    disks = [{"name": "disks", "type": "SET", "set": {"item": ["x", "y"]}, "role": "a"}]
    total = old + resources(reserved=["a", "a/b"], cpus=2) + resources(cpus=4, ports=10) + revocable + disks
    one = {"agent_info": {"hostname": "h"}, "total_resources": total, "allocated_resources": resources("a/b", cpus=4)}
    spec = imported({"type": "GET_AGENTS", "get_agents": {"agents": [one]}})
    assert spec.usage.capacity == {"cpus": 7}
    assert [value(spec, role, "consumed") for role in ("a", "a/b")] == [{"cpus": 7, "disks": 2}, {"cpus": 6}]


def test_state_gives_all_but_consumed_and_says_so():
    task = {"role": "a/b", "state": "TASK_RUNNING", "resources": {"cpus": 1, "ports": "[1-2, 5-5]"}}
    offer = {"allocation_info": {"role": "a"}, "resources": {"cpus": 8}}
    framework = {"roles": ["a/b", "idle"], "tasks": [task, task | {"state": "TASK_FAILED"}], "offers": [offer]}
    agents = [{"hostname": "h", "resources": {"cpus": 9}, "reserved_resources": {"a": {"cpus": 2}}}]
    state = {"flags": {"roles": "a,a/b,idle", "zk": "zk://u:secret@h"}, "slaves": agents, "frameworks": [framework]}
    spec = imported(state)
    found = [value(spec, "a", name) for name in ("allocated", "reserved", "offered", "consumed")]
    assert found == [{"cpus": 1, "ports": 3}, {"cpus": 2}, {"cpus": 8}, None]
    assert spec.settings == {"roles": "a,a/b,idle"}
    assert "secret" not in spec.to_json()
    assert "/state is not enough" in import_notices(files(state), spec)[0]
    assert "/state is not enough" in MESOS.resolve(spec).assumptions[0].text
    said = {"roles": [{"name": "a", "quota": {"consumed": {"cpus": 3}}}]}
    assert value(imported(state, said), "a", "consumed") == {"cpus": 3}


def test_a_spec_survives_queues_yaml():
    spec = imported(weights({ODD: 2, "*": 3, "1.10/on": 4}), slaves(agent(used=resources(ODD, cpus=0.25, mem=100))))
    assert import_spec([InputFile("queues.yaml", specfile.dump(spec))]).digest() == spec.digest()


@pytest.mark.parametrize(
    ("rest", "cause"),
    [("other: {a: b}", "no use for “other”"), ("queues: {a/b: {}}", "without its parent")],
)
def test_a_queues_yaml_that_is_no_tree_of_roles_is_refused(rest, cause):
    with pytest.raises(InputError, match=cause):
        import_spec([InputFile("queues.yaml", f'format: 1\nscheduler: mesos\nversion: "1.11"\n{rest}'.encode())])


@pytest.mark.parametrize("path", corpus_files("mesos", "*.json"))
def test_the_corpus_is_recognised_and_valid(path):
    spec = import_spec([InputFile(path.name, path.read_bytes())])
    tree = MESOS.resolve(spec)
    assert (spec.scheduler, list(tree.errors())) == ("mesos", [])
    assert [role.value(field.name).text for role in tree.walk() for field in role.fields()]


@pytest.mark.parametrize("path", corpus_files("mesos", "doc-update-quota.json"))
def test_the_documented_call_is_exported_as_it_came(path):
    call = json.loads(path.read_text())
    assert json.loads(MESOS.write(imported(call))["update-quota.json"]) == call


@pytest.mark.parametrize("path", corpus_files("yarn", "**/*"))
def test_no_file_of_yarn_is_taken_for_one_of_mesos(path):
    assert not MESOS.can_read([InputFile(path.name, path.read_bytes())])
