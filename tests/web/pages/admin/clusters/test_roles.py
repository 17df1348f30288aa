"""Tests giving and taking roles on a cluster."""

import pytest
from django.core.exceptions import PermissionDenied

from queueconf.web.apps.accounts.models import Group, User
from queueconf.web.apps.clusters.access import role_of
from queueconf.web.apps.clusters.actions import grant_role, revoke_role
from queueconf.web.apps.clusters.models import Role
from queueconf.web.common.refusals import Refused
from tests.web.cast import client_of
from tests.web.html import answer, press


def test_a_new_role_replaces_the_old_one(cast):
    client = client_of(cast.cluster_admin)
    typed = {"holder": f"user-{cast.editor.pk}", "role": 10}
    answer(client, press(client, client.get("/clusters/alpha/access/"), "Give role", typed), "Change role")
    assert role_of(cast.editor, cast.cluster) is Role.VIEWER


def test_the_highest_of_own_and_group_roles_counts(cast):
    grant_role(cast.cluster_admin, cast.cluster, cast.approver, Role.VIEWER)
    assert role_of(cast.approver, cast.cluster) is Role.APPROVER


def test_revoking_hides_the_cluster(cast, editor):
    assert "alpha" in editor.get("/").text
    revoke_role(cast.cluster_admin, cast.editor.grants.get())
    assert "alpha" not in editor.get("/").text


def test_an_approver_gives_no_roles(cast):
    with pytest.raises(PermissionDenied):
        grant_role(cast.approver, cast.cluster, cast.approver, Role.ADMIN)


def test_a_colleague_is_invited_as_an_approver_in_one_step(cast, site_admin):
    press(site_admin, site_admin.get("/clusters/alpha/access/"), "Make a link", {"colleague-username": "new1"})
    assert role_of(User.objects.get(username="new1"), cast.cluster) is Role.APPROVER


def test_a_group_that_was_deleted_meanwhile_gets_no_role(cast):
    Group.objects.all().delete()
    with pytest.raises(Refused, match="approvers has been deleted"):
        grant_role(cast.cluster_admin, cast.cluster, cast.group, Role.VIEWER)
