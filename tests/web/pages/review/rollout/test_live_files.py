"""Tests planning a rollout from an uploaded live file."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from queueconf.core.edits import RemoveQueue, SetLive, SetNodes, SetSite, SetVersion, UnsetValue
from queueconf.core.spec.model import Address, NodeGroup, Section, Site
from queueconf.web.apps.rollout.models import LiveFile
from tests.web.cast import client_of
from tests.web.html import answer, link_to, parsed, text_of, with_class
from tests.web.pages.review.rollout.support import downloaded, ends, kinds
from tests.web.samples import reply, setting, xml

LATEST = "/clusters/alpha/latest/rollout/"
WITH_EXTRA = xml({"root.queues": "prod,users,default,extra", "root.extra.capacity": "0"})


def upload(client, text, url=LATEST, **files):
    files = {name: SimpleUploadedFile(f"{name}.json", data.encode()) for name, data in files.items()}
    return client.post(url, {"uploads": SimpleUploadedFile("live.xml", text.encode()), **files}, follow=True)


def test_a_viewer_plans_from_a_file_and_a_colleague_downloads_its_steps(viewer, editor):
    page = upload(viewer, WITH_EXTRA)
    assert (ends(page), kinds(page)) == ("From the live file live.xml to revision 1", ["stop", "drain", "apply"])
    assert b"root.extra.state" in downloaded(editor, link_to(page, "Complete file of step 1"))[1]
    back = editor.get(link_to(page, "The way back"))
    assert downloaded(editor, link_to(back, "Complete file of step 1"))[1] == WITH_EXTRA.encode()


def test_it_is_read_with_the_targets_version_nodes_and_site(cast, viewer):
    site = Site(set={"yarn.scheduler.minimum-allocation-mb": "512"})
    nodes = SetNodes(nodes=(NodeGroup(resources="memory-mb=8192,vcores=8"),))
    draft = cast.draft([SetVersion(version="3.3"), SetSite(site=site), nodes, *setting("3")])
    page = upload(viewer, xml())
    assert "Nothing to roll out" in text_of(page)
    spec = LiveFile.objects.get().evaluate_like(draft.content).spec
    assert (spec.version, spec.site, spec.nodes) == ("3.3", site, nodes.nodes)


def test_its_reply_counts_over_the_one_that_the_target_saved(cast, viewer):
    no_rules = UnsetValue(at=Address(section=Section.SETTINGS, name="queue-mappings"))
    removal = [RemoveQueue(queue="root.users"), *setting("40", "root.default", "capacity"), no_rules]
    cast.draft([SetLive(live=()), *removal])
    url = "/clusters/alpha/changes/1/rollout/"
    assert "shows 1 application" not in text_of(upload(viewer, xml(), url))
    assert "shows 1 application" in text_of(upload(viewer, xml(), url, reply=reply("user7")))


def test_no_secret_is_kept(viewer):
    secret = "<property><name>ssl.server.keystore.password</name><value>hunter2</value></property>"
    page = upload(viewer, WITH_EXTRA.replace("</configuration>", f"{secret}</configuration>"))
    assert "looks like a secret" in text_of(page, with_class("notice"))
    stored = LiveFile.objects.get().spec_json
    assert "root.extra" in stored
    assert "hunter2" not in stored


@pytest.mark.parametrize(
    ("pasted", "saved_reply", "field"), [("", "", "uploads"), ("<configuration>", "", "pasted"), (xml(), "{", "reply")]
)
def test_a_bad_file_is_refused_and_what_was_pasted_stays(viewer, pasted, saved_reply, field):
    files = {"reply": SimpleUploadedFile("reply.json", saved_reply.encode())} if saved_reply else {}
    response = viewer.post(LATEST, {"pasted": pasted, **files})
    assert (response.status_code, LiveFile.objects.count()) == (422, 0)
    assert text_of(response, f"//*[@id='id_{field}_error']")
    assert parsed(response).xpath("//textarea")[0].text.strip() == pasted.strip()


def test_each_user_keeps_their_last_three(cast, viewer, editor):
    upload(editor, xml())
    first, *_ = [upload(viewer, xml({"root.default.priority": n})).redirect_chain[0][0] for n in "1234"]
    assert [LiveFile.objects.filter(uploaded_by=user).count() for user in (cast.editor, cast.viewer)] == [1, 3]
    assert "no longer kept" in ends(viewer.get(first))


def test_only_its_uploader_or_an_admin_deletes_it(cast, viewer, editor):
    for client in (viewer, client_of(cast.cluster_admin)):
        upload(viewer, xml())
        url = f"/clusters/alpha/live-files/{LiveFile.objects.get().pk}/delete/"
        assert editor.post(url).status_code == 403
        answer(client, client.post(url), "Delete")
        assert not LiveFile.objects.exists()


def test_another_clusters_file_is_out_of_reach(cast, viewer, site_admin):
    cast.other_cluster(xml())
    upload(site_admin, WITH_EXTRA, "/clusters/beta/latest/rollout/")
    file = LiveFile.objects.get()
    assert "no longer kept" in ends(viewer.get(LATEST, {"file": file.pk}))
    client_of(cast.cluster_admin).post(f"/clusters/alpha/live-files/{file.pk}/delete/")
    assert LiveFile.objects.exists()
