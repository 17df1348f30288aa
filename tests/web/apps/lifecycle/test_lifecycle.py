import select
import socket

import pytest
from django.db import transaction
from django.urls import reverse

from queueconf.schedulers.registry import DEFAULT_SCHEDULER
from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.changes.actions import rebasing
from queueconf.web.apps.changes.inbox import inbox_sections
from queueconf.web.apps.clusters.actions import load_example
from queueconf.web.apps.clusters.models import Cluster
from queueconf.web.apps.lifecycle import actions, purging
from queueconf.web.apps.live.drift_actions import check_clusters
from queueconf.web.apps.live.models import ApplyState
from queueconf.web.apps.people.groups import delete_group
from queueconf.web.apps.policy.actions import add_owner
from queueconf.web.common.refusals import Refused
from tests.web.api.calling import change_for, described, make
from tests.web.api.rules import OPERATIONS
from tests.web.api.support import Program, error_of
from tests.web.apps.backup.databases import every_table
from tests.web.apps.live.support import connected
from tests.web.cast import afresh, client_of
from tests.web.html import answer, parsed, press, text_of
from tests.web.route_rules import RULES
from tests.web.samples import setting, xml
from tests.web.tasks import run_tasks
from tests.web.transactions import scaffold

MANAGE = "/clusters/alpha/manage/"
FOR_THE_WHOLE = ("release-name", "archive-cluster", "restore-cluster", "delete-cluster")
REVOKING = ("revoke-role", "remove-owner")


@pytest.fixture(autouse=True)
def _no_compacting(monkeypatch):
    """It cannot run inside a test's transaction. test_purging.py has it."""
    monkeypatch.setattr(purging, "_compact", lambda: True)


@pytest.fixture
def _never_called(cast):
    """Connects the cluster to a port of the test's own, and fails if anything calls it."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        connected(cast, f"http://127.0.0.1:{listener.getsockname()[1]}", timeout=1)
        yield
        assert select.select([listener], [], [], 0)[0] == []


def content():
    return {name: rows for name, rows in every_table().items() if name not in ("sessions.session", "api.token")}


def test_a_former_name_leads_to_its_cluster_until_it_is_released(cast, site_admin, editor):
    program = Program(cast.editor, ["read"], cluster=cast.cluster)
    page = press(site_admin, site_admin.get(MANAGE), "Rename", {"name": "omega"})
    assert "Renamed alpha to omega" in text_of(page)
    assert "omega" in text_of(editor.get("/clusters/alpha/latest/queues/"))
    assert program.read("clusters/alpha")["name"] == program.read("clusters/omega")["name"] == "omega"
    assert [each.cluster for each in check_clusters(["alpha", "omega"], None)] == ["omega"]
    with pytest.raises(Refused, match="ALPHA is a former name of omega"):
        cast.other_cluster(xml(), "ALPHA")

    answer(site_admin, press(site_admin, page, "Release"), "Release")
    assert editor.get("/clusters/alpha/latest/queues/").status_code == 404
    cast.other_cluster(xml(), "alpha")
    error_of(program.get("clusters/alpha"), 404, "not-found")
    assert [*cast.cluster.events.values_list("action", flat=True)][-2:] == ["rename-cluster", "release-name"]


def test_a_name_can_be_taken_back_but_not_from_another(cast, site_admin):
    cast.other_cluster(xml())
    assert "already a cluster named Beta" in text_of(
        press(site_admin, site_admin.get(MANAGE), "Rename", {"name": "Beta"})
    )
    for name in ("Alpha", "omega", "alpha"):
        actions.rename(cast.site_admin, cast.cluster, name)
    assert list(map(str, cast.cluster.former_names.all())) == ["Alpha", "omega"]


@pytest.mark.usefixtures("_never_called")
def test_no_page_changes_an_archived_cluster(cast, site_admin):
    change = cast.in_review()
    known = {"cluster": "alpha", "at": change.at, "number": change.number, "kind": "bundle"}
    known |= {"grant": cast.viewer.grants.get().pk, "ownership": cast.owner("o", "root.default").ownerships.get().pk}
    answer(site_admin, press(site_admin, site_admin.get(MANAGE), "Archive…"), "Archive")
    before = content()
    for route, rule in RULES.items():
        if "cluster" in rule.arguments and not rule.scheduler and route not in FOR_THE_WHOLE + REVOKING:
            url = reverse(route, args=[known[name] for name in rule.arguments])
            if rule.post:
                response = site_admin.post(url, {"seen": change.digest, **(rule.data or {})})
                assert response.status_code in (200, 302, 403, 422), route
                assert content() == before, route
    page = site_admin.get("/clusters/alpha/latest/queues/")
    assert "alpha is archived" in text_of(page)
    assert not parsed(site_admin.get(change.get_absolute_url())).xpath("//main//textarea")
    assert site_admin.get("/clusters/alpha/latest/download/bundle/").status_code == 200


@pytest.mark.parametrize("admin", ["site_admin", "cluster_admin"])
def test_access_to_an_archived_cluster_can_be_taken_away(cast, admin, editor):
    add_owner(cast.cluster_admin, cast.cluster, "root.prod", cast.group)
    actions.archive(cast.site_admin, cast.cluster)
    client, viewer = client_of(getattr(cast, admin)), client_of(cast.viewer)
    access, policy = (reverse(route, args=["alpha"]) for route in ("access", "policy"))
    revoke = reverse("revoke-role", args=["alpha", cast.viewer.grants.get().pk])
    disown = reverse("remove-owner", args=["alpha", cast.cluster.ownerships.get().pk])
    assert [each.status_code for each in (editor.get(access), editor.post(revoke), editor.post(disown))] == [403] * 3

    assert parsed(client.get(policy)).xpath("//main//form/@action") == [disown]
    assert parsed(client.get(policy)).xpath(f"//a[@href='{access}']")
    offered = parsed(client.get(access)).xpath("//main//form/@action")
    assert (revoke in offered, len(offered)) == (True, cast.cluster.grants.count())
    assert viewer.get(policy).status_code == 200
    answer(client, client.post(revoke), "Remove role")
    assert viewer.get(policy).status_code == 404
    answer(client, client.post(disown), "Remove owner")
    delete_group(cast.site_admin, cast.group)
    assert not cast.cluster.ownerships.exists()


def test_no_operation_changes_an_archived_cluster(cast):
    program = Program(cast.site_admin)
    for name, call in OPERATIONS.items():
        if "{cluster}" in described()[name][0] and call.scope != "read":
            with scaffold():
                change = change_for(cast, call)
                actions.archive(cast.site_admin, change.cluster)
                assert "is archived" in error_of(make(program.client, name, call, change), 403, "forbidden"), name
                transaction.set_rollback(True)


@pytest.mark.usefixtures("_never_called")
def test_an_archived_cluster_is_out_of_the_way_until_it_is_restored(cast, site_admin, editor):
    waiting = cast.in_review()
    cast.published(setting("1", name="priority"))
    program = Program(cast.editor)
    actions.archive(cast.site_admin, cast.cluster)

    assert run_tasks()
    assert afresh(waiting).is_behind
    assert (inbox_sections(cast.editor), program.every("clusters")) == ({}, [])
    assert program.read("clusters/alpha")["archived"]
    assert "No cluster is in use. 1 archived cluster alpha" in text_of(editor.get("/"))
    with pytest.raises(Refused, match="No cluster is connected"):
        check_clusters([], None)
    assert "alpha is archived" in check_clusters(["alpha"], None)[0].problem

    press(site_admin, site_admin.get(MANAGE), "Restore")
    assert inbox_sections(cast.editor)
    assert program.every("clusters")[0]["role"] == "editor"


def test_nothing_is_archived_or_deleted_during_an_apply(cast):
    by = {"started_by": cast.site_admin, "actor": cast.site_admin}
    cast.cluster.applies.create(number=1, revision=cast.latest, state=ApplyState.PAUSED, **by)
    for action, *arguments in ((actions.archive,), (actions.delete, "alpha")):
        with pytest.raises(Refused, match="Apply 1 is not over"):
            action(cast.site_admin, cast.cluster, *arguments)


def test_deleting_takes_the_typed_name(cast, site_admin):
    change = cast.in_review()
    page = press(site_admin, site_admin.get(MANAGE), "Delete alpha for good", {"typed_name": "beta"})
    assert "nothing was deleted" in text_of(page)
    assert "Deleted alpha for good" in text_of(
        press(site_admin, page, "Delete alpha for good", {"typed_name": "alpha"})
    )
    assert not Cluster.objects.exists()
    assert "deleted the cluster alpha for good" in text_of(site_admin.get(reverse("site-audit")))
    with pytest.raises(Refused, match="alpha has been deleted"):
        actions.archive(cast.site_admin, change.cluster)


def test_a_waiting_rebase_passes_over_a_deleted_cluster_and_hides_no_other_failure(cast, monkeypatch):
    arguments = cast.in_review().pk, cast.latest.pk
    monkeypatch.setattr(rebasing, "rebase_unattended", lambda *_: Cluster.objects.get(name="missing"))
    with pytest.raises(Cluster.DoesNotExist):
        rebasing.rebase_in_review.call(*arguments)
    actions.delete(cast.site_admin, cast.cluster, "alpha")
    rebasing.rebase_in_review.call(*arguments)


def test_an_example_does_not_come_back(cast):
    load_example()
    example = actions.rename(cast.site_admin, Cluster.objects.get(is_example=True), "mine")
    actions.release_name(cast.site_admin, example, DEFAULT_SCHEDULER.example_name)
    load_example()
    actions.delete(cast.site_admin, Cluster.objects.get(is_example=True), "mine")
    load_example()
    assert list(Cluster.objects.all()) == [cast.cluster]
    assert Event.objects.latest("pk").action == "delete-cluster"
