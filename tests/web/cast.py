"""The same people and cluster for every test."""

import io
import json
import zipfile

from django.test import Client

from queueconf.web.apps.accounts.models import Group, User
from queueconf.web.apps.changes.actions import drafting, publishing, reviewing
from queueconf.web.apps.clusters.actions import import_cluster
from queueconf.web.apps.clusters.models import Cluster, Role
from queueconf.web.apps.policy.actions import add_owner
from tests.web.samples import PASSWORD, setting, spec_of, xml


class Cast:
    def __init__(self):
        self.site_admin = self.user("siteadmin1", is_site_admin=True)
        self.cluster = import_cluster(self.site_admin, "alpha", spec_of(xml()))
        self.outsider = self.user("outsider1")
        self.viewer = self.user("viewer1", Role.VIEWER)
        self.editor = self.user("editor1", Role.EDITOR)
        self.cluster_admin = self.user("clusteradmin1", Role.ADMIN)
        # The approver has the role through a group.
        self.approver = self.user("approver1")
        self.group = Group.objects.create(name="approvers")
        self.group.members.add(self.approver)
        self.cluster.grants.create(group=self.group, role=Role.APPROVER)

    def user(self, username, role=None, **fields):
        user = User(username=username, **fields)
        user.set_password(PASSWORD)
        user.save()
        if role:
            self.cluster.grants.create(user=user, role=role)
        return user

    @property
    def latest(self):
        return Cluster.objects.get(pk=self.cluster.pk).latest

    def other_cluster(self, text, name="beta"):
        return import_cluster(self.site_admin, name, spec_of(text))

    def owner(self, username, *paths):
        user = self.user(username, Role.APPROVER)
        for path in paths:
            add_owner(self.cluster_admin, self.cluster, path, user)
        return user

    def draft(self, edits=None, by=None):
        return drafting.start_draft(by or self.editor, self.cluster, edits or setting("3"), seen=self.latest.digest)

    def in_review(self, edits=None, by=None):
        change = self.draft(edits, by)
        return reviewing.request_review(change.author, change, seen=change.digest)

    def approved(self, edits=None):
        change = self.in_review(edits)
        return reviewing.approve(self.approver, change, seen=change.digest)

    def published(self, edits=None):
        change = self.approved(edits)
        publishing.publish(self.editor, change, seen=change.digest)
        return afresh(change)


def afresh(row):
    return type(row).objects.get(pk=row.pk)


def manifest_of(revision):
    return json.loads(zipfile.ZipFile(io.BytesIO(revision.bundle)).read("manifest.json"))


def client_of(user, **options):
    client = Client(**options)
    if user:
        client.force_login(user)
    return client
