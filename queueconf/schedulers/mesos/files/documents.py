"""Finds the JSON documents in files, and tells which reply or call each is."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from typing import Any, NamedTuple

from queueconf.core.text.inputs import JSON_LIMIT, InputError, InputFile
from queueconf.schedulers.mesos.roles import UNSTORABLE

ACCEPTS = (
    "Saved replies of /roles, /weights, GET_QUOTA and /slaves, or UPDATE_WEIGHTS and UPDATE_QUOTA calls, "
    "as several files or one paste."
)
_ADVICE = f"Bring {ACCEPTS[0].lower()}{ACCEPTS[1:]}"
_SIGNS = re.compile(
    rb'"(?:quota_configs|weight_infos|quota_request|get_(?:quota|weights|roles|agents))"\s*:'
    rb'|"slaves"\s*:\s*\[\s*[{\]]|\A[^{\[]{0,2000}\{\s*"(?:roles|infos|configs)"\s*:\s*\[\s*[{\]]'
    rb'|"role"\s*:\s*"[^"\n]{0,1024}"\s*,\s*"(?:weight|guarantees?|limits|force)"'
    rb'|(?:"weight"\s*:[^,{}]{1,40}|[\]}]\s*),\s*"role"\s*:'
)
_STARTS_AS_JSON = re.compile(rb"(\xef\xbb\xbf)?\s*(```\w*\s*|(HTTP/|//|/\*|#)[^{\[]{0,2000})?[{\[]")
_NOT_SPACE = re.compile(r"\S")


class Kind(StrEnum):
    """In the order of reading. Where two disagree, the later wins."""

    STATE = "/state"
    AGENTS = "/slaves"
    ROLES = "/roles"
    WEIGHTS = "/weights"
    QUOTA = "GET_QUOTA"
    OLD_QUOTA_CALL = "SET_QUOTA"
    WEIGHTS_CALL = "UPDATE_WEIGHTS"
    QUOTA_CALL = "UPDATE_QUOTA"


class Found(NamedTuple):
    kind: Kind
    file: str
    # Without the envelope of the v1 API.
    body: dict[str, Any]


_ENVELOPES = {
    "get_agents": Kind.AGENTS,
    "get_roles": Kind.ROLES,
    "get_weights": Kind.WEIGHTS,
    "get_quota": Kind.QUOTA,
    "set_quota": Kind.OLD_QUOTA_CALL,
    "update_weights": Kind.WEIGHTS_CALL,
    "update_quota": Kind.QUOTA_CALL,
}
_TELLING_KEYS = {
    "slaves": Kind.AGENTS,
    "roles": Kind.ROLES,
    "weight_infos": Kind.WEIGHTS,
    "configs": Kind.QUOTA,
    "infos": Kind.QUOTA,
    "guarantee": Kind.OLD_QUOTA_CALL,
    "quota_configs": Kind.QUOTA_CALL,
}


def can_read(files: Sequence[InputFile]) -> bool:
    return any(_STARTS_AS_JSON.match(file.data) and _SIGNS.search(file.data) for file in files)


def strays(files: Sequence[InputFile]) -> list[InputFile]:
    """Such as a README beside the replies."""
    found = [x for x in files if not (x.name.lower().endswith(".json") or _STARTS_AS_JSON.match(x.data))]
    return found if len(found) < len(files) else []


def documents_in(files: Sequence[InputFile]) -> list[Found]:
    found: list[Found] = []
    skipped = strays(files)
    for file in sorted((each for each in files if each not in skipped), key=lambda file: file.name):
        with reading(file.name):
            found += [_sorted_out(document, file.name) for document in _parsed(file)]
    if not found:
        raise InputError(f"There is nothing to read. {_ADVICE}")
    return sorted(found, key=lambda each: list(Kind).index(each.kind))


@contextmanager
def reading(file: str) -> Iterator[None]:
    """Names the file in an error."""
    try:
        yield
    except InputError as error:
        raise InputError(error.cause, file=file, line=error.line) from None


def _parsed(file: InputFile) -> Iterator[object]:
    JSON_LIMIT.check(file.data, file.name)
    text = file.text()
    if text.lstrip().startswith("HTTP/"):
        raise InputError("This starts with HTTP headers. Save only the body of the reply.")
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_without_repeats)
    end = 0
    while start := _NOT_SPACE.search(text, end):
        try:
            document, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            is_comment = text.startswith(("//", "/*", "#"), error.pos)
            cause = "it cannot hold comments" if is_comment else error.msg.removesuffix(" at")
            raise InputError(f"This is not valid JSON: {cause}.", line=error.lineno) from None
        except RecursionError:
            raise InputError("This JSON is nested too deeply.") from None
        yield document


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(found := dict(pairs)) < len(pairs):
        [(repeated, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"“{json.dumps(repeated)[1:-1]}” is given twice in one object.")
    return found


def _sorted_out(document: object, file: str) -> Found:
    if isinstance(document, list):
        return Found(Kind.WEIGHTS, file, {"weight_infos": document})
    body = as_object(document, "The document")
    for envelope, kind in _ENVELOPES.items():
        if envelope in body:
            inner = as_object(body[envelope], envelope)
            return Found(kind, file, as_object(inner.get("status", inner.get("quota_request", inner)), envelope))
    if "slaves" in body and "frameworks" in body:
        return Found(Kind.STATE, file, body)
    if not body:
        return Found(Kind.QUOTA, file, body)  # What /quota answers when no role has any.
    for key, kind in _TELLING_KEYS.items():
        if key in body:
            return Found(kind, file, body)
    if "role" in body and body.keys() & {"guarantees", "limits"}:
        return Found(Kind.QUOTA_CALL, file, {"quota_configs": [body]})
    raise InputError(f"This is no reply or call that tells of roles. {_ADVICE}")


def as_object(value: object, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{what} must be a JSON object.")
    _require_storable("".join(value), what)
    return value


def objects(holder: dict[str, Any], key: str) -> list[dict[str, Any]]:
    """The master leaves out a list that is empty."""
    listed = holder.get(key, [])
    if not isinstance(listed, list):
        raise InputError(f"“{key}” must be a list.")
    return [as_object(each, f"Each entry of “{key}”") for each in listed]


def text_in(holder: dict[str, Any], key: str, what: str) -> str:
    """Numbers are text here too, as they were written."""
    if not isinstance(value := holder.get(key), str):
        raise InputError(f"{what} has no “{key}”." if value is None else f"{what} has a “{key}” of the wrong type.")
    _require_storable(value, what)
    return value


def _require_storable(text: str, what: str) -> None:
    if found := UNSTORABLE.search(text):
        raise InputError(f"{what} holds the character {found[0]!a}, which cannot be stored.")
