"""Which account a sign-in leads to."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.test import Client

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.people import passwords, users
from tests.web.apps.signin.steps import refusal, who
from tests.web.cast import afresh, client_of
from tests.web.html import answer, link_to, parsed, press, text_of
from tests.web.samples import PASSWORD


def connect(response, **values):
    return press(response.client, response, "Connect and sign in", {"password": PASSWORD} | values)


def analyst():
    return User.objects.get(username="analyst1")


def test_the_subject_finds_the_account_whatever_the_name_has_become(arrive):
    arrive()
    assert who(arrive(preferred_username="siteadmin1")) == "analyst1"
    assert Event.objects.filter(action="first-sign-in").count() == 1


def test_a_matching_email_address_takes_over_nothing(arrive, cast):
    User.objects.filter(pk=cast.site_admin.pk).update(email="admin@example.com")
    assert who(arrive(email="admin@example.com", email_verified=True)) == "analyst1"


def test_a_matching_name_takes_over_nothing(arrive, cast):
    page = arrive(preferred_username="SiteAdmin1")
    assert "An account here has that name already" in text_of(page)
    attempts = [connect(page, password="wrong guess") for _ in range(5)] + [connect(page)]
    assert [each.status_code for each in attempts] == [422] * 4 + [429] * 2
    assert who(page) == afresh(cast.site_admin).issuer == ""


def test_nor_does_the_name_of_another_subject_or_the_subject_of_another_issuer(arrive):
    arrive()
    assert who(arrive("subject-2")) == ""
    User.objects.filter(username="analyst1").update(issuer="https://old.example")
    assert who(arrive()) == ""


def test_its_password_connects_an_account_and_then_ends(arrive, cast, editor, client):
    link = passwords.issue_link(cast.editor)
    page = connect(arrive(preferred_username="editor1"))
    assert "editor1 now uses single sign-on" in text_of(page)
    assert page.client.get("/clusters/alpha/", follow=True).status_code == 200
    assert page.client.get("/password/").status_code == 403
    assert who(arrive()) == "editor1"
    assert who(editor.get("/")) == who(client.post("/sign-in/", {"username": "editor1", "password": PASSWORD})) == ""
    assert client.get(f"/welcome/{link}/").status_code == 410


def test_someone_who_is_signed_in_connects_under_another_name(arrive, editor):
    assert link_to(editor.get("/"), "Use single sign-on") == "/sign-in/oidc/"
    assert who(connect(arrive(client=editor))) == who(arrive()) == "editor1"
    assert not User.objects.filter(username="analyst1").exists()


def test_one_identity_connects_one_account_and_not_much_later(arrive, monkeypatch):
    first, second = arrive(preferred_username="editor1"), arrive(preferred_username="viewer1")
    connect(first)
    assert "You have the account editor1 by now" in text_of(connect(second))
    monkeypatch.setattr("queueconf.web.pages.admin.signin.views.TIME_TO_CONNECT", timedelta(seconds=-1))
    assert "Start again" in text_of(arrive("subject-2", preferred_username="viewer1"))


def test_a_deactivated_user_stays_out_until_reactivated(arrive, cast, site_admin):
    before = arrive().client
    users.deactivate(cast.site_admin, analyst())
    assert "analyst1 is deactivated" in refusal(arrive(preferred_username="fresh1"), 403)
    question = press(site_admin, site_admin.get("/people/"), "Reactivate")
    assert "can use single sign-on again" in text_of(answer(site_admin, question, "Reactivate"))
    assert who(before.get("/")) == ""
    assert who(arrive()) == "analyst1"


def test_a_deactivated_password_account_cannot_be_connected(arrive, cast):
    users.deactivate(cast.site_admin, cast.editor)
    assert who(connect(arrive(preferred_username="editor1"))) == ""


def test_an_admin_takes_an_account_off_single_sign_on(arrive, site_admin):
    before = arrive().client
    question = press(site_admin, site_admin.get("/people/"), "Use a password")
    link = parsed(answer(site_admin, question, "Use a password")).get_element_by_id("link").value
    assert who(before.get("/")) == who(arrive()) == ""
    assert who(Client().post(link, {"password": PASSWORD, "again": PASSWORD})) == "analyst1"


def test_an_admin_counts_as_one_only_while_their_provider_is_in_use(arrive, cast, settings):
    arrive()
    users.set_site_admin(cast.site_admin, analyst(), is_site_admin=True)
    users.deactivate(analyst(), cast.site_admin)
    assert passwords.issue_first_admin_link() is None
    settings.SIGN_IN_PROVIDER = None
    assert passwords.issue_first_admin_link()
    assert "provider not in use" in text_of(client_of(analyst()).get("/people/"))


def test_an_admin_is_recovered_without_the_provider(arrive, client, settings):
    settings.ADMIN_GROUP = "admins"
    arrive(groups=["admins"])
    _, token = passwords.recover_admin("analyst1")
    arrive(groups=[])
    client.post(f"/welcome/{token}/", {"password": PASSWORD, "again": PASSWORD})
    assert client.get("/people/").status_code == 200


@pytest.mark.parametrize(
    ("given", "username"),
    [("Rôle un", "Role-un"), ("CORP\\analyst1", "CORP-analyst1"), ("a1@example.com",) * 2, ("a" * 200, "a" * 150)],
)
def test_a_name_is_made_a_username(arrive, given, username):
    assert who(arrive(preferred_username=given)) == username


def test_without_a_name_the_page_lists_the_claims_that_there_are(arrive, settings):
    assert "upn" in refusal(arrive(preferred_username=None, upn="analyst2"), 502)
    settings.SIGN_IN_PROVIDER = replace(settings.SIGN_IN_PROVIDER, username_claim="upn")
    assert who(arrive(upn="analyst2")) == "analyst2"


@pytest.mark.parametrize("claims", [{"email": "a@example.com", "email_verified": False}, {"email": "a\nb@example.com"}])
def test_a_doubtful_address_is_left_out(arrive, claims):
    arrive(**claims)
    assert analyst().email == ""
