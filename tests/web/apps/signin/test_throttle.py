from datetime import timedelta
from ipaddress import ip_network

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.test import Client

from queueconf.web.apps.people.passwords import recover_admin, redeem_link
from queueconf.web.apps.people.users import reset_password
from tests.web.html import text_of
from tests.web.samples import PASSWORD


@pytest.fixture(autouse=True)
def behind_a_proxy(cast, settings):
    settings.TRUSTED_PROXIES = [ip_network("127.0.0.1")]


def attempt(username="editor1", password=PASSWORD, address="192.0.2.1", **headers):
    data = {"username": username, "password": password}
    return Client().post("/sign-in/", data, headers={"X-Forwarded-For": address, **headers})


def guess(times, username="editor1", **options):
    return [attempt(username, "wrong guess", **options).status_code for _ in range(times)]


def wait(minutes):
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=minutes))


@pytest.mark.parametrize("username", ["editor1", "nobody1"])
def test_after_five_wrong_passwords_not_even_the_right_one_is_tried(username, caplog):
    assert guess(5, username) == [200, 200, 200, 200, 429]
    response = attempt(username)
    assert (response.status_code, response["Retry-After"]) == (429, "900")
    assert "15 minutes" in text_of(response)
    assert "throttled" in caplog.text
    stored = str(list(AccessAttempt.objects.values()))
    assert "wrong guess" not in stored
    assert username not in stored


def test_other_users_and_other_addresses_go_on():
    guess(5)
    assert attempt("viewer1").status_code == attempt(address="192.0.2.2").status_code == 302


def test_another_spelling_browser_or_claimed_address_is_no_fresh_start():
    for number, username in enumerate(("editor1", "EDITOR1", " Editor1 ", "ed\u0131tor1", "\uff45ditor1")):
        guess(1, username, address=f"198.51.100.{number}, 2001:db8::{number}", User_Agent=f"browser {number}")
    assert attempt(address="2001:db8::99").status_code == 429


def test_it_cools_off_however_often_one_knocks():
    guess(5)
    wait(14)
    assert guess(1) == [429]
    wait(2)
    assert attempt().status_code == 302


def test_the_right_password_starts_the_count_again():
    guess(4)
    attempt()
    assert guess(4) == [200] * 4


def test_recovering_an_admin_lifts_it():
    guess(5, "SiteAdmin1")
    redeem_link(recover_admin(None)[1], password=PASSWORD)
    assert attempt("siteadmin1").status_code == 302


def test_a_link_lifts_it(cast):
    guess(5)
    link = f"/welcome/{reset_password(cast.site_admin, cast.editor)}/"
    Client().post(link, {"password": PASSWORD, "again": PASSWORD}, headers={"X-Forwarded-For": "192.0.2.1"})
    assert attempt().status_code == 302
