"""What the provider's groups give, and take away."""

from dataclasses import replace

import pytest

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.clusters.access import role_of
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.people import users
from queueconf.web.apps.people.groups import save_group
from queueconf.web.common.refusals import Refused
from tests.web.apps.signin.steps import refusal, who
from tests.web.cast import afresh
from tests.web.html import parsed, press, text_of
from tests.web.samples import PASSWORD


@pytest.fixture
def mapped(cast):
    return save_group(cast.site_admin, cast.group, name="approvers", members=[cast.approver], provider_name="/yarn")


def analyst():
    return User.objects.get(username="analyst1")


def test_each_sign_in_refreshes_the_roles_of_every_session(arrive, cast, mapped):
    first = arrive(groups=["/yarn", "staff"]).client
    arrive(groups=["/yarn"])
    assert role_of(analyst(), cast.cluster) == role_of(cast.approver, cast.cluster) == Role.APPROVER
    arrive()
    assert first.get("/clusters/alpha/").status_code == 404
    assert [str(each) for each in Event.objects.filter(action="refresh-groups").order_by("pk")] == [
        "analyst1 joined approvers, as single sign-on said",
        "analyst1 left approvers, as single sign-on said",
    ]


def test_a_group_that_is_not_mapped_is_neither_joined_nor_left(arrive, cast):
    arrive(groups=["approvers", ""])
    assert not analyst().groups.exists()
    cast.group.members.add(analyst())
    arrive(groups=[])
    assert analyst().groups.get() == cast.group


def test_mapping_a_group_takes_effect_at_once_and_overrules_the_ticks(arrive, cast, site_admin):
    arrive(groups=["/yarn", "<b>"])
    arrive("subject-2", preferred_username="analyst2", groups=["/YARN"])
    page = site_admin.get(f"/groups/{cast.group.pk}/")
    assert parsed(page).xpath("//datalist/option/@value") == ["/YARN", "/yarn", "<b>"]
    ticked = [cast.approver.pk, User.objects.get(username="analyst2").pk]
    people = press(site_admin, page, "Save group", {"provider_name": "/yarn", "members": ticked})
    assert list(cast.group.members.all()) == [analyst(), cast.approver]
    assert "At the provider: /yarn, <b>" in text_of(people)


def test_without_single_sign_on_a_group_has_no_such_field(cast, site_admin):
    assert "provider_name" not in site_admin.get(f"/groups/{cast.group.pk}/").text


@pytest.mark.parametrize(
    ("claim", "claims"),
    [
        ("groups", {"groups": "/yarn"}),
        ("groups", {"groups": ["/yarn", "nul\0"]}),
        ("realm_access.roles", {"realm_access": {"roles": ["/yarn"]}}),
        ("https://example.com/groups", {"https://example.com/groups": ["/yarn"]}),
    ],
)
def test_the_shapes_of_the_claim(arrive, settings, claim, claims):
    settings.SIGN_IN_PROVIDER = replace(settings.SIGN_IN_PROVIDER, groups_claim=claim)
    arrive(**claims)
    assert analyst().provider_groups == ["/yarn"]


@pytest.mark.parametrize(
    ("claims", "said"),
    [
        ({"groups": [{"name": "/yarn"}]}, "not a list of names"),
        ({"_claim_names": {"groups": "src1"}}, "a link in place"),
    ],
)
def test_groups_that_cannot_be_read_are_not_taken_for_none(arrive, mapped, claims, said):
    arrive(groups=["/yarn"])
    assert said in refusal(arrive(**claims), 502)
    assert analyst().groups.get() == mapped


def test_the_admin_group_decides_who_is_a_site_admin(arrive, cast, settings):
    settings.ADMIN_GROUP = "admins"
    first = arrive(groups=["admins"]).client
    assert first.get("/people/").status_code == 200
    with pytest.raises(Refused, match="Change it there"):
        users.set_site_admin(cast.site_admin, analyst(), is_site_admin=False)
    arrive(groups=["staff"])
    assert first.get("/people/").status_code == 403


@pytest.mark.parametrize(
    ("named", "sent", "is_member"),
    [
        ("admins", ["/admins", "/staff/ops"], True),
        ("/admins", ["/admins"], True),
        ("/ops/admins", ["/ops/admins"], True),
        ("admins", ["/ops/admins"], False),
        ("admins", ["/admins/guests"], False),
        ("admins", ["//admins"], False),
        ("/admins", ["admins"], False),
        ("admins", ["/admins", "staff"], False),
    ],
)
def test_a_plain_name_stands_for_keycloaks_top_level_group_alone(arrive, cast, settings, named, sent, is_member):
    arrive(groups=sent)
    group = save_group(cast.site_admin, cast.group, name="approvers", members=[], provider_name=named)
    assert group.members.exists() == is_member
    settings.ADMIN_GROUP = settings.REQUIRED_GROUP = named
    assert (who(arrive(groups=sent)) == "analyst1") == is_member
    assert analyst().is_site_admin == group.members.exists() == is_member


def test_without_an_admin_group_a_sign_in_leaves_that_alone(arrive, cast):
    arrive()
    users.set_site_admin(cast.site_admin, analyst(), is_site_admin=True)
    assert arrive().client.get("/people/").status_code == 200


def test_an_admin_does_not_lose_that_by_connecting(arrive, cast, settings):
    settings.ADMIN_GROUP = "admins"
    page = arrive(preferred_username="siteadmin1")
    assert "no longer be a site admin" in text_of(
        press(page.client, page, "Connect and sign in", {"password": PASSWORD})
    )
    assert afresh(cast.site_admin).check_password(PASSWORD)


def test_only_the_required_group_and_the_admins_get_in(arrive, mapped, settings):
    settings.REQUIRED_GROUP, settings.ADMIN_GROUP = "staff", "admins"
    assert "not in the group staff" in refusal(arrive(groups=["/yarn"]), 403)
    assert not User.objects.exclude(issuer="").exists()
    assert who(arrive(groups=["admins"])) == "analyst1"
    first = arrive(groups=["staff", "/yarn"]).client
    refusal(arrive(groups=[]), 403)
    assert who(first.get("/")) == ""
    assert not analyst().groups.exists()


def test_leaving_single_sign_on_leaves_what_it_gave(arrive, cast, mapped, settings):
    settings.ADMIN_GROUP = "admins"
    arrive(groups=["admins", "/yarn"])
    users.reset_password(cast.site_admin, analyst())
    assert role_of(analyst(), cast.cluster) is None
