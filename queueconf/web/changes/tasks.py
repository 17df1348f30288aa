"""Background work on changes."""

from contextlib import suppress

from django.core.exceptions import ObjectDoesNotExist
from django_tasks import task

from queueconf.web.changes.actions.rebasing import rebase_unattended
from queueconf.web.changes.models import UNDER_REVIEW, Change
from queueconf.web.clusters.models import Revision
from queueconf.web.refusals import ReadOnly


@task()
def rebase_in_review(change_id: int, revision_id: int) -> None:
    # The cluster may have been archived or deleted since.
    with suppress(ReadOnly, ObjectDoesNotExist):
        rebase_unattended(Change.objects.get(pk=change_id), Revision.objects.get(pk=revision_id))


def rebase_others(revision: Revision) -> None:
    """Not the drafts: whoever is editing one would find their open forms out of date."""
    for pk in revision.cluster.changes.filter(state__in=UNDER_REVIEW).order_by("pk").values_list("pk", flat=True):
        rebase_in_review.enqueue(pk, revision.pk)
