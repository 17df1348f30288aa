"""A sequence of submissions as one short word of a URL."""

import base64
import zlib
from collections.abc import Sequence

from pydantic import TypeAdapter

from queueconf.core.events import Submission
from queueconf.core.inputs import InputError

# Proxies and servers refuse request lines from about 4,000 characters on.
LONGEST_WORD = 2500
MOST_SUBMISSIONS = 200
_MOST_BYTES = 500_000
_SUBMISSIONS = TypeAdapter(list[Submission])


def encode(submissions: Sequence[Submission]) -> str:
    if not submissions:
        return ""
    data = _SUBMISSIONS.dump_json(list(submissions), exclude_defaults=True)
    word = base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    if len(word) > LONGEST_WORD or len(submissions) > MOST_SUBMISSIONS or len(data) > _MOST_BYTES:
        raise InputError(
            "The sequence would no longer fit in a link. Step back or reset, "
            "or download the file and run a longer list with queueconf simulate."
        )
    return word


def decode(word: str) -> list[Submission]:
    if not word:
        return []
    try:
        data = zlib.decompressobj().decompress(base64.urlsafe_b64decode(word + "=="), _MOST_BYTES)
        submissions = _SUBMISSIONS.validate_json(data)
    except (ValueError, zlib.error):
        raise InputError("The submissions in this link cannot be read. It may have been cut short.") from None
    encode(submissions)  # The same limits hold for a link that was made elsewhere.
    return submissions
