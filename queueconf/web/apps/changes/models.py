"""Defines the models for changes, and for their approvals and comments."""

from itertools import islice

from django.db import models
from django.urls import reverse

from queueconf.core.changes.impact import Impact
from queueconf.core.edits import Edit, apply_edits, edits_from_json
from queueconf.evaluation.comparison import impact_between
from queueconf.evaluation.evaluated_spec import EvaluatedSpec, StoredAs, evaluate_stored
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.clusters.models import Cluster, Revision
from queueconf.web.common.compressed import CompressedTextField
from queueconf.web.common.locations import Location


class ChangeState(models.TextChoices):
    DRAFT = "draft", "draft"
    IN_REVIEW = "in-review", "in review"
    CHANGES_REQUESTED = "changes-requested", "changes requested"
    APPROVED = "approved", "approved"
    PUBLISHED = "published", "published"
    CLOSED = "closed", "closed"


FINISHED = (ChangeState.PUBLISHED, ChangeState.CLOSED)
UNDER_REVIEW = (ChangeState.IN_REVIEW, ChangeState.APPROVED)


class Change(models.Model):
    """A proposed next revision of a cluster: a base revision and a list of edits, grouped into steps."""

    cluster = models.ForeignKey(Cluster, models.PROTECT, related_name="changes")
    # Counted within the cluster, so that it says nothing about other clusters.
    number = models.PositiveIntegerField()
    title = models.CharField(max_length=200)
    state = models.CharField(max_length=20, choices=ChangeState, default=ChangeState.DRAFT)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    # The author and everyone else who ever altered the content, even if that was undone. None may approve.
    editors = models.ManyToManyField(User, related_name="+")
    base = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    # The base, the edits and the digest of their result share a row, so that a reader never sees them disagree.
    edits_json = CompressedTextField(default="[]")
    digest = models.CharField(max_length=64)
    # How many edits each step added. Undo takes back one step.
    step_sizes = models.JSONField(default=list)
    # The username behind each step, followed by those of the undone steps. Empty for some old changes.
    step_authors = models.JSONField(default=list)
    # The steps that were undone since the last edit, each as JSON text. Redo takes the last.
    undone = models.JSONField(default=list)
    # For each reviewer who requested changes, the edits that they saw, as JSON text. A rebase rebases these too.
    objected_edits = models.JSONField(default=dict)
    # The reviewers whose objection is answered: the latest request for review had other content than they saw.
    answered_reviewers = models.JSONField(default=list)
    # While it is under review: the fields of an `InboxSummary`. Empty for some old changes.
    inbox_summary = models.JSONField(default=dict)
    # The revision that it was published as.
    revision = models.OneToOneField(Revision, models.PROTECT, null=True, related_name="change")
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cluster", "number"], name="change_number")]

    def __str__(self) -> str:
        return f"change {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("change", args=[self.cluster.name, self.number])

    @property
    def at(self) -> str:
        """Returns the part of a page's URL that selects this change."""
        return f"changes/{self.number}"

    def page(self, route: str, **state: str) -> Location:
        """Returns the location of the page with this URL name, showing this change."""
        return Location(reverse(route, args=[self.cluster.name, self.at]), state)

    @property
    def edits(self) -> list[Edit]:
        return edits_from_json(self.edits_json)

    @property
    def steps(self) -> list[list[Edit]]:
        edits = iter(self.edits)
        return [list(islice(edits, size)) for size in self.step_sizes]

    def author_of_step(self, index: int) -> str:
        """Returns who made the step. Where an old change does not say, it names all editors."""
        if index < len(self.step_authors):
            return str(self.step_authors[index])
        return " or ".join(sorted(map(str, self.editors.all())))

    @property
    def content(self) -> EvaluatedSpec:
        stored_as = StoredAs(self.cluster_id, self.base.digest, self.edits_json)
        return evaluate_stored(self.digest, stored_as, lambda: apply_edits(self.base.content.spec, self.edits))

    @property
    def impact(self) -> Impact:
        return impact_between(self.base.content, self.content, self.edits)

    @property
    def is_open(self) -> bool:
        return self.state not in FINISHED

    @property
    def needs_review_request(self) -> bool:
        return self.state in (ChangeState.DRAFT, ChangeState.CHANGES_REQUESTED)

    @property
    def is_behind(self) -> bool:
        """Returns whether the change is open and another revision has been published since its base."""
        return self.is_open and self.base_id != self.cluster.latest.pk


class Approval(models.Model):
    """One user's approval of a change's content. An edit voids it."""

    change = models.ForeignKey(Change, models.PROTECT, related_name="approvals")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    # The digest of the content that was on the approver's screen.
    digest = models.CharField(max_length=64)
    # The digest after the last rebase that left the change's effects as they were.
    rebased_to = models.CharField(max_length=64, blank=True)
    at = models.DateTimeField(auto_now_add=True)
    voided = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"approval by {self.user}"

    @property
    def current_digest(self) -> str:
        return self.rebased_to or self.digest


class Comment(models.Model):
    change = models.ForeignKey(Change, models.PROTECT, related_name="comments")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    # The path of the queue that it is about, or "" for the whole change.
    queue = models.TextField(blank=True)
    text = models.TextField()
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"comment by {self.author}"
