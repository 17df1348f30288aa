"""Adds and deletes a cluster's job lists, and replaces or clears its table of users' groups."""

import hashlib
import json
from collections.abc import Sequence

from django.db import transaction

from queueconf.core.text.words import format_count
from queueconf.core.workloads.jobs import Job
from queueconf.core.workloads.user_groups import UserGroups
from queueconf.evaluation.deferral import outside_transaction
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.clusters.actions import lock_cluster
from queueconf.web.apps.clusters.models import Cluster, Role
from queueconf.web.apps.job_replay.models import GroupTable, JobList, Member, group_table_of, pack_jobs
from queueconf.web.apps.job_replay.run import PlayJobs
from queueconf.web.apps.results.models import Result
from queueconf.web.common.refusals import Stale
from queueconf.web.common.transactions import atomic_action


@atomic_action
def add_job_list(actor: User, cluster: Cluster, name: str, jobs: Sequence[Job]) -> JobList:
    cluster = lock_cluster(actor, cluster, Role.EDITOR)
    packed = outside_transaction(("packed jobs", cluster.pk, name), lambda: pack_jobs(jobs))
    digest = hashlib.sha256(packed).hexdigest()
    if same := cluster.job_lists.filter(name=name, digest=digest).first():
        return same
    record_event(actor, "add-job-list", f"added the list “{name}” of {format_count(len(jobs), 'job')}", cluster=cluster)
    return cluster.job_lists.create(
        name=name,
        size=len(jobs),
        is_recorded=any(job.recorded_queue for job in jobs),
        packed=packed,
        digest=digest,
        added_by=actor,
    )


@transaction.atomic
def delete_job_list(actor: User, cluster: Cluster, number: int) -> None:
    cluster = lock_cluster(actor, cluster, Role.EDITOR)
    if not (job_list := cluster.job_lists.filter(pk=number).first()):
        raise Stale("That list has already been deleted.")
    job_list.delete()
    _forget_replays()
    record_event(actor, "delete-job-list", f"deleted the list “{job_list}”", cluster=cluster)


@transaction.atomic
def replace_groups(actor: User, cluster: Cluster, imported: UserGroups, *, seen: str) -> None:
    _remove_table(actor, cluster, seen)
    digest = hashlib.sha256(json.dumps([imported.groups, sorted(imported.assumed)]).encode()).hexdigest()
    table = GroupTable.objects.create(cluster=cluster, digest=digest, imported_by=actor)
    members = (
        Member(table=table, user=user, group_lines="\n".join(groups), primary_is_assumed=user in imported.assumed)
        for user, groups in imported.groups.items()
    )
    Member.objects.bulk_create(members, batch_size=1000)
    record_event(
        actor, "replace-groups", f"imported the groups of {format_count(len(imported.groups), 'user')}", cluster=cluster
    )


@transaction.atomic
def clear_groups(actor: User, cluster: Cluster, *, seen: str) -> None:
    _remove_table(actor, cluster, seen)
    record_event(actor, "clear-groups", "cleared the table of users' groups", cluster=cluster)


def _remove_table(actor: User, cluster: Cluster, seen: str) -> None:
    table = group_table_of(lock_cluster(actor, cluster, Role.EDITOR))
    if seen != (table.digest if table else ""):
        raise Stale("The table has changed since you loaded the page, so nothing was done. Look, then try again.")
    if table:
        table.delete()
        _forget_replays()


def _forget_replays() -> None:
    """Deletes the stored replays, which name users and groups. Clusters with the same content share theirs."""
    Result.objects.filter(kind=PlayJobs.__name__).delete()
