"""Defines the models through which the processes that share a database know of each other."""

from datetime import timedelta

from django.db import models
from django.utils import timezone

HEARTBEAT_INTERVAL = timedelta(seconds=20)
# A worker that is silent for longer counts as dead. It allows for two beats that wait for SQLite's write lock.
HEARTBEAT_TIMEOUT = timedelta(seconds=90)

# The id under which a server that is starting records a heartbeat, until some worker records its own.
STARTING_WORKER_ID = "starting"


class Heartbeat(models.Model):
    worker_id = models.CharField(max_length=64, primary_key=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"worker {self.worker_id}"

    @classmethod
    def live(cls) -> "models.QuerySet[Heartbeat]":
        return cls.objects.filter(at__gt=timezone.now() - HEARTBEAT_TIMEOUT)


class SigningKey(models.Model):
    """The one row that records which secret key the servers on a PostgreSQL database use."""

    # The key that the first server generated, or "" if they get theirs from QUEUECONF_SECRET_KEY.
    generated = models.TextField(blank=True)
    # An HMAC that identifies the key without giving it away.
    mark = models.CharField(max_length=64)

    def __str__(self) -> str:
        return "the signing key"
