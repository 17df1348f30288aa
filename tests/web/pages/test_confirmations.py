"""One click never gives or takes a right, or destroys what no draft can undo. It asks, and then says what it did."""

import pytest
from django.db import transaction

from queueconf.core.protocols.live import Endpoint
from queueconf.core.workloads.jobs import Job
from queueconf.core.workloads.user_groups import UserGroups
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.job_replay.actions import add_job_list, replace_groups
from queueconf.web.apps.live.connection_actions import connect
from queueconf.web.apps.people.users import deactivate
from queueconf.web.apps.rollout.actions import add_live_file
from tests.web.api.support import Program
from tests.web.html import answer, fields_sent_by, parsed, text_of
from tests.web.transactions import scaffold

PEOPLE, ALPHA = "/people/", "/clusters/alpha/"
# The page, the row on it and the button; then words of the question, and of the message afterwards.
CLICKS = [
    (PEOPLE, "editor1", "Make admin", "admin of every cluster", "editor1 is now a site admin."),
    (PEOPLE, "siteadmin2", "Remove admin", "keep only the roles", "siteadmin2 is no longer a site admin."),
    (PEOPLE, "siteadmin1", "Remove admin", "That is you.", "siteadmin1 is no longer a site admin."),
    (PEOPLE, "editor1", "Deactivate", "revoked for good: job", "editor1 is deactivated"),
    (PEOPLE, "outsider1", "Reactivate", "get back their roles", "outsider1 is active again."),
    (PEOPLE, "editor1", "Reset password", "revoked for good: job", "Only this link lets editor1 in"),
    (PEOPLE, "analyst1", "Use a password", "off single sign-on?", "Only this link lets analyst1 in"),
    ("/groups/{group}/", "", "Delete group", "its roles: approver on alpha", "The group approvers is deleted."),
    ("/tokens/all/", "editor1", "Revoke", "token of editor1", "no longer works."),
    (f"{ALPHA}access/", "approvers", "Remove", "stop counting", "Took the approver role on alpha from the group"),
    (f"{ALPHA}policy/", "owner1", "Remove", "no owner of its own", "Removed owner1 as an owner of root.prod."),
    (f"{ALPHA}live/connection/", "", "Disconnect", "Disconnect alpha?", "no longer contacts"),
    (f"{ALPHA}latest/rollout/", "", "Delete live.xml", "“live.xml”", "The live file is deleted."),
    (f"{ALPHA}latest/simulate/many/", "A day", "Delete", "“A day”", "The list is deleted."),
    (f"{ALPHA}groups/", "", "Clear", "for everyone", "The table is cleared."),
]


@pytest.fixture
def furnished(cast):
    admin = cast.site_admin
    cast.user("siteadmin2", is_site_admin=True)
    User.objects.create(username="analyst1", issuer="proxy", subject="analyst1")
    deactivate(admin, cast.outsider)
    Program(cast.editor)
    cast.owner("owner1", "root.prod")
    connect(admin, cast.cluster, Endpoint(("https://unused.invalid:8090",), "yarn"))
    add_live_file(admin, cast.cluster, "live.xml", cast.latest.content.spec)
    add_job_list(admin, cast.cluster, "A day", [Job("analyst1")])
    replace_groups(admin, cast.cluster, UserGroups({"analyst1": ("staff",)}), seen="")


def click(client, page, row, label):
    within = "//tr[contains(., $row)]" if row else ""
    (button,) = parsed(page).xpath(f"{within}//button[normalize-space()=$label]", row=row, label=label)
    if button.get("form"):
        return client.post(parsed(page).get_element_by_id(button.get("form")).action)
    return client.post(button.xpath("ancestor::form")[0].action, fields_sent_by(button))


def agree(client, question):
    return answer(client, question, text_of(question, "//form[@id='answer']//button[1]"))


def test_each_asks_first_and_says_what_it_did(cast, furnished, site_admin):
    events = Event.objects.count()
    for address, row, label, asked, said in CLICKS:
        with scaffold():
            question = click(site_admin, site_admin.get(address.format(group=cast.group.pk)), row, label)
            assert asked in text_of(question, "//form[@id='answer']"), label
            assert "nothing was done" in text_of(answer(site_admin, question, "Cancel")), label
            assert Event.objects.count() == events, label
            assert said in text_of(agree(site_admin, question)), label
            assert Event.objects.count() > events, label
            transaction.set_rollback(True)


def test_a_role_that_would_replace_another_asks_and_a_first_one_does_not(cast, site_admin):
    def give(user):
        return site_admin.post(f"{ALPHA}access/", {"holder": f"user-{user.pk}", "role": Role.VIEWER}, follow=True)

    assert "outsider1 now has the viewer role on alpha." in text_of(give(cast.outsider))
    question = give(cast.cluster_admin)
    assert "takes the place of the admin role" in text_of(question)
    assert cast.cluster_admin.grants.get().role == Role.ADMIN
    agree(site_admin, question)
    assert cast.cluster_admin.grants.get().role == Role.VIEWER
