"""Every way by which a file with secrets comes in."""

import pytest

from queueconf.core.edits import (
    AddLayer,
    AddPreset,
    MoveQueue,
    SetLayout,
    SetPresetValue,
    SetValue,
    SetVariable,
    apply_edits,
)
from queueconf.core.spec import specfile
from queueconf.core.spec.model import Address, Section
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.text.secret_text import REDACTED
from queueconf.schedulers.importing import import_notices, import_spec
from queueconf.web.apps.changes.actions import drafting, publishing, reviewing
from queueconf.web.apps.clusters.actions import import_cluster
from queueconf.web.apps.clusters.models import Cluster
from queueconf.web.apps.uploads.actions import upload
from tests.web.api.support import Program, file
from tests.web.apps.backup.databases import every_table
from tests.web.html import press, text_of
from tests.web.samples import at, setting, site_xml, spec_of, xml

MAIN = "capacity-scheduler.xml"
SECRETS = "<!-- password: hunter2 --><property><name>db_pass</name><value>hunter2</value></property>"
KEPT = f"<!-- password: {REDACTED} --><!-- db_pass {REDACTED} -->"


def edited(beside):
    return xml({"root.default.priority": "1"}).replace("</configuration>", f"{beside}</configuration>")


def by_page(address, button, **fields):
    return lambda _, client: press(
        client, client.get(address), button, fields | {"uploads": file(MAIN, edited(SECRETS))}
    )


def by_api(address, **fields):
    return lambda cast, _: Program(cast.site_admin).upload(address, {MAIN: edited(SECRETS)}, **fields)


WAYS = {
    "import": by_page("/import/", "Import", name="new"),
    "upload": by_page("/clusters/alpha/upload/", "Open a draft", base=1),
    "import by API": by_api("clusters", name="new"),
    "upload by API": by_api("clusters/alpha/uploads", base=1),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_file_is_kept_without_its_secrets_and_the_user_is_told(cast, site_admin, way):
    response = WAYS[way](cast, site_admin)
    assert "Left out what looks like a secret" in response.text
    assert "hunter2" not in response.text + repr(every_table())
    content = (cast.cluster.changes.first() or Cluster.objects.get(name="new").latest).content
    assert content.scheduler.write(content.spec)[MAIN] == edited(KEPT).encode()


def test_a_layer_with_a_secret_from_before_can_still_be_edited(cast, site_admin):
    old = {"db_pass": "older", "bindpw": "older", "share": "1"}
    edits = [AddLayer(layer="site"), SetVariable(layer="site", path=("app",), value=old)]
    cluster = import_cluster(cast.site_admin, "old", apply_edits(spec_of(xml()), edits))
    typed = specfile.to_yaml({"app": old | {"bindpw": "hunter2", "share": "2"}})
    page = site_admin.get("/clusters/old/latest/variables/?layer=site")
    assert "like a secret: app.bindpw." in text_of(press(site_admin, page, "Save layer", {"layer-text": typed}))
    stored = cluster.changes.get().content.spec.layer("site").values
    assert stored == {"app": {"db_pass": "older", "bindpw": REDACTED, "share": "2"}}


URL = "ldap://amy:hunter2@example.com"
WITH_COMMENT = spec_of(xml()).files[0].model_copy(update={"text": xml() + "<!-- password: hunter2 -->"})
# By the place that the user is told of.
PLANTED = {
    "db_pass": [AddLayer(layer="site"), SetVariable(layer="site", path=("db_pass",), value="hunter2")],
    "hook of root.prod": [SetValue(at=at("root.prod", "hook"), value=URL)],
    "bindpw of the preset base": [
        AddPreset(preset="base"),
        SetPresetValue(preset="base", name="bindpw", value="hunter2"),
    ],
    "bindpw": [SetValue(at=Address(section=Section.SETTINGS, name="bindpw"), value="hunter2")],
    "ldap.bindpw": [SetValue(at=Address(section=Section.OTHER, name="ldap.bindpw"), value="hunter2")],
    "store.url": [SetValue(at=Address(section=Section.SITE, name="store.url"), value=URL)],
    MAIN: [SetLayout(files=(WITH_COMMENT,))],
}


def queues_yaml(spec, edits):
    return [InputFile("queues.yaml", specfile.dump(apply_edits(spec, edits)))]


@pytest.mark.parametrize("place", PLANTED)
def test_a_queues_yaml_brings_a_secret_only_to_a_new_cluster(cast, place):
    files = queues_yaml(spec_of(xml()), PLANTED[place])
    with pytest.raises(InputError, match=f"token in {place}\\. "):
        upload(cast.editor, cast.cluster, files, cast.latest)
    assert "hunter2" not in repr(every_table())
    old = import_spec(files)
    assert f"may hold a secret: {place}. " in import_notices(files, old)[-1]
    # Once it is stored, it stands in the way of no upload, even of one that sets it again on another queue.
    cluster = import_cluster(cast.site_admin, "old", old)
    files = queues_yaml(old, [*setting("3"), MoveQueue(queue="root.prod", to="root.live")])
    change, _ = upload(cast.site_admin, cluster, files, cluster.latest, choose_moves=lambda _: {})
    assert "hunter2" in change.content.spec.to_json()
    assert "hunter2" not in repr(list(cluster.events.values()))


def test_a_site_file_leaves_the_stored_main_file_as_it_is(cast):
    edits = [*PLANTED["hook of root.prod"], *PLANTED["ldap.bindpw"], *PLANTED[MAIN], *setting("${ldap.bindpw}")]
    cluster = import_cluster(cast.site_admin, "old", apply_edits(spec_of(xml()), edits))
    site = InputFile("yarn-site.xml", site_xml({"yarn.acl.enable": "true"}).encode())
    change, proposal = upload(cast.site_admin, cluster, [site], cluster.latest)
    before, after = cluster.latest.content, change.content
    assert after.spec.site.set == {"yarn.acl.enable": "true"}
    assert after.scheduler.write(after.spec) == before.scheduler.write(before.spec)
    assert proposal.notes == []


def test_peoples_words_are_kept_as_typed(cast):
    change, words = cast.in_review(), "The key is auto-queue-creation-v2.enabled. Password: unchanged2."
    reviewing.request_changes(cast.approver, change, seen=change.digest, comment=words)
    assert change.cluster.events.get(action="request-changes").comment == words


def test_words_with_a_secret_are_refused_wherever_they_are_written(cast):
    draft, change, words = cast.draft(by=cast.cluster_admin), cast.in_review(), f"It binds to {URL}"
    for write in (
        lambda: drafting.start_draft(cast.editor, cast.cluster, setting("5"), seen=cast.latest.digest, title=words),
        lambda: drafting.retitle(cast.cluster_admin, draft, words),
        lambda: reviewing.request_review(cast.cluster_admin, draft, seen=draft.digest, comment=words),
        lambda: reviewing.comment(cast.viewer, change, words),
        lambda: reviewing.approve(cast.approver, change, seen=change.digest, comment=words),
        lambda: reviewing.request_changes(cast.approver, change, seen=change.digest, comment=words),
        lambda: publishing.bypass(cast.cluster_admin, change, seen=change.digest, reason=words),
    ):
        with pytest.raises(InputError, match="seems to be a password"):
            write()
    assert "hunter2" not in repr(every_table())


def test_a_refused_comment_comes_back_to_be_corrected(cast, site_admin):
    page = site_admin.get(cast.in_review().get_absolute_url())
    response = press(site_admin, page, "Comment", {"comment": URL})
    assert "seems to be a password" in text_of(response)
    assert text_of(response, "//textarea[@name='comment']") == URL
