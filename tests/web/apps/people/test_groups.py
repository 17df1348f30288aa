import pytest

from queueconf.web.apps.clusters.access import role_of
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.people.groups import delete_group, save_group
from queueconf.web.common.refusals import Refused


def test_the_role_follows_membership(cast, site_admin):
    site_admin.post(f"/groups/{cast.group.pk}/", {"name": "approvers", "members": [cast.viewer.pk]})
    assert (role_of(cast.viewer, cast.cluster), role_of(cast.approver, cast.cluster)) == (Role.APPROVER, None)


def test_deleting_a_group_takes_its_roles(cast):
    delete_group(cast.site_admin, cast.group)
    assert role_of(cast.approver, cast.cluster) is None


def test_a_name_is_taken_in_any_case(cast):
    with pytest.raises(Refused, match="already a group"):
        save_group(cast.site_admin, None, name="Approvers", members=[])
