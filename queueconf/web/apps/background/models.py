from datetime import timedelta

from django.db import models
from django.utils import timezone

HEARTBEAT_INTERVAL = timedelta(seconds=20)
# Long enough for a beat that waits for SQLite's write lock, and then for another.
HEARTBEAT_TIMEOUT = timedelta(seconds=90)

# Stands in for the worker of an instance that is starting, until any worker has beaten.
STARTING_WORKER_ID = "starting"


class Heartbeat(models.Model):
    """A worker's sign of life."""

    worker_id = models.CharField(max_length=64, primary_key=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"worker {self.worker_id}"

    @classmethod
    def live(cls) -> "models.QuerySet[Heartbeat]":
        return cls.objects.filter(at__gt=timezone.now() - HEARTBEAT_TIMEOUT)


class SigningKey(models.Model):
    """The one row that tells which secret key the instances on a PostgreSQL database use."""

    # "" where they are given one.
    generated = models.TextField(blank=True)
    # Recognises the key without giving it away.
    mark = models.CharField(max_length=64)

    def __str__(self) -> str:
        return "the signing key"
