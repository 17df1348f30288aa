"""Background work on changes."""

from contextlib import suppress

from django_tasks import task

from queueconf.web.apps.changes.actions.rebasing import rebase_unattended
from queueconf.web.apps.changes.models import UNDER_REVIEW, Change
from queueconf.web.apps.clusters.models import Revision
from queueconf.web.common.refusals import ReadOnly


@task()
def rebase_in_review(change_id: int, revision_id: int) -> None:
    # The cluster may have been archived or deleted since.
    change = Change.objects.select_related("cluster").filter(pk=change_id).first()
    revision = Revision.objects.filter(pk=revision_id).first()
    if change and revision:
        with suppress(ReadOnly):
            rebase_unattended(change, revision)


def rebase_others(revision: Revision) -> None:
    """Not the drafts: whoever is editing one would find their open forms out of date."""
    for pk in revision.cluster.changes.filter(state__in=UNDER_REVIEW).order_by("pk").values_list("pk", flat=True):
        rebase_in_review.enqueue(pk, revision.pk)
