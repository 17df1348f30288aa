"""Defines the table of results. It is disposable: any row can be made again, and no backup holds one."""

import hashlib
from datetime import timedelta
from typing import Any

from django.db import models
from django.utils import timezone

from queueconf.evaluation.work import Lane, Work
from queueconf.web.apps.background.code_version import CODE_VERSION

# The worker touches what it is running more often than this. What it has not touched is started again.
LEASE = timedelta(seconds=20)
# A failure is shown for this long, and the work is then tried again if someone asks.
FAILURE_KEPT = timedelta(minutes=1)
# Waiting work about no current content is dropped once nobody has asked for it for this long.
UNASKED_KEPT = timedelta(seconds=10)


class ResultState(models.TextChoices):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    # The work raised InputError, whose message is in `error`.
    REFUSED = "refused"
    FAILED = "failed"
    # The worker could not store the result, so whoever needs it does the work.
    NOT_STORED = "not-stored"


UNFINISHED = (ResultState.WAITING, ResultState.RUNNING)
UNSUCCESSFUL = (ResultState.REFUSED, ResultState.FAILED)


class Result(models.Model):
    """The result of one piece of work, and until there is one, the request to the worker for it."""

    key = models.CharField(max_length=64, primary_key=True)
    kind = models.CharField(max_length=40)
    title = models.TextField(default="")
    code_version = models.CharField(max_length=16)
    # No foreign key, which would wait for the lock that an action holds on the cluster. 0 if it is not known.
    cluster_id = models.BigIntegerField()
    # Those of the specs that it is about, with spaces between them.
    digests = models.TextField()
    lane = models.CharField(max_length=10, default=Lane.OTHER.value)
    state = models.CharField(max_length=10, choices=ResultState, db_index=True)
    # When it began to wait, or to run.
    since = models.DateTimeField(default=timezone.now)
    starts = models.PositiveSmallIntegerField(default=0)
    # The fraction that is done, for work that can tell.
    progress = models.FloatField(null=True)
    error = models.TextField(blank=True)
    # While it waits, when it was last asked for. While it runs, when its worker was last seen.
    touched_at = models.DateTimeField()
    # The work's inputs until it is done, and then its result.
    packed = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.kind} {self.key[:12]}"

    @property
    def has_started(self) -> bool:
        return self.state != ResultState.WAITING

    def is_about(self, digests: set[str]) -> bool:
        """Returns whether all of its specs are among these."""
        return digests.issuperset(self.digests.split())


def key_of(work: Work[Any]) -> str:
    return hashlib.sha256(ascii((CODE_VERSION, work.key)).encode()).hexdigest()
