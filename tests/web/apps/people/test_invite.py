import pytest
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils import timezone

from queueconf.web.apps.accounts.models import PasswordLink
from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.people.passwords import redeem_link
from queueconf.web.apps.people.users import invite
from queueconf.web.common.refusals import Refused
from tests.web.html import parsed, press, text_of
from tests.web.samples import PASSWORD


def test_the_invited_user_chooses_a_password_and_signs_in(site_admin, client):
    shown = press(site_admin, site_admin.get("/people/"), "Make a link", {"username": "new1"})
    link = parsed(shown).get_element_by_id("link").value
    assert not client.login(request=HttpRequest(), username="new1", password="")
    assert "no role on any cluster" in text_of(
        client.post(link, {"password": PASSWORD, "again": PASSWORD}, follow=True)
    )
    assert client.login(request=HttpRequest(), username="NEW1", password=PASSWORD)


def test_the_token_is_stored_nowhere(cast):
    _, token = invite(cast.site_admin, "new1")
    assert token not in str([*PasswordLink.objects.values(), *Event.objects.values()])
    assert str(Event.objects.latest("pk")) == "siteadmin1 invited new1"


def test_the_link_expires(cast):
    _, token = invite(cast.site_admin, "new1")
    PasswordLink.objects.update(expires_at=timezone.now())
    with pytest.raises(Refused, match="expired"):
        redeem_link(token, password=PASSWORD)


def test_a_name_is_taken_in_any_case(cast):
    with pytest.raises(Refused, match="already a user"):
        invite(cast.site_admin, "Editor1")


def test_only_a_site_admin_invites(cast):
    with pytest.raises(PermissionDenied):
        invite(cast.cluster_admin, "new1")


def test_the_link_uses_the_public_address(site_admin, settings):
    settings.PUBLIC_URL = "https://queues.example"
    shown = site_admin.post("/people/", {"username": "new1"})
    assert parsed(shown).get_element_by_id("link").value.startswith("https://queues.example/welcome/")
    assert "own machine" not in text_of(shown)


def test_a_loopback_link_says_where_it_opens(site_admin):
    assert "only on the server's own machine" in text_of(site_admin.post("/people/", {"username": "new1"}))
