"""Overrides Django's `flush`, which empties the database between tests, and which the log's triggers would refuse."""

from typing import Any

from django.core.management.commands import flush
from django.db import connections, transaction

from queueconf.web.apps.audit import triggers


class Command(flush.Command):
    """Removes the triggers, flushes, and adds them again."""

    def handle(self, *arguments: Any, **options: Any) -> None:
        connection = connections[options["database"]]
        with transaction.atomic(using=connection.alias):
            triggers.remove(connection)
            super().handle(*arguments, **options)
            triggers.add(connection)
