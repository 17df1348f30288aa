"""A publish against whatever takes away the right to it."""

from functools import partial

import pytest
from django.db import connection

from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.clusters.actions import revoke_role
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.people import groups, users
from queueconf.web.apps.policy.actions import add_owner, remove_owner, set_approvals_needed
from tests.races.ledger import check
from tests.races.team import Team, last_actions
from tests.web.apps.audit.support import assert_database_refuses


def role_revoked(team):
    return team.approver, partial(revoke_role, team.site_admin, team.approver.grants.get())


def membership_revoked(team):
    group = team.group_of(member := team.user("member1"), Role.APPROVER)
    return member, partial(groups.save_group, team.site_admin, group, name=group.name, members=[])


def group_deleted(team):
    group = team.group_of(member := team.user("member1"), Role.APPROVER)
    return member, partial(groups.delete_group, team.site_admin, group)


def approver_deactivated(team):
    return team.approver, partial(users.deactivate, team.site_admin, team.approver)


def publisher_deactivated(team):
    return team.approver, partial(users.deactivate, team.site_admin, team.editor)


def site_admin_demoted(team):
    admin = team.user("siteadmin2", is_site_admin=True)
    return admin, partial(users.set_site_admin, team.site_admin, admin, is_site_admin=False)


def more_approvals_needed(team):
    return team.approver, partial(set_approvals_needed, team.site_admin, team.cluster, 2)


def owner_added(team):
    return team.approver, partial(add_owner, team.site_admin, team.cluster, "root.default", team.other_approver)


def owner_removed(team):
    for owner in (team.approver, team.other_approver):
        add_owner(team.site_admin, team.cluster, "root.default", owner)
    return team.approver, partial(remove_owner, team.site_admin, team.approver.ownerships.get())


def owner_leaves_group(team):
    group = team.group_of(team.approver, Role.APPROVER)
    add_owner(team.site_admin, team.cluster, "root.default", group)
    return team.approver, partial(groups.save_group, team.site_admin, group, name=group.name, members=[])


@pytest.mark.parametrize(
    "arrange",
    [
        role_revoked,
        membership_revoked,
        group_deleted,
        approver_deactivated,
        publisher_deactivated,
        site_admin_demoted,
        more_approvals_needed,
        owner_added,
        owner_removed,
        owner_leaves_group,
    ],
)
def test_a_publish_comes_first_or_is_refused(stage, arrange):
    for race in stage.rounds():
        team = Team()
        approver, take_away = arrange(team)
        published, taken = race(team.publishing(team.approved(by=approver)), take_away)
        assert taken
        # What was taken away may have an event in the cluster's log too.
        since = Event.objects.filter(pk__gt=Event.objects.filter(action="approve").latest("pk").pk).order_by("pk")
        first, *later = since.values_list("action", flat=True)
        assert (first == "publish", "publish" in later) == (bool(published), False)
        assert team.latest.number == (2 if published else 1)
        check(team.cluster)


@pytest.mark.parametrize(
    "rival",
    [
        lambda team: partial(users.deactivate, team.site_admin, team.other_editor),
        lambda team: partial(users.invite_to_cluster, team.site_admin, team.cluster, f"new{team.number}", Role.VIEWER),
    ],
    ids=["deactivate", "invite"],
)
def test_a_site_admin_who_publishes_does_not_deadlock_with_work_on_accounts(stage, rival):
    for race in stage.rounds():
        team = Team()
        assert all(race(team.publishing(team.approved(), by=team.site_admin), rival(team)))


def test_the_log_of_who_did_what_cannot_be_rewritten(stage):
    Team()
    statements = ["UPDATE audit_event SET summary = 'forged'", "DELETE FROM audit_event"]
    for sql in statements + ["TRUNCATE audit_event CASCADE"] * (connection.vendor == "postgresql"):
        assert_database_refuses(sql)
    assert last_actions(1) == ["import-cluster"]
