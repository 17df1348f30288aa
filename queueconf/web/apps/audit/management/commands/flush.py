from typing import Any

from django.core.management.commands import flush
from django.db import connections, transaction

from queueconf.web.apps.audit import triggers


class Command(flush.Command):
    """Django's own, which empties the whole database between tests, and which the log's triggers would refuse."""

    def handle(self, *arguments: Any, **options: Any) -> None:
        connection = connections[options["database"]]
        with transaction.atomic(using=connection.alias):
            triggers.remove(connection)
            super().handle(*arguments, **options)
            triggers.add(connection)
