import pytest

from queueconf.web.apps.people.passwords import recover_admin, redeem_link
from queueconf.web.apps.people.users import deactivate
from queueconf.web.common.refusals import Refused
from tests.web.samples import PASSWORD


def test_the_only_admin_needs_no_name(cast):
    assert recover_admin(None)[0] == cast.site_admin


def test_with_several_admins_it_lists_them(cast):
    cast.user("siteadmin2", is_site_admin=True)
    with pytest.raises(Refused, match="siteadmin1, siteadmin2"):
        recover_admin(None)


@pytest.mark.parametrize("username", ["viewer1", "new1"])
def test_a_deactivated_or_new_user_becomes_an_admin(cast, username):
    deactivate(cast.site_admin, cast.viewer)
    user = redeem_link(recover_admin(username)[1], password=PASSWORD)
    assert (user.username, user.is_active, user.is_site_admin) == (username, True, True)


def test_a_name_that_could_not_sign_in_is_refused(cast):
    with pytest.raises(Refused, match="valid username"):
        recover_admin("two words")
