"""Tests making, using and revoking API tokens."""

from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test import Client
from django.utils import timezone

from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.people.users import deactivate, reactivate
from queueconf.web.apps.tokens.actions import create_token
from queueconf.web.apps.tokens.models import Token
from tests.web.api.support import ALPHA, FIRST_CHANGE, Program, error_of, ok, setting
from tests.web.cast import afresh, client_of
from tests.web.html import answer, parsed, text_of
from tests.web.samples import xml


def with_header(value):
    return Client().get("/api/v1/token", headers={"Authorization": value})


def test_a_token_is_shown_once_and_stored_nowhere(editor):
    page = editor.post("/tokens/", {"name": "<b>ci", "days": 30, "scopes": ["propose"], "cluster": "alpha"})
    (secret,) = parsed(page).xpath("//input[@id='secret']/@value")
    assert "no-store" in page["Cache-Control"]
    identity = ok(with_header(f"bearer {secret}"))
    assert identity.pop("expires_at").startswith(str((timezone.now() + timedelta(days=30)).date()))
    assert identity.pop("lapses_at") is None
    assert identity == {"user": "editor1", "name": "<b>ci", "scopes": ["read", "propose"], "cluster": "alpha"}
    listed = editor.get("/tokens/")
    assert f"<b>ci{secret[:12]}…" in text_of(listed).replace(" ", "")
    assert secret[12:] not in listed.text
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {table}")
            assert secret[12:] not in repr(cursor.fetchall()), table


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"days": 366}, "less than or equal to 365"),
        ({"days": 0}, "greater than or equal to 1"),
        ({"name": "taken"}, "already have a token named taken"),
        ({"name": "a\tb"}, "one line of visible text"),
        ({"cluster": "beta"}, "Select a valid choice"),
        ({"scopes": ["import"]}, "Select a valid choice"),
    ],
)
def test_a_form_that_is_refused_makes_no_token(cast, editor, fields, words):
    cast.other_cluster(xml())
    create_token(cast.editor, "taken", [], days=1)
    page = editor.post("/tokens/", {"name": "ci", "days": 30} | fields)
    assert (page.status_code, words in text_of(page), Token.objects.count()) == (422, True, 1)
    assert parsed(page).xpath("//input[@name='name']/@value") == [fields.get("name", "ci")]


def test_a_token_for_one_cluster_lists_no_other_and_creates_none(cast, root, site_admin):
    cast.other_cluster(xml())
    assert [each["name"] for each in root.every("clusters", limit=1)] == ["alpha", "beta"]
    assert [each["name"] for each in Program(cast.site_admin, [], cluster=cast.cluster).every("clusters")] == ["alpha"]
    assert Program(cast.outsider).every("clusters") == []
    page = site_admin.post("/tokens/", {"name": "ci", "days": 30, "scopes": ["import"], "cluster": "alpha"})
    assert "cannot create others" in text_of(page)


def test_only_the_whole_secret_opens_anything(ci):
    for value in (
        "",
        "Bearer",
        "Bearer é",
        f"Basic {ci.secret}",
        f"Bearer {ci.secret[:-1]}",
        f"Bearer {ci.token.secret_hash}",
    ):
        response = with_header(value)
        error_of(response, 401, "unauthenticated")
        assert response["WWW-Authenticate"].startswith("Bearer")
    assert ci.client.get("/").status_code == 302


def test_it_expires(ci, editor):
    Token.objects.update(expires_at=timezone.now())
    assert "expired" in error_of(ci.get("token"), 401, "unauthenticated")
    assert "expired" in text_of(editor.get("/tokens/"))


@pytest.mark.parametrize(("who", "whose"), [("editor", ""), ("site_admin", " of editor1")])
def test_its_owner_or_a_site_admin_revokes_it(cast, ci, who, whose):
    client, kept = client_of(getattr(cast, who)), Program(cast.editor)
    address = f"/tokens/{ci.token.pk}/revoke/"
    assert address in parsed(client.get("/tokens/all/" if whose else "/tokens/")).xpath("//form/@action")
    question = client.post(address)
    answer(client, question, "Revoke")
    answer(client, question, "Revoke")
    assert "revoked" in error_of(ci.get("token"), 401, "unauthenticated")
    assert [each.summary for each in Event.objects.filter(action="revoke-token")] == [
        f"revoked the token {ci.token}{whose}"
    ]
    ok(kept.get("token"))


def test_nobody_sees_anothers_tokens_among_their_own(ci, site_admin):
    assert ci.token.hint not in site_admin.get("/tokens/").text


def test_it_dies_with_its_owner_and_does_not_come_back(cast, ci):
    deactivate(cast.site_admin, cast.editor)
    error_of(ci.get("token"), 401, "unauthenticated")
    with pytest.raises(PermissionDenied):
        Program(cast.editor)
    reactivate(cast.site_admin, cast.editor)
    error_of(ci.get("token"), 401, "unauthenticated")


def test_it_has_the_roles_that_its_owner_has_now(cast, ci):
    cast.editor.grants.update(role=10)
    assert ci.read(ALPHA)["role"] == "viewer"
    error_of(ci.post(f"{ALPHA}/changes", edits=[setting("3")]), 403, "forbidden")
    cast.editor.grants.all().delete()
    error_of(ci.get(ALPHA), 404, "not-found")


def test_its_last_use_is_noted_but_not_every_time(ci):
    assert afresh(ci.token).used_at is None
    ci.read("token")
    first = afresh(ci.token).used_at
    ci.read("token")
    assert afresh(ci.token).used_at == first is not None


def test_the_log_and_the_discussion_say_when_a_token_acted(cast, ci, editor):
    change = cast.draft()
    ci.send(f"{FIRST_CHANGE}/request-review", digest=change.digest)
    assert list(cast.cluster.events.filter(actor="editor1").order_by("pk").values_list("action", "token")) == [
        ("edit", ""),
        ("request-review", str(ci.token)),
    ]
    assert f"with the token {ci.token}" in text_of(editor.get("/clusters/alpha/changes/1/"))
    rows = parsed(editor.get("/clusters/alpha/audit/", {"find": ci.token.hint})).xpath("//td[@class='what']")
    assert [f"token {ci.token}" in row.text_content() for row in rows] == [True]
