import re

import pytest
from django.core.exceptions import PermissionDenied

from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.people.users import deactivate, set_email, set_own_email
from tests.web.cast import afresh
from tests.web.html import press, text_of


def audited():
    return [str(each) for each in Event.objects.filter(action="set-email").order_by("pk")]


def test_a_user_gives_an_address_and_turns_mail_off(cast, editor):
    page = press(editor, editor.get("/email/"), "Save", {"email": "editor1@example.com"})
    assert "Your emails go to editor1@example.com." in text_of(page)
    assert "You get no emails." in text_of(editor.post("/email/", {"email": "editor1@example.com"}, follow=True))
    assert not afresh(cast.editor).wants_mail
    assert audited() == ["editor1 set their email address to editor1@example.com", "editor1 turned their emails off"]


def test_a_site_admin_sets_an_address_but_cannot_turn_mail_on(cast, site_admin):
    set_own_email(cast.editor, "", wants_mail=False)
    fields = {"email": "editor1@example.com", "wants_mail": "on"}
    page = site_admin.post(f"/people/{cast.editor.pk}/email/", fields, follow=True)
    assert "editor1@example.com emails off" in text_of(page)
    assert re.fullmatch(r"siteadmin1 .* of editor1 to editor1@example\.com", audited()[-1])


def test_nobody_else_may(cast):
    with pytest.raises(PermissionDenied):
        set_email(cast.cluster_admin, cast.editor, "clusteradmin1@example.com")
    deactivate(cast.site_admin, cast.editor)
    with pytest.raises(PermissionDenied):
        set_own_email(cast.editor, "editor1@example.com", wants_mail=True)


@pytest.mark.parametrize(
    "address",
    [
        "nobody",
        "a@example.com, b@example.com",
        "a@example.com\nBcc: b@example.com",
        '"a\\\rb"@example.com',
        "a" * 250 + "@b.example",
    ],
)
def test_a_bad_address_is_refused(cast, editor, address):
    assert editor.post("/email/", {"email": address}).status_code == 422
    assert afresh(cast.editor).email == ""
