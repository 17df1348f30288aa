"""Fills in the groups of a user whom someone has only named."""

from django.contrib import messages
from django.http import HttpRequest

from queueconf.core.spec.events import Submission
from queueconf.core.text.words import format_list
from queueconf.core.workloads.submissions import notes_on_spaced_groups
from queueconf.web.apps.clusters.models import Cluster
from queueconf.web.apps.job_replay.group_lookup import group_table_of, groups_of


def with_groups(request: HttpRequest, cluster: Cluster, job: Submission) -> Submission:
    """Where none were typed, those of the table. The page says so."""
    for note in notes_on_spaced_groups([job.groups]):
        messages.success(request, note)
    if job.groups or group_table_of(cluster) is None:
        return job
    groups = groups_of(cluster, job.user)
    if groups is None:
        messages.warning(request, f"{job.user} is not in the table of users' groups, so is taken to have none.")
    else:
        messages.success(request, f"The table of users' groups gives {job.user}: {format_list(groups, 10) or 'none'}.")
    return job.model_copy(update={"groups": groups or ()})
