import pytest
from django.core.exceptions import PermissionDenied

from queueconf.web.apps.people.passwords import redeem_link
from queueconf.web.apps.people.users import deactivate, invite, reactivate
from queueconf.web.common.refusals import Refused
from tests.web.cast import client_of
from tests.web.samples import PASSWORD


def test_sessions_end_and_do_not_come_back(cast, editor):
    idle = client_of(cast.editor)
    deactivate(cast.site_admin, cast.editor)
    assert editor.get("/").status_code == 302
    token = reactivate(cast.site_admin, cast.editor)
    assert idle.get("/").status_code == 302
    assert client_of(redeem_link(token, password=PASSWORD)).get("/clusters/alpha/changes/").status_code == 200


def test_an_invitation_is_withdrawn(cast):
    user, token = invite(cast.site_admin, "new1")
    deactivate(cast.site_admin, user)
    with pytest.raises(Refused):
        redeem_link(token, password=PASSWORD)


def test_the_last_admin_who_can_sign_in_stays(cast):
    invite(cast.site_admin, "siteadmin2", is_site_admin=True)
    with pytest.raises(Refused, match="only site admin"):
        deactivate(cast.site_admin, cast.site_admin)


def test_two_admins_cannot_deactivate_each_other(cast):
    second = cast.user("siteadmin2", is_site_admin=True)
    deactivate(cast.site_admin, second)
    with pytest.raises(PermissionDenied):
        deactivate(second, cast.site_admin)
