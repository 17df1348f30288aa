import pytest

from queueconf.web.apps.people.users import set_site_admin
from queueconf.web.common.refusals import Refused
from tests.web.cast import client_of


def test_the_last_admin_stays(cast):
    with pytest.raises(Refused, match="only site admin"):
        set_site_admin(cast.site_admin, cast.site_admin, is_site_admin=False)


def test_the_role_can_be_handed_over(cast, site_admin):
    set_site_admin(cast.site_admin, cast.outsider, is_site_admin=True)
    set_site_admin(cast.site_admin, cast.site_admin, is_site_admin=False)
    assert site_admin.get("/clusters/alpha/access/").status_code == 404
    assert client_of(cast.outsider).get("/clusters/alpha/access/").status_code == 200
