"""Packs a sequence of events into one query parameter, so that the server keeps no state and the URL can be shared."""

import base64
import zlib
from collections.abc import Sequence

from pydantic import TypeAdapter

from queueconf.core.spec.events import Event
from queueconf.core.spec.model import MAX_EVENTS
from queueconf.core.text.inputs import InputError

# Proxies and servers refuse request lines from about 4,000 characters on.
LONGEST_ENCODING = 2500
_MAX_JSON_BYTES = 500_000
_EVENTS = TypeAdapter(list[Event])


def encode(events: Sequence[Event]) -> str:
    """Raises InputError for a sequence that is too long."""
    if not events:
        return ""
    data = _EVENTS.dump_json(list(events), exclude_defaults=True)
    encoded = base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    if len(encoded) > LONGEST_ENCODING or len(events) > MAX_EVENTS or len(data) > _MAX_JSON_BYTES:
        raise InputError(
            "The sequence would no longer fit in a link. Step back or reset, or run a longer list under “Replay jobs”."
        )
    return encoded


def decode(encoded: str) -> list[Event]:
    if not encoded:
        return []
    try:
        data = zlib.decompressobj().decompress(base64.urlsafe_b64decode(encoded + "=="), _MAX_JSON_BYTES)
        events = _EVENTS.validate_json(data)
    except (ValueError, zlib.error):
        raise InputError("The submissions in this link cannot be read. It may have been cut short.") from None
    encode(events)  # The same limits hold for a link that was made elsewhere.
    return events
