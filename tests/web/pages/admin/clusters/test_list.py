"""Tests the home page's list of clusters."""

from tests.web.cast import client_of
from tests.web.html import link_to, text_of
from tests.web.samples import setting


def test_an_approver_is_led_to_the_changes_in_review(cast):
    approver = client_of(cast.approver)
    cast.published()
    cast.draft(setting("4"))
    assert "under review" not in text_of(approver.get("/"))
    cast.in_review(setting("5"))
    assert link_to(approver.get("/"), "1 change under review") == "/clusters/alpha/changes/"
