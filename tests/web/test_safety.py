"""Tests that hostile or oversized input does no harm, and that errors reveal nothing."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from queueconf.core.edits import SetLive, Waive
from queueconf.core.spec.model import LiveQueue, Waiver
from queueconf.web.apps.changes.actions import drafting, reviewing
from queueconf.web.apps.people.groups import save_group
from tests.web.cast import client_of
from tests.web.html import parsed, text_of
from tests.web.samples import setting, xml

HOSTILE = "<xss onx=1>\"'><xss>{{7*7}}"
QUEUES = "/clusters/alpha/latest/queues/"


def test_pages_have_a_strict_policy_and_are_not_cached(editor):
    response = editor.get(QUEUES)
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]
    assert "no-store" in response["Cache-Control"]
    assert not parsed(response).xpath("//*[@style] | //style | //script[not(@src)]")


def test_hostile_text_stays_text(cast, site_admin):
    keys = {"root.queues": f"prod,users,default,{HOSTILE}", f"root.{HOSTILE}.capacity": "0", HOSTILE: HOSTILE}
    keys |= {f"root.{HOSTILE}.{name}": HOSTILE for name in (HOSTILE, "acl_submit_applications")}
    cluster = cast.other_cluster(xml(keys))
    queue = f"root.{HOSTILE}"
    edits = setting(f" {HOSTILE} ", queue, "acl_administer_queue")
    edits += [Waive(waiver=Waiver(code=HOSTILE, queue=HOSTILE, key=HOSTILE, reason=HOSTILE))]
    edits += [SetLive(live=(LiveQueue(path=f"root.users.{HOSTILE}", dynamic=True, state=HOSTILE),))]
    change = drafting.start_draft(cast.site_admin, cluster, edits, seen=cluster.latest.digest)
    reviewing.request_review(cast.site_admin, change, seen=change.digest, title=HOSTILE, comment=HOSTILE)
    cluster.grants.create(group=save_group(cast.site_admin, None, name=HOSTILE, members=[]), role=10)
    job = {f"job-{name}": HOSTILE for name in ("user", "groups", "queue", "application", "tags")}
    pages = [
        ("changes/1/queues/", {"queue": queue, "open": "acl_administer_queue", "find": HOSTILE}),
        ("changes/1/queues/", {"queue": queue, "open": HOSTILE, "partition": HOSTILE, "show": HOSTILE}),
        ("changes/1/queues/", {"queue": HOSTILE, "open": HOSTILE}),
        ("changes/1/settings/", {"open": HOSTILE}),
        ("changes/1/problems/", {}),
        ("changes/1/problems/", {"show": "waived", "code": HOSTILE, "find": HOSTILE}),
        ("changes/1/queues/", {"queue": f"root.users.{HOSTILE}"}),
        ("changes/1/upgrade/", {"to": "3.3", "property": HOSTILE}),
        ("changes/1/simulate/", job),
        *(("changes/1/", {"tab": tab}) for tab in ("", "edits", "file")),
        ("changes/", {}),
        ("access/", {}),
    ]
    for page, query in pages:
        response = site_admin.get(f"/clusters/beta/{page}", query, follow=True)
        assert HOSTILE in text_of(response), page
        assert not parsed(response).xpath("//xss | //*[@onx]"), page


def test_a_hostile_file_name_does_not_reach_a_header_as_markup(site_admin):
    upload = SimpleUploadedFile('a";b=<c>.xml', xml().encode())
    site_admin.post("/import/", {"name": "beta", "uploads": upload, "nodes-TOTAL_FORMS": 0, "nodes-INITIAL_FORMS": 0})
    response = site_admin.get("/clusters/beta/latest/download/native/")
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"].replace('\\"', "").count('"') == 2


@pytest.mark.parametrize("page", ["queues", "settings", "simulate", "problems", "problems/waive", "upgrade"])
@pytest.mark.parametrize("text", ["\x00", "-1", "²", "9" * 50, "root..", "%"])
def test_nonsense_in_the_address_is_no_failure(editor, page, text):
    names = ("queue", "partition", "find", "show", "open", "section", "jobs", "step", "page", "job-user")
    for name in (*names, "code", "warning", "to", "tab", "property"):
        response = editor.get(f"/clusters/alpha/latest/{page}/", {name: text}, follow=True)
        assert response.status_code == 200, name


def test_htmx_is_told_of_an_expired_sign_in_and_not_redirected(cast):
    assert client_of(None).post(QUEUES, headers={"HX-Request": "true"}).status_code == 401


def test_a_post_without_its_token_gets_the_designed_page(cast):
    response = client_of(cast.editor, enforce_csrf_checks=True).post(QUEUES)
    assert (response.status_code, text_of(response, "//h1")) == (403, "This form has expired")


def test_a_huge_request_is_refused_unread(site_admin):
    response = site_admin.post("/import/", CONTENT_LENGTH=str(10**10))
    assert (response.status_code, text_of(response, "//h1")) == (413, "Too large")


def test_an_unknown_host_is_told_of_the_setting(editor):
    response = editor.get("/", headers={"Host": "elsewhere.example"})
    assert response.status_code == 400
    assert "QUEUECONF_URL" in text_of(response)


def test_a_fault_is_logged_and_not_shown(cast, monkeypatch, caplog):
    monkeypatch.setattr("queueconf.web.pages.admin.clusters.views.visible_clusters", lambda user: 1 / 0)
    response = client_of(cast.editor, raise_request_exception=False).get("/")
    assert (response.status_code, text_of(response, "//h1")) == (500, "Something went wrong")
    assert "ZeroDivisionError" in caplog.text
    assert "ZeroDivisionError" not in response.text


def test_undo_returns_only_to_our_own_pages(cast, editor):
    change = cast.draft()
    response = editor.post("/clusters/alpha/changes/1/undo/", {"seen": change.digest, "next": "//elsewhere.example/"})
    assert response["Location"] == "/clusters/alpha/changes/1/"
