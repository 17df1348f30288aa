import pytest
from django.http import HttpRequest

from queueconf.web.apps.people.passwords import redeem_link
from queueconf.web.apps.people.users import reset_password
from queueconf.web.common.refusals import Refused
from tests.web.samples import PASSWORD


def test_the_old_password_and_sessions_end(cast, editor, client):
    token = reset_password(cast.site_admin, cast.editor)
    assert editor.get("/").status_code == 302
    assert not client.login(request=HttpRequest(), username="editor1", password=PASSWORD)
    redeem_link(token, password="another long phrase")
    assert client.login(request=HttpRequest(), username="editor1", password="another long phrase")


def test_only_the_newest_link_works(cast):
    old = reset_password(cast.site_admin, cast.editor)
    reset_password(cast.site_admin, cast.editor)
    with pytest.raises(Refused):
        redeem_link(old, password=PASSWORD)


def test_an_admin_cannot_lock_themselves_out(cast):
    with pytest.raises(Refused, match="sign you out"):
        reset_password(cast.site_admin, cast.site_admin)
