"""Erases a deleted cluster: its rows, the tasks and messages that may quote it, and the database's free pages."""

import logging
from typing import Any

from django.contrib.messages.storage.session import SessionStorage
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import DatabaseError, connection, models
from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult

from queueconf.web.apps.changes.actions.rebasing import rebase_in_review
from queueconf.web.apps.clusters.access import clear_caches_after_deletion
from queueconf.web.apps.clusters.models import Cluster, Deletion
from queueconf.web.apps.live.apply_worker import advance_apply
from queueconf.web.apps.notices.models import Delivery, Notice
from queueconf.web.apps.notices.tasks import deliver, schedule_emails
from queueconf.web.apps.results.models import Result

logger = logging.getLogger(__name__)


def delete_content(cluster: Cluster) -> None:
    """Deletes the cluster and all that refers to it. Its audit events must have been purged first."""
    _delete_tasks(cluster)
    # Those of all clusters, since two with the same content share their results.
    Result.objects.all().delete()
    _drop_unread_messages()
    _delete_with_dependents(Cluster.objects.filter(pk=cluster.pk))


def compact_after_deletions() -> bool:
    """Vacuums the database if a deletion still needs that, and returns whether none does any more.

    It must run outside a transaction.
    """
    clear_caches_after_deletion()
    waiting = list(Deletion.objects.filter(is_compacted=False).values_list("pk", flat=True))
    try:
        if waiting:
            # Work that was running during the deletion may have stored one since.
            Result.objects.all().delete()
        if waiting and not _compact():
            return False
    except DatabaseError as error:
        logger.error("The database's files may still hold a deleted cluster, and could not be compacted: %s", error)
        return False
    Deletion.objects.filter(pk__in=waiting).update(is_compacted=True)
    return True


def rows_by_task_path(cluster: Cluster) -> dict[str, "models.QuerySet[Any]"]:
    """Returns, for each kind of background task, the cluster's rows whose id can be its first argument."""
    return {
        rebase_in_review.module_path: cluster.changes.all(),
        advance_apply.module_path: cluster.applies.all(),
        schedule_emails.module_path: Notice.objects.filter(cluster=cluster),
        deliver.module_path: Delivery.objects.filter(notice__cluster=cluster),
    }


def _delete_tasks(cluster: Cluster) -> None:
    """Deletes the cluster's tasks, since a traceback may quote it. A running task holds only ids, and must stay."""
    for path, rows in rows_by_task_path(cluster).items():
        ids = set(map(str, rows.values_list("pk", flat=True)))
        tasks = DBTaskResult.objects.filter(task_path=path).exclude(status=TaskResultStatus.RUNNING)
        for pk, arguments in tasks.values_list("pk", "args_kwargs"):
            if str(arguments["args"][0]) in ids:
                DBTaskResult.objects.filter(pk=pk).delete()


def _drop_unread_messages() -> None:
    """Drops the flash messages of all sessions, since a message does not say which cluster it is about."""
    for session in Session.objects.all():
        data = session.get_decoded()
        if data.pop(SessionStorage.session_key, None):
            Session.objects.filter(pk=session.pk).update(session_data=SessionStore().encode(data))


def _delete_with_dependents(rows: "models.QuerySet[Any]") -> None:
    """Deletes the rows after all that refer to them, which Django would not do: most foreign keys here are PROTECT."""
    for relation in rows.model._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel):
            dependents = models.QuerySet[Any](relation.field.model).filter(**{f"{relation.field.name}__in": rows})
            if dependents.exists():
                _delete_with_dependents(dependents)
    rows.only("pk").delete()


def _compact() -> bool:
    """Vacuums the database. Returns False if SQLite was too busy to finish."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # The planner's statistics hold samples of the values.
            cursor.execute("VACUUM (ANALYZE)")
            return True
        # Free pages keep old rows, and so does the write-ahead log, which cannot be emptied while a backup reads it.
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        is_busy = cursor.fetchone()[0]
        return not is_busy
