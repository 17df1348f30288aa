import pytest

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.people.passwords import issue_first_admin_link, redeem_link
from queueconf.web.common.refusals import Refused
from tests.web.cast import Cast
from tests.web.html import press, text_of
from tests.web.samples import PASSWORD

pytestmark = pytest.mark.django_db


def test_the_link_creates_an_admin_and_works_once(client):
    url = f"/welcome/{issue_first_admin_link()}/"
    page = press(
        client, client.get(url), "Save and sign in", {"username": "a1", "password": PASSWORD, "again": PASSWORD}
    )
    assert "No clusters yet" in text_of(page)
    assert User.objects.get().is_site_admin
    assert client.get(url).status_code == 410
    assert issue_first_admin_link() is None


@pytest.mark.parametrize(
    ("password", "again", "complaint"),
    [("short", "short", "too short"), ("password123", "password123", "too common"), (PASSWORD, "other", "differ")],
)
def test_a_poor_password_leaves_the_link_usable(client, password, again, complaint):
    url = f"/welcome/{issue_first_admin_link()}/"
    assert complaint in text_of(client.post(url, {"username": "a1", "password": password, "again": again}))
    assert client.get(url).status_code == 200


def test_a_new_start_replaces_the_link(client):
    old = issue_first_admin_link()
    issue_first_admin_link()
    assert client.get(f"/welcome/{old}/").status_code == 410


def test_the_link_is_void_once_there_is_an_admin():
    token = issue_first_admin_link()
    Cast()
    with pytest.raises(Refused):
        redeem_link(token, username="a1", password=PASSWORD)
