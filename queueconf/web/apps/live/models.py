"""Defines the models for a cluster's connection, with its last reading, and for applies."""

import hashlib
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django_tasks import default_task_backend
from django_tasks.exceptions import TaskResultDoesNotExist

from queueconf.core.protocols.capabilities import Connects, require
from queueconf.core.protocols.live import ClusterError, ClusterReading, Connector, Endpoint, Procedure, ProcedureStep
from queueconf.evaluation import cache
from queueconf.schedulers.registry import SCHEDULERS
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.models import Cluster, Revision
from queueconf.web.common.environment import data_dir
from queueconf.web.common.refusals import Refused

# Applying and adopting need a reading younger than this, since dynamic queues come and go.
MAX_READING_AGE = timedelta(minutes=10)


def connector_of(cluster: Cluster) -> Connector:
    return require(SCHEDULERS[cluster.scheduler], Connects).connector


def passwords_file() -> Path:
    """Returns the file that holds the passwords for Basic authentication, which are kept out of the database."""
    return data_dir() / "cluster-passwords.toml"


class Connection(models.Model):
    """How to reach a cluster, and what it last answered. It holds no secret."""

    cluster = models.OneToOneField(Cluster, models.CASCADE, related_name="+")
    # One on each line.
    addresses = models.TextField()
    kerberos = models.BooleanField()
    # Whether to use Basic authentication.
    basic = models.BooleanField(default=False)
    user = models.CharField(max_length=150, blank=True)
    # The certificates of the CAs to trust, as PEM.
    authorities = models.TextField(blank=True)
    timeout = models.PositiveSmallIntegerField()

    reading_json = models.TextField(blank=True)
    reading_digest = models.CharField(max_length=64, blank=True)
    read_at = models.DateTimeField(null=True)
    # Why the last attempt failed, if it did.
    problem = models.TextField(blank=True)
    tried_at = models.DateTimeField(null=True)
    # A digest of the last outcome that was audited, so that an unattended reading does not log it again.
    audited = models.CharField(max_length=64, blank=True)
    # The change that adopted the drift, and the digest of that drift.
    adoption = models.ForeignKey(Change, models.SET_NULL, null=True, related_name="+")
    adopted = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return " and ".join(self.endpoint.addresses)

    @classmethod
    def for_cluster(cls, cluster: Cluster) -> "Connection | None":
        return cls.objects.filter(cluster=cluster).select_related("cluster").first()

    @property
    def endpoint(self) -> Endpoint:
        addresses, passwords = tuple(self.addresses.split()), passwords_file() if self.basic else None
        return Endpoint(addresses, self.user, self.kerberos, self.authorities, self.timeout, passwords)

    @property
    def reading(self) -> ClusterReading | None:
        if not self.reading_json:
            return None
        return cache.get(
            ("reading", self.reading_digest),
            lambda: ClusterReading.model_validate_json(self.reading_json),
            lambda _: 5 * len(self.reading_json),
        )

    @property
    def is_fresh(self) -> bool:
        return self.read_at is not None and not self.problem and timezone.now() - self.read_at < MAX_READING_AGE

    def set_attempt(self, at: datetime, outcome: ClusterReading | ClusterError) -> dict[str, object]:
        """Sets the fields that record an attempt to read the cluster, and returns them for `save_attempt`."""
        fields: dict[str, object] = {"tried_at": at, "problem": ""}
        if isinstance(outcome, ClusterError):
            fields["problem"] = str(outcome)
        else:
            text = outcome.model_dump_json(exclude_defaults=True)
            fields |= {"reading_json": text, "reading_digest": hashlib.sha256(text.encode()).hexdigest(), "read_at": at}
        for name, value in fields.items():
            setattr(self, name, value)
        return fields

    def save_attempt(self, **fields: object) -> None:
        """Stores the fields, unless a later attempt is stored already, or the connection was replaced."""
        Connection.objects.filter(pk=self.pk).exclude(tried_at__gt=self.tried_at).update(**fields)


class ApplyState(models.TextChoices):
    RUNNING = "running"
    # Asked to stop after a step was sent, which is still to be read back.
    STOPPING = "stopping"
    # Something went wrong, and an admin must resume or stop it.
    PAUSED = "paused"
    STOPPED = "stopped"
    DONE = "done"


OPEN_STATES = (ApplyState.RUNNING, ApplyState.STOPPING, ApplyState.PAUSED)
ACTIVE_STATES = (ApplyState.RUNNING, ApplyState.STOPPING)


class StepProgress(models.TextChoices):
    """How far the current step has got. It is stored before the request, so that a worker can die at any point."""

    NOT_YET = "not-yet"
    UNANSWERED = "unanswered"
    ACCEPTED = "accepted"
    # The cluster shows the step's keys, and the apply waits for the standbys to be restarted.
    READ_BACK = "read-back"


# The step has been sent, and not yet read back.
IN_FLIGHT = (StepProgress.UNANSWERED, StepProgress.ACCEPTED)


class ApplyManager(models.Manager["Apply"]):
    def get_queryset(self) -> "models.QuerySet[Apply]":
        return super().get_queryset().defer("procedure_json")

    def refuse_if_open(self, message: str) -> None:
        """Raises Refused if an apply is not over. The message may name it as {apply}, and its target as {revision}."""
        if apply := self.filter(state__in=OPEN_STATES).first():
            raise Refused(message.format(apply=f"Apply {apply.number}", revision=apply.revision))


class Apply(models.Model):
    """One attempt to take a running cluster to a revision, by sending the steps of a stored procedure."""

    cluster = models.ForeignKey(Cluster, models.PROTECT, related_name="applies")
    number = models.PositiveIntegerField()
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    procedure_json = models.TextField()
    started_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    started_at = models.DateTimeField(auto_now_add=True)
    # Whoever started or last resumed it. It goes on only while they are an admin of the cluster.
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")

    state = models.CharField(max_length=20, choices=ApplyState, default=ApplyState.RUNNING)
    steps_done = models.PositiveIntegerField(default=0)
    sending = models.CharField(max_length=20, choices=StepProgress, default=StepProgress.NOT_YET)
    # While the step waits for the standbys: when each had started, and whether an admin says that they were restarted.
    standby_starts = models.JSONField(null=True)
    is_vouched_for = models.BooleanField(default=False)
    # What it waits for, or why it paused or stopped.
    remark = models.TextField(blank=True)
    step_since = models.DateTimeField(default=timezone.now)
    unreachable_since = models.DateTimeField(null=True)
    # Counts the tasks queued for it. Only the latest may act, so that one which runs twice or late does no harm.
    turn = models.PositiveIntegerField(default=0)
    task_id = models.CharField(max_length=64, blank=True)
    changed_at = models.DateTimeField(auto_now=True)

    objects = ApplyManager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["cluster", "number"], name="apply_number"),
            models.UniqueConstraint(fields=["cluster"], condition=Q(state__in=OPEN_STATES), name="one_apply_at_a_time"),
        ]

    def __str__(self) -> str:
        return f"apply {self.number}"

    def get_absolute_url(self) -> str:
        return f"{reverse('live-progress', args=[self.cluster.name])}?apply={self.number}"

    @classmethod
    def open_on(cls, cluster: Cluster) -> "Apply | None":
        return cls.objects.filter(cluster=cluster, state__in=OPEN_STATES).first()

    @cached_property
    def procedure(self) -> Procedure:
        return Procedure.model_validate_json(self.procedure_json)

    @property
    def step(self) -> int:
        """Returns the number of the step that is under way, counting from 1."""
        return self.steps_done + 1

    @property
    def awaits_standbys(self) -> bool:
        return self.is_open and self.sending == StepProgress.READ_BACK

    @property
    def unfinished_step(self) -> ProcedureStep | None:
        """Returns the current step, if it has begun and needs the standbys to be restarted."""
        if self.steps_done == len(self.procedure.moves):
            return None
        step = self.procedure.moves[self.steps_done]
        is_begun = self.sending != StepProgress.NOT_YET or not step.payload
        return step if step.standbys and is_begun else None

    @property
    def is_open(self) -> bool:
        return self.state in OPEN_STATES

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE_STATES

    @property
    def is_stalled(self) -> bool:
        """Returns whether it should be running but no task will go on with it, as after one failed or was lost."""
        try:
            return self.is_active and default_task_backend.get_result(self.task_id).status == "FAILED"
        except TaskResultDoesNotExist:
            return True

    @property
    def is_under_way(self) -> bool:
        return self.is_active and not self.is_stalled
