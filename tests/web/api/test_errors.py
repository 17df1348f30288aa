"""Every error has the one shape, also those that never reach an operation."""

import pytest

from queueconf.web.api.inputs import MAX_JSON_BYTES
from queueconf.web.api.operations import clusters
from tests.web.api.support import ALPHA, FIRST_CHANGE, LATEST, error_of, file, ok
from tests.web.samples import xml

COMMENTS = f"/api/v1/{FIRST_CHANGE}/comments"


@pytest.mark.parametrize(
    ("body", "status", "code", "words"),
    [
        (b'{"text": ', 400, "unreadable", "line 1 column 9"),
        (b'{"text": "\xff"}', 400, "unreadable", "UTF-8"),
        (b'{"text": "a\\u0000"}', 400, "unreadable", "NUL"),
        (b'{"text": "\\ud800"}', 400, "unreadable", "not JSON"),
        (b'{"text": NaN}', 400, "unreadable", "not JSON"),
        (b"[" * 100_000, 400, "unreadable", "recursion limit"),
        (b" " * MAX_JSON_BYTES + b"{}", 413, "too-large", "2 MB"),
        (b"", 422, "invalid", "body: Field required."),
        (b"[]", 422, "invalid", "body: "),
        (b'{"text": "a", "queu": "root"}', 422, "invalid", "queu: Extra inputs"),
        (b'{"text": " "}', 409, "refused", "Write a comment first."),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_bad_body_is_told_its_fault(cast, ci, body, status, code, words):
    cast.draft()
    assert words in error_of(ci.client.post(COMMENTS, body, content_type="application/json"), status, code)


def test_json_may_have_a_bom_but_must_say_that_it_is_json(cast, ci):
    cast.draft()
    ok(ci.client.post(COMMENTS, b'\xef\xbb\xbf{"text": "a"}', content_type="application/json; charset=utf-8"))
    as_curl_sends = ci.client.post(COMMENTS, b'{"text": "a"}', content_type="application/x-www-form-urlencoded")
    assert "Content-Type" in error_of(as_curl_sends, 400, "unreadable")
    assert "Content-Type" in error_of(ci.client.post(COMMENTS, {"text": "a"}), 400, "unreadable")


def test_a_misspelt_parameter_is_not_dropped(root):
    assert "Did you mean state?" in error_of(root.get(f"{ALPHA}/changes", stat="open"), 422, "invalid")
    assert "only once" in error_of(root.get(f"{ALPHA}/changes", state=["open", "draft"]), 422, "invalid")
    for extra in ({"sites": file("yarn-site.xml", "")}, {"site": "yarn-site.xml"}, {"node": "memory-mb=1"}):
        response = root.upload("clusters", {"a.xml": xml()}, name="new", **extra)
        assert error_of(response, 422, "invalid").startswith(*extra)


@pytest.mark.parametrize(
    "address",
    [
        "",
        "clusters/",
        "nothing",
        f"{ALPHA}/revisions/2",
        f"{ALPHA}/revisions/²",
        f"{ALPHA}/changes/{'9' * 30}",
        "../v2",
    ],
)
def test_what_is_not_there(ci, address):
    error_of(ci.get(address), 404, "not-found")


def test_what_django_answers_itself(ci, settings, monkeypatch):
    response = ci.client.delete(f"/api/v1/{LATEST}")
    error_of(response, 405, "method-not-allowed")
    assert (response["Allow"], int(response["Content-Length"])) == ("GET", len(response.content))
    error_of(ci.client.get("/api/v1/token", headers={"Host": "other.example.com"}), 400, "unreadable")
    error_of(ci.client.post(f"/api/v1/{ALPHA}/uploads", b"x", content_type="multipart/form-data"), 400, "unreadable")
    error_of(ci.upload(f"{ALPHA}/uploads", {f"{number}.xml": "" for number in range(101)}), 400, "unreadable")

    monkeypatch.setattr(clusters, "cluster_json", lambda *arguments: {}["a detail"])
    ci.client.raise_request_exception = False
    assert "a detail" not in error_of(ci.get(ALPHA), 500, "server-error")
    settings.MAX_REQUEST_BYTES = 10
    error_of(ci.upload(f"{ALPHA}/uploads", {"a.xml": xml()}), 413, "too-large")
