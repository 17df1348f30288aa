"""Makes all servers on one PostgreSQL database use one secret key. With two, each would end the other's sessions."""

import os

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.utils.crypto import salted_hmac

from queueconf.web.apps.background.models import HEARTBEAT_TIMEOUT, STARTING_WORKER_ID, Heartbeat, SigningKey
from queueconf.web.apps.background.task_queue import record_heartbeat
from queueconf.web.common import schema


def agree_on_key() -> None:
    """Sets SECRET_KEY to the shared key, or refuses to start with one that differs from a running server's.

    QUEUECONF_SECRET_KEY is never stored. Without it, the key that the first server generated is used by all.
    """
    if connection.vendor != "postgresql":
        return
    with schema.lock():
        agreed = SigningKey.objects.first() or SigningKey()
        is_given = bool(os.environ.get("QUEUECONF_SECRET_KEY"))
        key = agreed.generated if agreed.generated and not is_given else settings.SECRET_KEY
        mark = salted_hmac("queueconf.signing", "mark", secret=key, algorithm="sha256").hexdigest()
        if agreed.mark not in ("", mark) and Heartbeat.live().exists():
            raise ImproperlyConfigured(
                "Another server or worker on this database has a different secret key, so people would keep being "
                "signed out. Give all of them the same QUEUECONF_SECRET_KEY, or none. To change the key, stop them "
                f"all first. One that was killed counts for {HEARTBEAT_TIMEOUT.seconds} seconds more."
            )
        if agreed.mark != mark:
            agreed.generated, agreed.mark = "" if is_given else key, mark
            agreed.save()
        record_heartbeat(STARTING_WORKER_ID)
    settings.SECRET_KEY = key
