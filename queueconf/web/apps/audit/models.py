from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from django.db import connection, models

from queueconf.core.changes.impact.excerpts import excerpts
from queueconf.web.apps.audit.values import LoggedValue

if TYPE_CHECKING:
    from queueconf.web.apps.accounts.models import User
    from queueconf.web.apps.clusters.models import Cluster

APPEND_ONLY = "The audit log is only ever added to."
_Row = TypeVar("_Row", bound=models.Model)


class AppendOnlyRows(models.QuerySet[_Row]):
    def update(self, **values: Any) -> NoReturn:
        raise TypeError(APPEND_ONLY)

    def delete(self) -> NoReturn:
        raise TypeError(APPEND_ONLY)


class AppendOnly(models.Model):
    """Rows are only ever added, until their cluster is purged. triggers.py has the database insist on it."""

    objects = AppendOnlyRows.as_manager()

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        if self.pk is not None:
            raise TypeError(APPEND_ONLY)
        super().save(**options)

    def delete(self, *arguments: Any, **options: Any) -> NoReturn:
        raise TypeError(APPEND_ONLY)


class Event(AppendOnly):
    """One action that was carried out."""

    at = models.DateTimeField(auto_now_add=True)
    # A name and not a key, so that the record stands alone. "" is queueconf itself, or a command on the server.
    actor = models.CharField(max_length=150, blank=True)
    # The name and hint of the API token that the actor used, if any.
    token = models.CharField(max_length=100, blank=True, default="")
    action = models.CharField(max_length=40)
    # Completes a sentence that starts with the actor.
    summary = models.TextField()
    # What a person wrote with it, or the edits as JSON.
    comment = models.TextField(blank=True)
    edits = models.TextField(blank=True)
    cluster = models.ForeignKey("clusters.Cluster", models.PROTECT, null=True, related_name="events")
    change_number = models.PositiveIntegerField(null=True)
    # The id of the cluster that this action deleted. Only that lets the cluster's events be deleted.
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
    # As the scheduler's file spells it. "" for what is no key, such as a variable.
    key = models.TextField(blank=True)
    # None where it was not set. `before` is also None for an event that is older than this table.
    before = models.TextField(null=True)  # noqa: DJ001
    after = models.TextField(null=True)  # noqa: DJ001
    # It comes from a preset or a variable.
    is_derived = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.subject

    @property
    def whole(self) -> tuple[str | None, str | None]:
        return self.before, self.after

    @property
    def excerpts(self) -> tuple[str | None, str | None]:
        """Before and after, cut to where they differ."""
        before, after = excerpts(_cut(self.before, 20_000), _cut(self.after, 20_000))
        return _cut(before, 200), _cut(after, 200)


def record_event(
    actor: "User | None",
    action: str,
    summary: str,
    *,
    cluster: "Cluster | None" = None,
    change_number: int | None = None,
    comment: str = "",
    edits: str = "",
    values: Sequence[LoggedValue] = (),
) -> None:
    event = _add(actor, action, summary, cluster=cluster, change_number=change_number, comment=comment, edits=edits)
    Value.objects.bulk_create((Value(event=event, **each._asdict()) for each in values), batch_size=2000)


def purge_cluster_events(actor: "User | None", cluster: "Cluster", summary: str) -> None:
    """A part of deleting a cluster for good. Its events go, and one in the site's log says so."""
    _add(actor, "delete-cluster", summary, purged_cluster=cluster.pk)
    with connection.cursor() as cursor:
        cursor.execute(
            "DELETE FROM audit_value WHERE event_id IN (SELECT id FROM audit_event WHERE cluster_id = %s)", [cluster.pk]
        )
        cursor.execute("DELETE FROM audit_event WHERE cluster_id = %s", [cluster.pk])


def _cut(text: str | None, longest: int) -> str | None:
    return text[:longest] + "…" if text and len(text) > longest else text


def _add(actor: "User | None", action: str, summary: str, **fields: Any) -> Event:
    name, token = (actor.username, actor.through_token) if actor else ("", "")
    return Event.objects.create(actor=name, token=token, action=action, summary=summary, **fields)
