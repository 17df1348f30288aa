"""Tests the page that imports a cluster from its files."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from queueconf.core.text.inputs import MAX_FILE_BYTES
from queueconf.web.apps.clusters.actions import load_example
from queueconf.web.apps.clusters.models import Cluster
from tests.web.html import parsed, press, text_of
from tests.web.samples import at, reply, site_xml, xml

FRAGMENT = "yarn.scheduler.capacity.maximum-applications=77"
SIZE = {"nodes-0-count": 4, "nodes-0-memory": "62.5", "nodes-0-vcores": 16}


@pytest.fixture
def send(site_admin):
    return lambda fields: press(site_admin, site_admin.get("/import/"), "Import", {"name": "beta", **fields})


def upload(text, name="capacity-scheduler.xml"):
    return SimpleUploadedFile(name, text if isinstance(text, bytes) else text.encode())


def imported():
    return Cluster.objects.get(name="beta").latest


def error_at(response, field):
    assert response.status_code == 422
    return text_of(response, f"//*[@id='id_{field}_error']")


def test_an_upload_downloads_as_the_same_bytes(send, site_admin):
    original = xml().replace("\n", "\r\n").encode()
    assert "would start with this" in text_of(send({"uploads": upload(original)}))
    assert site_admin.get("/clusters/beta/latest/download/native/").content == original


def test_pasted_text_loses_the_browsers_carriage_returns(send, site_admin):
    send({"pasted": xml().replace("\n", "\r\n")})
    assert site_admin.get("/clusters/beta/latest/download/native/").text == xml()


def test_size_and_site_are_kept_but_no_secret(send):
    site = site_xml({"yarn.acl.enable": "true", "ssl.server.keystore.password": "not-to-be-kept"})
    labelled = {"nodes-1-count": 2, "nodes-1-memory": 1, "nodes-1-vcores": 1, "nodes-1-label": "gpu"}
    send({"pasted": xml(), "site": upload(site, "yarn-site.xml"), **SIZE, **labelled})
    spec = imported().content.spec
    assert {label: total["memory-mb"] for label, total in spec.partitions().items()} == {"": 256_000, "gpu": 2048}
    assert spec.site.set == {"yarn.acl.enable": "true"}
    assert "not-to-be-kept" not in imported().spec_json


def test_says_when_a_secret_is_left_out(send):
    both = site_xml({"db.password": "not-to-be-kept", "yarn.scheduler.capacity.root.queues": "etl"})
    assert "Left out what looks like a secret" in text_of(send({"uploads": upload(both, "conf.xml")}))


def test_several_files_are_read_together(send):
    site = upload(site_xml({"yarn.acl.enable": "true"}), "yarn-site.xml")
    send({"uploads": [site, upload(xml())]})
    assert imported().content.spec.site.set == {"yarn.acl.enable": "true"}


def test_a_broken_file_becomes_revision_1_with_its_findings(send):
    page = send({"pasted": xml({"root.default.capacity": "9"})})
    assert "would not start: 1 error" in text_of(page)
    assert imported().number == 1


def test_an_unreadable_file_gets_its_line_and_nothing_typed_is_lost(send):
    text = "<configuration>\n<property>\n</configuration>"
    page = send({"pasted": text, **SIZE})
    assert "line 3" in error_at(page, "pasted")
    fields = parsed(page).forms[-1].fields
    assert (fields["name"], fields["pasted"].strip(), fields["nodes-0-memory"]) == ("beta", text, "62.5")


def test_a_pasted_mistake_is_quoted_under_no_file_name(send):
    error = error_at(send({"pasted": '{"yarn.scheduler.capacity.root.queues":\n "a" "b"}'}), "pasted")
    assert error.startswith("At line 2: ")
    assert error.endswith('That line reads: "a" "b"}')


def test_a_line_of_embedded_xml_is_not_quoted_from_the_outer_text(send):
    embedded = xml().replace("</name>", "</nam>", 1)
    error = error_at(send({"pasted": json.dumps({"value": embedded, "more": [1] * 9}, indent=1)}), "pasted")
    assert "line 5" in error
    assert "That line reads" not in error


def test_a_bad_site_file_is_blamed_on_its_own_field(send):
    assert "site.xml" in error_at(send({"pasted": xml(), "site": upload("<a", "site.xml")}), "site")


def test_a_file_past_the_limit_is_refused(send):
    assert "larger than the limit" in error_at(send({"uploads": upload(b" " * (MAX_FILE_BYTES + 1))}), "uploads")


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"pasted": ""}, "Choose a file"),
        ({"name": "Alpha"}, "already a cluster"),
        ({"name": "two words"}, "only letters"),
        ({"nodes-0-count": 4}, "memory and vcores of each"),
        (SIZE | {"nodes-0-others": "gpu"}, "not a name and a whole number"),
        (SIZE | {"nodes-0-memory": "NaN"}, "Enter a number"),
        ({"nodes-TOTAL_FORMS": "many"}, "needs correcting"),
    ],
)
def test_a_mistake_is_explained_and_creates_nothing(send, fields, complaint):
    assert complaint in text_of(send({"pasted": xml(), **fields}))
    assert Cluster.objects.count() == 1


def test_a_bundle_imports_without_loss_and_without_its_approval(cast, send):
    revision = cast.published().revision
    send({"uploads": upload(bytes(revision.bundle), "bundle.zip")})
    assert (imported().digest, imported().approved) == (revision.digest, False)


def test_the_version_and_a_saved_reply_are_kept(send):
    send({"pasted": xml(), "version": "3.5", "live": upload(reply("u1"), "reply.json")})
    assert imported().scheduler_title == "YARN 3.5"
    assert imported().content.tree.find("root.users.u1").dynamic


def test_a_bad_reply_is_blamed_on_its_own_field(send):
    assert "not a reply" in error_at(send({"pasted": xml(), "live": upload("{}", "reply.json"), **SIZE}), "live")


def test_key_value_text_imports(send):
    send({"pasted": "yarn.scheduler.capacity.root.queues=a\nyarn.scheduler.capacity.root.a.capacity=100\n"})
    assert list(imported().content.spec.queues) == ["root", "root.a"]


@pytest.mark.parametrize(
    ("answer", "has_default"), [("Merge it with the stock configuration", True), ("Import it as it is", False)]
)
def test_a_file_with_no_queues_waits_for_an_answer(send, site_admin, answer, has_default):
    offer = send({"pasted": FRAGMENT, **SIZE})
    assert Cluster.objects.count() == 1
    press(site_admin, offer, answer)
    spec = imported().content.spec
    assert ("root.default" in spec.queues, spec.settings["maximum-applications"]) == (has_default, "77")
    assert spec.nodes[0].count == 4


def test_a_fragment_can_be_declared_at_once(send):
    send({"pasted": FRAGMENT, "over_stock": "on"})
    assert imported().content.spec.text_at(at("root.default", "capacity")) == "100"


def test_the_example_loads_once(db):
    load_example()
    load_example()
    assert Cluster.objects.get().revisions.count() == 1
