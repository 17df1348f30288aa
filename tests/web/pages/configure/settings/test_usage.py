"""The usage snapshot, and the roles that it brings."""

import json

import pytest

from queueconf.core import edits
from queueconf.web.apps.changes.actions import drafting, publishing
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.changes.owners import touched_subtrees
from queueconf.web.apps.clusters.actions import import_cluster
from queueconf.web.apps.policy.actions import add_owner
from queueconf.web.apps.uploads.actions import roll_back
from tests.schedulers.mesos.samples import agent, config, imported, put, quota, resources, slaves
from tests.web.cast import afresh
from tests.web.html import parsed, press, text_of

SETTINGS = "/clusters/roles/latest/settings/"
REPLY = slaves(agent(used=resources("eng/web", cpus=6)))


@pytest.fixture(autouse=True)
def cluster(cast):
    return import_cluster(cast.site_admin, "roles", imported(quota(config("eng", limits={"cpus": 8}))))


def supply(client, text):
    return press(client, client.get(SETTINGS), "Read snapshot into draft", {"usage-pasted": text})


def test_the_assumption_leads_to_the_form_which_yarn_lacks(site_admin):
    assert f"{SETTINGS}#usage" in parsed(site_admin.get(SETTINGS)).xpath("//*[@id='assumptions']//a/@href")
    assert not parsed(site_admin.get("/clusters/alpha/latest/settings/")).xpath("//*[@id='usage']")


def test_a_snapshot_is_supplied_reviewed_and_removed(site_admin):
    page = supply(site_admin, json.dumps(slaves(agent(used=resources("eng/web", cpus=9)))))
    assert "from /slaves, 1 host" in text_of(page, "//*[@id='usage']")
    assert "consumes 9" in text_of(page)
    assert "usage snapshot" in text_of(site_admin.get("/clusters/roles/changes/1/"), "//*[@id='premises']")
    press(site_admin, page, "Remove the snapshot")
    assert Change.objects.get().content.spec.usage is None


@pytest.mark.parametrize(("text", "complaint"), [("", "Choose a file"), ("[]", "nothing of usage"), ("{", "not valid")])
def test_a_bad_reply_is_explained_and_kept(site_admin, text, complaint):
    page = supply(site_admin, text)
    assert (page.status_code, complaint in text_of(page, "//*[@id='usage']")) == (422, True)
    assert text_of(page, "//textarea[@name='usage-pasted']") == text
    assert not Change.objects.exists()


def test_a_role_of_the_snapshot_takes_a_preset(cast, site_admin, cluster):
    changes = [edits.SetUsage(usage=imported(REPLY).usage), edits.AddPreset(preset="heavy")]
    drafting.start_draft(cast.site_admin, cluster, changes, seen=cluster.latest.digest)
    page = site_admin.get("/clusters/roles/changes/1/queues/?queue=eng/web&do=presets")
    press(site_admin, page, "Add preset", {"preset": "heavy"})
    assert Change.objects.get().content.spec.presets_of("eng/web") == ("heavy",)


def test_a_rollout_from_a_saved_reply_goes_by_its_consumption_and_resets_its_strays(site_admin):
    supply(site_admin, json.dumps(slaves(agent())))
    now = {"roles": [{"name": "eng", "quota": {"consumed": {"cpus": 11}}}, {"name": "stray", "weight": 5}]}
    page = site_admin.post("/clusters/roles/changes/1/rollout/", {"pasted": json.dumps(now)}, follow=True)
    assert "would refuse this. eng is limited to 8 of cpus, and consumes 11" in text_of(page)
    now["roles"][0]["quota"]["consumed"]["cpus"] = 8
    page = site_admin.post("/clusters/roles/changes/1/rollout/", {"pasted": json.dumps(now)}, follow=True)
    assert "resets the weight of stray" in text_of(page)


def test_a_role_of_the_snapshot_has_owners_who_are_asked_when_its_limit_falls(cast, cluster):
    admin = cast.site_admin
    change = drafting.start_draft(
        admin, cluster, [edits.SetUsage(usage=imported(REPLY).usage)], seen=cluster.latest.digest
    )
    revision = publishing.bypass(admin, change, seen=change.digest, reason="To have a snapshot")
    add_owner(admin, afresh(cluster), "eng/web", admin)
    change = drafting.start_draft(admin, afresh(cluster), [put("eng", "limits.cpus", "7")], seen=revision.digest)
    assert [(each.path, each.needs_approval) for each in touched_subtrees(change)] == [("eng/web", True)]


def test_a_roll_back_keeps_the_newer_snapshot(cast, cluster):
    admin, first, usage = cast.site_admin, cluster.latest, imported(REPLY).usage
    change = drafting.start_draft(
        admin, cluster, [edits.SetUsage(usage=usage), put("eng", "weight", "2")], seen=first.digest
    )
    second = publishing.bypass(admin, change, seen=change.digest, reason="To have two revisions")
    spec = roll_back(admin, afresh(cluster), first, seen=second.digest).content.spec
    assert (spec.usage, spec.queues) == (usage, first.content.spec.queues)
