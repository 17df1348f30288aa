from django.db import models

from queueconf.core.spec.model import Spec
from queueconf.core.variables.expressions import escape_jinja
from queueconf.evaluation.evaluated_spec import EvaluatedSpec, evaluate_spec
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.clusters.models import Cluster, Revision


class Deployment(models.Model):
    """An admin's word on which revision the cluster runs. Earlier marks are in the audit log."""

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
    """What someone took from the running scheduler, to plan from. It is no revision, and can be deleted."""

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="live_files")
    name = models.CharField(max_length=255)
    # As imported, so without secrets. The uploaded bytes are not kept.
    spec_json = models.TextField()
    has_reply = models.BooleanField()
    uploaded_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    uploaded_at = models.DateTimeField(auto_now_add=True)

    objects = LiveFileManager()

    def __str__(self) -> str:
        return self.name

    def evaluate_like(self, target: EvaluatedSpec) -> EvaluatedSpec:
        """A scheduler's file says nothing of its version, nodes and site, so those are the target's."""
        site = target.tree.composition.plain.site
        if site:
            site = site.model_copy(update={"set": {name: escape_jinja(text) for name, text in site.set.items()}})
        shared = {"version": target.spec.version, "nodes": target.spec.nodes, "site": site}
        return evaluate_spec(Spec.from_json(self.spec_json).model_copy(update=shared))
