"""A restore gives back no access that was taken away after the backup."""

from datetime import timedelta

import pytest
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from queueconf.web.apps.accounts.identity import PROXY_ISSUER, Identity
from queueconf.web.apps.accounts.models import Group, PasswordLink, User
from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.backup.saving import save
from queueconf.web.apps.clusters.access import role_of
from queueconf.web.apps.clusters.actions import grant_role, revoke_role
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.lifecycle import actions as lifecycle
from queueconf.web.apps.notices.mail import mailable_users
from queueconf.web.apps.people import groups, identities, passwords, users
from queueconf.web.apps.policy.actions import remove_owner
from queueconf.web.common.refusals import Refused
from tests.web.api.support import Program, error_of
from tests.web.apps.backup.databases import restore
from tests.web.cast import Cast, afresh, client_of
from tests.web.html import answer, link_to, press, text_of
from tests.web.samples import PASSWORD

on_sqlite = pytest.mark.parametrize("target", ["sqlite"], indirect=True)


def through_proxy(name, *named_groups):
    return identities.sign_in_identity(Identity(PROXY_ISSUER, name, name, list(named_groups)))


def sign_in(name, password=PASSWORD):
    return Client().post("/sign-in/", {"username": name, "password": password})


@pytest.fixture
def cast(target):
    call_command("migrate", verbosity=0)
    return Cast()


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.gz"


@pytest.mark.parametrize("target", ["postgresql"], indirect=True)
def test_over_the_same_installation_people_keep_what_both_give_them(cast, file, settings):
    settings.REQUIRED_GROUP = "staff"
    admin, cluster = cast.site_admin, cast.cluster
    second, demoted = cast.user("siteadmin2", is_site_admin=True), cast.user("demoted1", Role.ADMIN)
    followed = groups.save_group(admin, None, name="ops", members=[], provider_name="ops")
    taken_off, turned_away = through_proxy("analyst1", "staff"), through_proxy("analyst2", "staff")
    owners = [cast.owner("owner1", "root.prod"), cast.owner("owner2", "root.prod"), cast.owner("owner3", "root")]
    program, link = Program(admin), users.invite(admin, "new1")[1]
    doomed = cast.other_cluster("<configuration/>")
    grant_role(admin, doomed, cast.outsider, Role.VIEWER)
    save(file)

    lifecycle.archive(admin, doomed)
    lifecycle.delete(admin, doomed, "beta")
    users.deactivate(admin, cast.editor)
    users.set_site_admin(admin, second, is_site_admin=False)
    users.reset_password(admin, taken_off)
    passwords.change_password(cast.cluster_admin, "a newer password")
    with pytest.raises(Refused):
        through_proxy("analyst2")
    groups.save_group(admin, cast.group, name="approvers", members=[cast.outsider])
    groups.save_group(admin, followed, name="ops", members=[])
    revoke_role(admin, cast.viewer.grants.get())
    grant_role(admin, cluster, demoted, Role.VIEWER)
    for owner in (owners[0], owners[2]):
        remove_owner(admin, owner.ownerships.get())
    users.set_site_admin(admin, cast.outsider, is_site_admin=True)

    said = restore(file, replace=True)
    assert sorted(said) == [
        "On alpha, demoted1 now has only the viewer role.",
        "On alpha, owner1 no longer owns root.prod.",
        "On alpha, owner3 owns root again, since it would have no owner.",
        "On alpha, viewer1 no longer has the viewer role.",
        "On beta, outsider1 no longer has the viewer role.",
        "Revoked 1 API token and 1 one-time link.",
        "The deleted cluster beta is back, with all that it held. Only site admins see it.",
        "The group approvers no longer has approver1.",
        "The group ops no longer follows the provider's ops.",
        "analyst1 needs a new link, since their password or single sign-on has changed.",
        "clusteradmin1 needs a new link, since their password or single sign-on has changed.",
        "editor1 stays deactivated.",
        "siteadmin2 is no longer a site admin.",
    ]
    assert Event.objects.latest("pk").comment.splitlines() == said
    assert {user.username: role.label for user in User.objects.all() if (role := role_of(user, cluster))} == {
        "siteadmin1": "admin",
        "clusteradmin1": "admin",
        "demoted1": "viewer",
        **{owner.username: "approver" for owner in owners},
    }
    assert {each.holder for each in cluster.ownerships.all()} == {"owner2", "owner3"}
    assert (Group.objects.get(name="ops").provider_name, through_proxy("analyst1", "staff")) == ("", None)
    assert afresh(turned_away).lapse_reason
    assert "revoked" in error_of(program.get("token"), 401, "unauthenticated")
    assert not PasswordLink.live(link).exists()
    assert sign_in("siteadmin1").status_code == 302
    for name, password in (
        ("editor1", PASSWORD),
        ("clusteradmin1", PASSWORD),
        ("clusteradmin1", "a newer password"),
    ):
        assert "do not match" in text_of(sign_in(name, password))


@on_sqlite
def test_where_nothing_says_who_has_left_an_admin_does(cast, file, tmp_path):
    User.objects.update(email="someone@example.com")
    through_proxy("analyst1")
    program = Program(cast.editor)
    save(tmp_path / "older.gz")
    grant_role(cast.site_admin, cast.cluster, cast.outsider, Role.VIEWER)
    save(file)
    restore(tmp_path / "older.gz", replace=True, keep_access=True)
    assert (program.read("token")["user"], sign_in("editor1").status_code) == ("editor1", 302)

    # That is now an older copy, which says no more than an empty database.
    assert "Put 7 accounts on hold" in restore(file, replace=True)[-1]
    assert cast.outsider.grants.exists()
    # The restored installation knows no more than the backup did.
    restore(file, replace=True)
    for name in ("siteadmin1", "editor1"):
        assert "Your account is on hold" in text_of(sign_in(name))
    with pytest.raises(Refused, match="on hold"):
        through_proxy("analyst1")
    assert not mailable_users(cast.cluster).exists()

    admin = client_of(passwords.redeem_link(passwords.recover_admin(None)[1], password=PASSWORD))
    page = admin.get(link_to(admin.get("/people/"), "Confirm who still belongs"))
    assert "approver on alpha through approvers" in text_of(page, "//tr[contains(., 'approver1')]")
    belonging = list(User.objects.exclude(username="viewer1").values_list("pk", flat=True))
    assert "Tick those who still belong first" in text_of(press(admin, page, "Let the ticked in"))
    all_ticked = admin.get("/people/on-hold/" + link_to(page, "Tick all"))
    assert "Let 6 accounts in?" in text_of(press(admin, all_ticked, "Let the ticked in"))
    question = press(admin, page, "Let the ticked in", {"belongs": belonging})
    assert "5 let in, 1 still on hold" in text_of(answer(admin, question, "Let them in"))
    assert (sign_in("editor1").status_code, through_proxy("analyst1").username) == (302, "analyst1")
    assert "Your account is on hold" in text_of(sign_in("viewer1"))
    assert "revoked" in error_of(program.get("token"), 401, "unauthenticated")


@on_sqlite
def test_an_installation_from_before_the_upgrade_is_one_and_nothing_lapses(cast, file):
    analyst = through_proxy("analyst1")
    User.objects.update(last_login=timezone.now() - timedelta(days=400))
    call_command("migrate", "accounts", "0003", verbosity=0)
    save(file)
    User.objects.filter(username="editor1").update(is_active=False)
    assert restore(file, replace=True)[1:] == ["editor1 stays deactivated."]
    assert afresh(analyst).lapses_at > timezone.now() + timedelta(days=29)
    assert sign_in("viewer1").status_code == 302
