import json
import re
import time

import pytest
from standardwebhooks import Webhook

from queueconf.web.apps.changes.notifications import announce
from queueconf.web.apps.notices.models import Delivery, NoticeKind
from tests.paths import DOCS
from tests.web.apps.notices.servers import SECRET
from tests.web.tasks import end_pauses, run_tasks

MANUAL = (DOCS / "running.md").read_text()


def example(language):
    return re.search(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def shape(value):
    return {name: shape(each) for name, each in value.items()} if isinstance(value, dict) else type(value)


@pytest.fixture
def call(cast, change, receiver):
    announce(change, cast.approver, "approve", "approved it", [cast.editor], comment="Bien sûr")
    run_tasks()
    (call,) = receiver.calls
    return call


def test_the_conventions_own_library_accepts_it_and_the_manual_shows_its_fields(change, call):
    payload = Webhook(SECRET).verify(call.body, call.headers)
    assert (call.path, call.headers["content-type"]) == ("/hook/private-token", "application/json")
    assert (payload["id"], payload["type"]) == (call.headers["webhook-id"], "change.approved")
    assert payload["data"] == {
        "actor": "approver1",
        "text": "approver1 approved it",
        "comment": "Bien sûr",
        "cluster": "alpha",
        "change": {
            "number": 1,
            "title": change.title,
            "author": "editor1",
            "state": "draft",
            "digest": change.digest,
            "base": 1,
            "revision": None,
            "url": "http://127.0.0.1:8000/clusters/alpha/changes/1/",
        },
    }
    assert shape(payload) == shape(json.loads(example("json")))


def test_the_manuals_recipe_accepts_it_and_nothing_altered_or_old(call, monkeypatch):
    recipe = {}
    exec(example("python"), recipe)
    accepts = recipe["is_from_queueconf"]
    assert accepts(SECRET, call.headers, call.body)
    assert not accepts("whsec_" + "b3RoZXIg" * 5, call.headers, call.body)
    assert not accepts(SECRET, call.headers, call.body.replace(b"approver1", b"approver2"))
    assert not accepts(SECRET, {}, call.body)
    for name in ("webhook-id", "webhook-timestamp", "webhook-signature"):
        altered = call.headers[name][:-1] + ("1" if call.headers[name].endswith("0") else "0")
        assert not accepts(SECRET, call.headers | {name: altered}, call.body)
    later = time.time() + 301
    monkeypatch.setattr(time, "time", lambda: later)
    assert not accepts(SECRET, call.headers, call.body)


def test_every_event_has_a_type_of_its_own_in_the_manual(change, receiver):
    for event in NoticeKind.values:
        announce(change, None, event, "did it", [])
    run_tasks()
    documented = re.findall(r"`(\w+\.\w+)`", re.search(r"\| `type` \|.*", MANUAL)[0])
    assert sorted(each.payload["type"] for each in receiver.calls) == sorted(documented)
    assert {each.payload["data"]["actor"] for each in receiver.calls} == {None}


def test_a_retry_has_the_same_id_and_body_and_is_signed_afresh(cast, change, receiver, monkeypatch):
    receiver.status = 503
    announce(change, cast.editor, "comment", "commented", [])
    run_tasks()
    receiver.status = 200
    change.title = "Another title by now"
    change.save()
    later = time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: later)
    end_pauses()
    run_tasks()
    first, second = receiver.calls
    assert (first.body, first.headers["webhook-id"]) == (second.body, second.headers["webhook-id"])
    assert second.headers["webhook-timestamp"] == str(int(later))
    assert second.headers["webhook-signature"] != first.headers["webhook-signature"]
    assert Delivery.objects.get().outcome == "sent"


@pytest.mark.parametrize(
    ("status", "outcome"),
    [(200, "sent"), (299, "sent"), (410, "failed"), *((each, "waiting") for each in (301, 302, 303, 307, 308, 404))],
)
def test_only_2xx_is_success_and_no_redirect_is_followed(change, receiver, status, outcome):
    receiver.status = status
    announce(change, None, "rebase", "rebased it", [])
    run_tasks()
    assert [each.path for each in receiver.calls] == ["/hook/private-token"]
    assert Delivery.objects.get().outcome == outcome


def test_the_payload_stays_small(change, receiver):
    change.title = "𝄞" * 200
    announce(change, None, "comment", "\x01" * 50_000, [], comment="\x01" * 50_000)
    run_tasks()
    assert len(receiver.calls[0].body) < 20_000
