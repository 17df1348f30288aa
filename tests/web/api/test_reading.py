"""What can be read of a revision, which is what the commands print for its files."""

import json

import pytest
from click.testing import CliRunner

from queueconf.cli.main import main
from queueconf.core import edits
from queueconf.schedulers.registry import SCHEDULERS
from queueconf.web.apps.changes.actions import drafting, publishing
from queueconf.web.apps.clusters.actions import import_cluster
from queueconf.web.apps.job_replay.models import GroupTable
from tests.web import samples
from tests.web.api.support import ALPHA, FIRST_CHANGE, LATEST, error_of, file, ok, setting
from tests.web.samples import reply, site_xml, wide_xml, xml

OTHER = "clusters/other"
# What to simulate: the address, the body, and the command's options.
QUESTIONS = {
    "yarn": ("simulation", {"submissions": [{"user": "u1", "groups": ["staff"]}]}, ["--user=u1", "--groups=staff"]),
    "gridengine": (
        "what-if",
        {"given": {"host": "n99", "group": "@allhosts"}},
        ["--given=host=n99", "--given=group=@allhosts"],
    ),
    "mesos": ("what-if", {"given": {"role": "new/one"}}, ["--given=role=new/one"]),
}


def printed(*arguments):
    return json.loads(CliRunner().invoke(main, [*map(str, arguments), "--json"]).stdout)


def part(document, like):
    return {name: document[name] for name in like}


@pytest.mark.parametrize("name", SCHEDULERS)
def test_the_answers_are_those_of_the_commands(cast, root, tmp_path, name):
    spec = SCHEDULERS[name].example()
    import_cluster(cast.site_admin, "other", spec)
    path, key = [(path, key) for path, queue in spec.queues.items() for key in queue.set][-1]
    root.send(f"{OTHER}/changes", edits=[{"op": "unset", "at": {"queue": path, "name": key}}])
    revision, old, new = f"{OTHER}/revisions/1", tmp_path / "old.yaml", tmp_path / "new.yaml"
    old.write_bytes(root.get(f"{revision}/queues.yaml").content)
    new.write_bytes(root.get(f"{OTHER}/changes/1/queues.yaml").content)

    resolved, queues = printed("resolve", old)["queues"], root.every(f"{revision}/queues", limit=7)
    assert [each["path"] for each in queues] == list(resolved)
    assert {each["path"]: part(each, ("kind", "values", "resources")) for each in queues} == resolved
    last = queues[-1]
    assert part(root.read(f"{revision}/queue", path=last["path"]), last) == last
    for value in list(last["values"])[:5]:
        explained = root.read(f"{revision}/explanation", queue=last["path"], name=value)
        assert explained == printed("explain", old, last["path"], value)

    checked = printed("check", old)
    findings = root.every(f"{revision}/findings", limit=2)
    assert [each | {"on_refresh": False} for each in checked.pop("findings")] == findings
    assert part(root.read(f"{revision}/findings"), checked) == checked

    address, body, options = QUESTIONS[name]
    assert root.send(f"{revision}/{address}", **body) == printed("simulate", old, *options)

    diff = printed("diff", old, new)
    assert diff["effects"]
    assert part(root.read(f"{OTHER}/changes/1/diff"), diff) == diff
    assert root.every(f"{OTHER}/changes/1/effects", limit=3) == diff["effects"]


def test_a_value_says_where_it_comes_from(ci):
    value = ci.read(f"{LATEST}/queue", path="root.prod.etl")["values"]["maximum-application-lifetime"]
    assert (value["value"], value["key"]) == (14400, "yarn.scheduler.capacity.root.prod.maximum-application-lifetime")
    name = next(iter(ci.read(f"{LATEST}/settings")["values"]))
    assert part(ci.read(f"{LATEST}/explanation", name=name), ("queue", "name")) == {"queue": None, "name": name}
    assert "Did you mean root.prod?" in error_of(ci.get(f"{LATEST}/queue", path="root.prd"), 404, "not-found")
    missing = ci.get(f"{LATEST}/explanation", queue="root.prod", name="capacty")
    assert "Did you mean capacity?" in error_of(missing, 404, "not-found")


def test_a_list_comes_a_page_at_a_time(cast, root):
    cast.other_cluster(wide_xml(60))
    address = "clusters/beta/revisions/1/queues"
    first = root.read(address)
    assert (first["total"], len(first["items"]), first["next"]) == (61, 50, f"/api/v1/{address}?offset=50")
    assert root.read(address, limit=1, offset=60)["next"] is None
    assert root.read(address, offset=61)["items"] == []
    assert "limit" in error_of(root.get(address, limit=501), 422, "invalid")


def test_a_change_has_a_verdict_on_the_refresh_too(ci):
    ci.send(
        f"{ALPHA}/changes",
        edits=[{"op": "remove-queue", "queue": "root.prod.streaming"}, setting("100", name="capacity")],
    )
    findings = ci.read(f"{FIRST_CHANGE}/findings")
    assert (findings["valid"], findings["refresh"]["accepted"]) == (True, False)
    assert part(findings["items"][0], ("severity", "on_refresh")) == {"severity": "error", "on_refresh": True}
    assert ci.read(f"{LATEST}/findings")["refresh"] is None


def test_jobs_see_those_before_them_and_take_groups_from_the_table(cast, ci):
    table = GroupTable.objects.create(cluster=cast.cluster, imported_by=cast.editor)
    table.members.create(user="u1", group_lines="ops", primary_is_assumed=False)
    jobs = ci.send(f"{LATEST}/simulation", submissions=[{"user": "u1"}, {"user": "u1"}, {"user": "u2"}])["submissions"]
    assert [(each["groups"], each["unknown_user"], each["created"]) for each in jobs] == [
        (["ops"], False, ["root.users.u1"]),
        (["ops"], False, []),
        ([], True, ["root.users.u2"]),
    ]


def test_a_scheduler_says_what_it_cannot_simulate(cast, root):
    import_cluster(cast.site_admin, "other", SCHEDULERS["mesos"].example())
    mesos = f"{OTHER}/revisions/1"
    assert "for YARN" in error_of(root.get(f"{LATEST}/what-if"), 422, "invalid")
    assert "for Mesos" in error_of(root.post(f"{mesos}/simulation", submissions=[{"user": "u1"}]), 422, "invalid")
    assert root.read(f"{mesos}/what-if")["question"] in error_of(
        root.post(f"{mesos}/what-if", given={"x": "1"}), 422, "invalid"
    )


def test_revisions_tell_how_they_were_published_and_which_is_deployed(cast, root):
    cast.published()
    urgent = cast.draft(samples.setting("4"))
    publishing.bypass(cast.cluster_admin, urgent, seen=urgent.digest, reason="An outage")
    assert "marked as deployed" in error_of(root.get(f"{ALPHA}/revisions/deployed"), 404, "not-found")
    assert root.send(f"{ALPHA}/revisions/2/mark-deployed") == root.read(f"{ALPHA}/revisions/deployed")
    told = ("number", "approved", "bypass_reason", "deployed", "change", "published_by")
    assert [tuple(part(each, told).values()) for each in root.every(f"{ALPHA}/revisions", limit=2)] == [
        (3, False, "An outage", False, 2, "clusteradmin1"),
        (2, True, None, True, 1, "editor1"),
        (1, False, None, False, None, "siteadmin1"),
    ]
    assert part(root.read(ALPHA), ("latest", "deployed")) == {"latest": 3, "deployed": 2}


def test_a_comparison_starts_from_the_revision_that_is_asked_for(cast, ci):
    cast.published()
    drafting.start_draft(cast.editor, cast.cluster, samples.setting("4"), seen=cast.latest.digest)

    def edited(address, **query):
        return [(each["before"], each["after"]) for each in ci.every(f"{ALPHA}/{address}/edits", **query)]

    assert edited("changes/2") == [("3", "4")]
    assert edited("changes/2", base=1) == [("2", "4")]
    assert edited("revisions/2") == [("2", "3")]
    assert edited("revisions/1", base=2) == [("3", "2")]
    assert edited("revisions/1") == []
    assert "no revision 9" in error_of(ci.get(f"{LATEST}/diff", base=9), 422, "invalid")


def test_a_queue_that_was_renamed_is_still_the_same_one(cast, ci):
    cast.published([edits.MoveQueue(queue="root.prod.streaming", to="root.prod.flow")])
    assert len(ci.every(f"{LATEST}/edits")) == 1


def test_a_cluster_is_created_with_what_is_known_of_it(root):
    site = site_xml({"yarn.scheduler.maximum-allocation-mb": "4096", "ssl.server.keystore.password": "hunter2"})
    known = {"site": file("yarn-site.xml", site), "live": file("reply.json", reply("u1")), "version": "3.5.0"}
    made = root.upload("clusters", {"a.xml": xml()}, name="other", nodes=["memory-mb=102400,vcores=100"], **known)
    assert (made.status_code, made.json()["url"]) == (201, "http://testserver/clusters/other/")
    assert root.read(f"{OTHER}/revisions/1")["version"] == "3.5"
    users = root.read(f"{OTHER}/revisions/1/queue", path="root.users")
    assert (users["children"], users["resources"][""]["guaranteed"]["memory-mb"]) == (["root.users.u1"], 30720)
    stored = root.get(f"{OTHER}/revisions/1/queues.yaml").content
    assert (b"4096" in stored, b"hunter2" in stored) == (True, False)
    assert "already a cluster" in error_of(root.upload("clusters", {"a.xml": xml()}, name="OTHER"), 409, "refused")
    assert "name" in error_of(root.upload("clusters", {"a.xml": xml()}, name="a/b"), 422, "invalid")


def test_a_fragment_is_only_taken_as_one(root):
    fragment = {"a.xml": xml(keys={"maximum-applications": "5"})}
    assert "over_stock" in error_of(root.upload("clusters", fragment, name="other"), 422, "invalid")
    ok(root.upload("clusters", fragment, name="other", over_stock="true"))
    assert root.read(f"{OTHER}/revisions/1/queue", path="root")["children"] == ["root.default"]
