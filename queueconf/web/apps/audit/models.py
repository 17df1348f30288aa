"""Defines the audit log's models, and `record_event`, through which every action adds to it."""

from collections.abc import Sequence
from typing import Any, NoReturn, TypeVar

from django.db import connection, models

from queueconf.core.changes.impact.excerpts import excerpts
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.values import LoggedValue
from queueconf.web.common.compressed import CompressedTextField

APPEND_ONLY = "The audit log is only ever added to."
_Model = TypeVar("_Model", bound=models.Model)


class AppendOnlyQuerySet(models.QuerySet[_Model]):
    def update(self, **values: Any) -> NoReturn:
        raise TypeError(APPEND_ONLY)

    def delete(self) -> NoReturn:
        raise TypeError(APPEND_ONLY)


class AppendOnly(models.Model):
    """A model whose rows cannot be changed or deleted. The database enforces that too: see triggers.py."""

    objects = AppendOnlyQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        if self.pk is not None:
            raise TypeError(APPEND_ONLY)
        super().save(**options)

    def delete(self, *arguments: Any, **options: Any) -> NoReturn:
        raise TypeError(APPEND_ONLY)


class Event(AppendOnly):
    at = models.DateTimeField(auto_now_add=True)
    # A username and not a foreign key, so that the event stands alone. "" is queueconf itself, or a server command.
    actor = models.CharField(max_length=150, blank=True)
    # The name and hint of the API token that the actor used, if any.
    token = models.CharField(max_length=100, blank=True, default="")
    action = models.CharField(max_length=40)
    # Completes a sentence that starts with the actor.
    summary = models.TextField()
    # What the actor wrote with the action.
    comment = models.TextField(blank=True)
    # The edits that the action made, as JSON. An upload's hold its whole file.
    edits = CompressedTextField(blank=True)
    cluster = models.ForeignKey("clusters.Cluster", models.PROTECT, null=True, related_name="events")
    change_number = models.PositiveIntegerField(null=True)
    # The id of the cluster that this action deleted. The triggers allow deleting only the events of such a cluster.
    purged_cluster = models.BigIntegerField(null=True, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["cluster", "change_number"])]

    def __str__(self) -> str:
        return f"{self.actor or 'queueconf'} {self.summary}"

    @property
    def is_bypass(self) -> bool:
        return self.action == "bypass"


class Value(AppendOnly):
    """One value that an event set or cleared."""

    event = models.ForeignKey(Event, models.PROTECT, related_name="set_values")
    # In words, such as "capacity of root.a".
    subject = models.TextField()
    # The key as the scheduler's file spells it. "" for something that is not a key, such as a variable.
    key = models.TextField(blank=True)
    # None where it was not set. `before` is also None for an event that is older than this table.
    before = models.TextField(null=True)  # noqa: DJ001
    after = models.TextField(null=True)  # noqa: DJ001
    # Nobody set it directly: it changed because a preset or a variable did.
    is_derived = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.subject

    @property
    def whole(self) -> tuple[str | None, str | None]:
        return self.before, self.after

    @property
    def excerpts(self) -> tuple[str | None, str | None]:
        """Returns the values before and after, cut down to the part where they differ."""
        before, after = excerpts(_truncate(self.before, 20_000), _truncate(self.after, 20_000))
        return _truncate(before, 200), _truncate(after, 200)


def record_event(
    actor: User | None, action: str, summary: str, *, values: Sequence[LoggedValue] = (), **fields: Any
) -> None:
    """Adds an event to the log. `summary` completes a sentence that starts with the actor; None is queueconf itself.

    `fields` are the other fields of `Event`, such as `cluster`, `change_number` and `comment`.
    """
    username, token = (actor.username, actor.through_token) if actor else ("", "")
    event = Event.objects.create(actor=username, token=token, action=action, summary=summary, **fields)
    Value.objects.bulk_create((Value(event=event, **value._asdict()) for value in values), batch_size=2000)


def purge_cluster_events(actor: User | None, cluster: models.Model, summary: str) -> None:
    """Deletes the events of a cluster that is being deleted, and adds one to the site's log that says so."""
    record_event(actor, "delete-cluster", summary, purged_cluster=cluster.pk)
    with connection.cursor() as cursor:
        cursor.execute(
            "DELETE FROM audit_value WHERE event_id IN (SELECT id FROM audit_event WHERE cluster_id = %s)", [cluster.pk]
        )
        cursor.execute("DELETE FROM audit_event WHERE cluster_id = %s", [cluster.pk])


def _truncate(text: str | None, longest: int) -> str | None:
    return text[:longest] + "…" if text and len(text) > longest else text
