"""Reads, adds and prunes the rows of the table of results."""

import logging
from contextlib import suppress
from datetime import timedelta
from typing import Any, TypeVar

from django.db import DatabaseError
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from queueconf.evaluation.packing import pack, unpack
from queueconf.evaluation.work import Lane, Work
from queueconf.web.apps.background.code_version import CODE_VERSION
from queueconf.web.apps.clusters.models import Cluster, Deletion, Revision
from queueconf.web.apps.results.inputs import contents_of, pack_inputs
from queueconf.web.apps.results.models import (
    FAILURE_KEPT,
    UNASKED_KEPT,
    UNFINISHED,
    UNSUCCESSFUL,
    Result,
    ResultState,
    key_of,
)
from queueconf.web.common.transactions import impatient_transaction

logger = logging.getLogger(__name__)

Value = TypeVar("Value")

# For each cluster: how many results are kept besides those about its open changes and its current revisions.
OTHERS_KEPT = 12
# Another version of the code may still be running beside this one for so long.
OTHER_VERSIONS_KEPT = timedelta(hours=1)
_MILLISECONDS_FOR_LOCK = 100


def find(work: Work[Any]) -> Result | None:
    """Returns the work's row, unless that is of a failure which is to be tried again."""
    outdated = Q(state__in=UNSUCCESSFUL, touched_at__lt=timezone.now() - FAILURE_KEPT)
    return Result.objects.filter(~outdated, key=key_of(work)).defer("packed").first()


def read(work: Work[Value]) -> Value | None:
    """Returns None if no result is stored, or none that can be read."""
    packed = Result.objects.filter(key=key_of(work), state=ResultState.DONE).values_list("packed", flat=True).first()
    if packed is None:
        return None
    try:
        return work.from_stored(unpack(bytes(packed)))
    except Exception:
        logger.exception("A stored result cannot be read, so it is worked out again.")
        return None


def count_deletions() -> int:
    """Take this count before asking for a result, and give it to `request` and `compute_and_save`."""
    return Deletion.objects.count()


def request(work: Work[Any], deletions: int) -> bool:
    """Asks the worker for the result, unless someone has. Returns False if the work may be a deleted cluster's.

    It fails rather than wait long for the write lock.
    """
    row = _new_row(work, ResultState.WAITING, pack_inputs(work))
    with impatient_transaction(milliseconds=_MILLISECONDS_FOR_LOCK):
        if _may_quote_deleted_cluster(row, deletions):
            return False
        Result.objects.filter(key=row.key, state__in=UNSUCCESSFUL).delete()
        Result.objects.bulk_create([row], ignore_conflicts=True)
    return True


def ask_again(row: Result) -> None:
    """Notes, every few seconds, that waiting work is still wanted. If that fails and it is dropped, ask anew."""
    now = timezone.now()
    if not row.has_started and now - row.touched_at > UNASKED_KEPT / 3:
        with suppress(DatabaseError), impatient_transaction(milliseconds=_MILLISECONDS_FOR_LOCK):
            Result.objects.filter(key=row.key, state=ResultState.WAITING).update(touched_at=now)


def unfinished() -> QuerySet[Result]:
    """Returns what is running, and then what waits, each the oldest first."""
    rows = Result.objects.filter(state__in=UNFINISHED, code_version=CODE_VERSION).defer("packed")
    name = Cluster.objects.filter(pk=OuterRef("cluster_id")).values("name")
    return rows.annotate(cluster_name=Subquery(name)).order_by("state", "since")


def running_ahead_of(row: Result) -> Result | None:
    """Returns the running work in the lane in which this waits."""
    return unfinished().filter(cluster_id=row.cluster_id, lane=row.lane, state=ResultState.RUNNING).last()


def compute_and_save(work: Work[Value], deletions: int) -> Value:
    """Does the work here. A database that is busy or cannot be written costs only the storing."""
    value = work.compute()
    try:
        row = _new_row(work, ResultState.DONE, pack(work.to_stored(value)))
        with impatient_transaction(milliseconds=_MILLISECONDS_FOR_LOCK):
            if not _may_quote_deleted_cluster(row, deletions):
                updated = ["state", "touched_at", "packed"]
                Result.objects.bulk_create([row], update_conflicts=True, unique_fields=["key"], update_fields=updated)
                prune(row.cluster_id)
    except (DatabaseError, TypeError) as error:
        logger.warning("A result was not stored: %s", error)
    return value


def prune(cluster_id: int) -> None:
    """Deletes a cluster's results about superseded drafts, old revisions and job lists, apart from the newest few."""
    rows = Result.objects.filter(cluster_id=cluster_id).exclude(state__in=UNFINISHED).order_by("-touched_at")
    if len(found := list(rows.only("digests", "lane"))) > OTHERS_KEPT:
        current = current_digests()
        others = [row.key for row in found if row.lane == Lane.REPLAY or not row.is_about(current)]
        Result.objects.filter(key__in=others[OTHERS_KEPT:]).delete()


def prune_all() -> None:
    """Also deletes what other versions of the code left."""
    Result.objects.exclude(code_version=CODE_VERSION).filter(
        touched_at__lt=timezone.now() - OTHER_VERSIONS_KEPT
    ).delete()
    for cluster_id in set(Result.objects.values_list("cluster_id", flat=True)):
        prune(cluster_id)


def _may_quote_deleted_cluster(row: Result, deletions: int) -> bool:
    if row.cluster_id:
        return not Cluster.objects.filter(pk=row.cluster_id).exists()
    return deletions != count_deletions()


def current_digests() -> set[str]:
    """Returns the digests of the latest and the deployed revisions, and of each open change and its base.

    They are of all clusters, since those with equal content share a row, which is filed under the first that asked.
    """
    newest = Revision.objects.filter(cluster=OuterRef("pk")).order_by("-number").values("digest")[:1]
    latest = Cluster.objects.annotate(digest=Subquery(newest)).values_list("digest", flat=True)
    deployed = Revision.objects.filter(deployment__isnull=False).values_list("digest", flat=True)
    unpublished = Cluster.objects.filter(changes__isnull=False, changes__revision=None)
    changes = unpublished.values_list("changes__state", "changes__digest", "changes__base__digest")
    return {*latest, *deployed, *(digest for state, *pair in changes if state != "closed" for digest in pair)}


def _new_row(work: Work[Any], state: ResultState, packed: bytes) -> Result:
    contents = contents_of(work).values()
    return Result(
        key=key_of(work),
        kind=type(work).__name__,
        title=work.title,
        code_version=CODE_VERSION,
        cluster_id=next((each.stored_as.cluster for each in contents if each.stored_as), 0),
        digests=" ".join(each.digest for each in contents),
        lane=work.lane,
        state=state,
        touched_at=timezone.now(),
        packed=packed,
    )
