"""Defines the models for the deployed mark and for uploaded live files."""

from django.db import models

from queueconf.core.spec.model import Spec
from queueconf.core.variables.expressions import escape_jinja
from queueconf.evaluation.evaluated_spec import EvaluatedSpec, evaluate_spec
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.clusters.models import Cluster, Revision


class Deployment(models.Model):
    """The mark by which an admin says which revision the cluster runs. Earlier marks are in the audit log."""

    cluster = models.OneToOneField(Cluster, models.CASCADE, related_name="+")
    revision = models.OneToOneField(Revision, models.PROTECT, related_name="deployment")
    # The revision that had the mark before, to which the way back leads.
    previous = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+")
    marked_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    marked_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"deployment of {self.revision}"


class LiveFileManager(models.Manager["LiveFile"]):
    def get_queryset(self) -> "models.QuerySet[LiveFile]":
        return super().get_queryset().defer("spec_json")


class LiveFile(models.Model):
    """A configuration copied from the running scheduler, to plan a rollout from. It is not a revision."""

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="live_files")
    name = models.CharField(max_length=255)
    # As imported, so without secrets. The uploaded bytes are not kept.
    spec_json = models.TextField()
    # Whether a scheduler snapshot came with it.
    has_reply = models.BooleanField()
    uploaded_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    uploaded_at = models.DateTimeField(auto_now_add=True)

    objects = LiveFileManager()

    def __str__(self) -> str:
        return self.name

    def evaluate_like(self, target: EvaluatedSpec) -> EvaluatedSpec:
        """Evaluates the file with the target's version, nodes and site keys, which a scheduler's file lacks."""
        site = target.tree.composition.plain.site
        if site:
            site = site.model_copy(update={"set": {name: escape_jinja(text) for name, text in site.set.items()}})
        shared = {"version": target.spec.version, "nodes": target.spec.nodes, "site": site}
        return evaluate_spec(Spec.from_json(self.spec_json).model_copy(update=shared))
