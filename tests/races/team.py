"""A cluster and people of their own for each round, since the audit log cannot be emptied."""

from functools import partial
from itertools import count

from django.db import transaction

from queueconf.web.apps.accounts.models import Group, User
from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.changes.actions import drafting, publishing, reviewing
from queueconf.web.apps.clusters.actions import import_cluster
from queueconf.web.apps.clusters.models import Cluster, Role
from tests.web.samples import setting, spec_of, xml

SPEC = spec_of(xml())
_numbers = count(1)


def own_key(queue, value=7):
    """Edits to different queues merge, and leave each other's effects as they were."""
    return setting(str(value), f"root.{queue}", "max-parallel-apps")


class Team:
    @transaction.atomic
    def __init__(self):
        self.number = next(_numbers)
        self.site_admin = User.objects.get_or_create(username="siteadmin1", is_site_admin=True)[0]
        self.cluster = import_cluster(self.site_admin, f"cluster{self.number}", SPEC)
        self.editor, self.other_editor = self.user("editor1", Role.EDITOR), self.user("editor2", Role.EDITOR)
        self.approver = self.user("approver1", Role.APPROVER)
        self.other_approver = self.user("approver2", Role.APPROVER)

    def user(self, name, role=None, **fields):
        user = User.objects.create(username=f"{name}-{self.number}", **fields)
        if role:
            self.cluster.grants.create(user=user, role=role)
        return user

    def group_of(self, user, role):
        group = Group.objects.create(name=f"group{self.number}")
        group.members.add(user)
        self.cluster.grants.create(group=group, role=role)
        return group

    @property
    def latest(self):
        return Cluster.objects.get(pk=self.cluster.pk).latest

    def draft(self, edits=None):
        return drafting.start_draft(self.editor, self.cluster, edits or own_key("default"), seen=self.latest.digest)

    def in_review(self, edits=None):
        change = self.draft(edits)
        return reviewing.request_review(self.editor, change, seen=change.digest)

    def approved(self, edits=None, by=None):
        return self.approving(self.in_review(edits), by)()

    def editing(self, change, edits):
        return partial(drafting.edit, self.other_editor, change, edits, seen=change.digest)

    def approving(self, change, by=None):
        return partial(reviewing.approve, by or self.approver, change, seen=change.digest)

    def publishing(self, change, by=None):
        return partial(publishing.publish, by or self.editor, change, seen=change.digest)


def last_actions(how_many):
    return list(Event.objects.order_by("-pk").values_list("action", flat=True)[:how_many])[::-1]
