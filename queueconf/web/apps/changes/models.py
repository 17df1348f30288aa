from itertools import islice

from django.db import models
from django.urls import reverse

from queueconf.core.changes.impact import Impact
from queueconf.core.edits import Edit, apply_edits, edits_from_json
from queueconf.evaluation.comparison import impact_between
from queueconf.evaluation.evaluated_spec import EvaluatedSpec, evaluate_by_digest
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.clusters.models import Cluster, Revision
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
    """A base revision and a list of edits."""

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
    edits_json = models.TextField(default="[]")
    digest = models.CharField(max_length=64)
    # How many edits each step added. Undo takes back one step.
    step_sizes = models.JSONField(default=list)
    # The name of who made each step, those that are undone last. Empty for some old changes.
    step_authors = models.JSONField(default=list)
    # The steps that were undone since the last edit, each as JSON text. Redo takes the last.
    undone = models.JSONField(default=list)
    # By the name of each reviewer who asked for changes, the edits that they saw, as JSON text and on today's base.
    objected_edits = models.JSONField(default=dict)
    # The names of those for whom the latest request for review had other content.
    answered_reviewers = models.JSONField(default=list)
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
        """Its part of the address of a workbench page."""
        return f"changes/{self.number}"

    def page(self, route: str, **state: str) -> Location:
        return Location(reverse(route, args=[self.cluster.name, self.at]), state)

    @property
    def edits(self) -> list[Edit]:
        return edits_from_json(self.edits_json)

    @property
    def steps(self) -> list[list[Edit]]:
        edits = iter(self.edits)
        return [list(islice(edits, size)) for size in self.step_sizes]

    def note_step_by(self, author: User) -> None:
        """Of the step that was just added."""
        earlier = [self.author_of_step(index) for index in range(len(self.step_sizes) - 1)]
        self.step_authors = [*earlier, author.username]

    def author_of_step(self, index: int) -> str:
        if index < len(self.step_authors):
            return str(self.step_authors[index])
        return " or ".join(sorted(map(str, self.editors.all())))

    @property
    def content(self) -> EvaluatedSpec:
        return evaluate_by_digest(self.digest, lambda: apply_edits(self.base.content.spec, self.edits))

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
        return self.is_open and self.base_id != self.cluster.latest.pk


class Approval(models.Model):
    change = models.ForeignKey(Change, models.PROTECT, related_name="approvals")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    # Of the content that was on the approver's screen.
    digest = models.CharField(max_length=64)
    # Of the content after the last rebase that left the effects as they were.
    rebased_to = models.CharField(max_length=64, blank=True)
    at = models.DateTimeField(auto_now_add=True)
    voided = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"approval by {self.user}"

    @property
    def covers(self) -> str:
        return self.rebased_to or self.digest


class Comment(models.Model):
    change = models.ForeignKey(Change, models.PROTECT, related_name="comments")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    # "" for one on the whole change.
    queue = models.TextField(blank=True)
    text = models.TextField()
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"comment by {self.author}"
