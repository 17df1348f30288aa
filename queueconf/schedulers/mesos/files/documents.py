"""Finds the JSON documents in files, and tells which of the master's replies or calls each is."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from typing import Any, NamedTuple

from queueconf.core.text.inputs import JSON_LIMIT, InputError, InputFile
from queueconf.schedulers.mesos.roles import UNSTORABLE, require_storable

INPUT_HELP = (
    "Saved replies of /roles, /weights, GET_QUOTA and /slaves, or UPDATE_WEIGHTS and UPDATE_QUOTA calls, "
    "as several files or one paste."
)
_ADVICE = f"Bring {INPUT_HELP[0].lower()}{INPUT_HELP[1:]}"
_MESOS_KEYS = re.compile(
    rb'"(?:quota_configs|weight_infos|quota_request|get_(?:quota|weights|roles|agents))"\s*:'
    rb'|"slaves"\s*:\s*\[\s*[{\]]|\A[^{\[]{0,2000}\{\s*"(?:roles|infos|configs)"\s*:\s*\[\s*[{\]]'
    rb'|"role"\s*:\s*"[^"\n]{0,1024}"\s*,\s*"(?:weight|guarantees?|limits|force)"'
    rb'|(?:"weight"\s*:[^,{}]{1,40}|[\]}]\s*),\s*"role"\s*:'
)
_STARTS_AS_JSON = re.compile(rb"(\xef\xbb\xbf)?\s*(```\w*\s*|(HTTP/|//|/\*|#)[^{\[]{0,2000})?[{\[]")
_NOT_SPACE = re.compile(r"\S")

Json = dict[str, Any]


class DocumentKind(StrEnum):
    """The replies and calls, in the order in which they are read. Where two disagree, the later wins."""

    STATE = "/state"
    AGENTS = "/slaves"
    ROLES = "/roles"
    WEIGHTS = "/weights"
    QUOTA = "GET_QUOTA"
    OLD_QUOTA_CALL = "SET_QUOTA"
    WEIGHTS_CALL = "UPDATE_WEIGHTS"
    QUOTA_CALL = "UPDATE_QUOTA"


class MesosDocument(NamedTuple):
    kind: DocumentKind
    file: str
    # Its JSON, without the envelope of the v1 API.
    body: Json


QUOTA_CALLS = (DocumentKind.QUOTA_CALL, DocumentKind.OLD_QUOTA_CALL)
_ENVELOPES = {
    "get_agents": DocumentKind.AGENTS,
    "get_roles": DocumentKind.ROLES,
    "get_weights": DocumentKind.WEIGHTS,
    "get_quota": DocumentKind.QUOTA,
    "set_quota": DocumentKind.OLD_QUOTA_CALL,
    "update_weights": DocumentKind.WEIGHTS_CALL,
    "update_quota": DocumentKind.QUOTA_CALL,
}
_KINDS_BY_KEY = {
    "slaves": DocumentKind.AGENTS,
    "roles": DocumentKind.ROLES,
    "weight_infos": DocumentKind.WEIGHTS,
    "configs": DocumentKind.QUOTA,
    "infos": DocumentKind.QUOTA,
    "guarantee": DocumentKind.OLD_QUOTA_CALL,
    "quota_configs": DocumentKind.QUOTA_CALL,
}


def can_read(files: Sequence[InputFile]) -> bool:
    return any(_STARTS_AS_JSON.match(file.data) and _MESOS_KEYS.search(file.data) for file in files)


def non_json_files(files: Sequence[InputFile]) -> list[InputFile]:
    """Returns the files that are not JSON, such as a README beside the replies, unless none is JSON."""
    found = [file for file in files if not (file.name.lower().endswith(".json") or _STARTS_AS_JSON.match(file.data))]
    return found if len(found) < len(files) else []


def documents_in(files: Sequence[InputFile]) -> list[MesosDocument]:
    found: list[MesosDocument] = []
    skipped = non_json_files(files)
    for file in sorted((file for file in files if file not in skipped), key=lambda file: file.name):
        with errors_naming(file.name):
            found += [_classify(document, file.name) for document in _parse_json(file)]
    if not found:
        raise InputError(f"There is nothing to read. {_ADVICE}")
    return sorted(found, key=lambda document: list(DocumentKind).index(document.kind))


@contextmanager
def errors_naming(file: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(error.cause, file=file, line=error.line) from None


def _parse_json(file: InputFile) -> Iterator[object]:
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
    found = dict(pairs)
    if len(found) < len(pairs):
        [(repeated, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"“{json.dumps(repeated)[1:-1]}” is given twice in one object.")
    return found


def _classify(document: object, file: str) -> MesosDocument:
    if isinstance(document, list):
        return MesosDocument(DocumentKind.WEIGHTS, file, {"weight_infos": document})
    body = as_object(document, "The document")
    for envelope, kind in _ENVELOPES.items():
        if envelope in body:
            inner = as_object(body[envelope], envelope)
            return MesosDocument(
                kind, file, as_object(inner.get("status", inner.get("quota_request", inner)), envelope)
            )
    if "slaves" in body and "frameworks" in body:
        return MesosDocument(DocumentKind.STATE, file, body)
    if not body:
        return MesosDocument(DocumentKind.QUOTA, file, body)  # What /quota answers when no role has any.
    for key, kind in _KINDS_BY_KEY.items():
        if key in body:
            return MesosDocument(kind, file, body)
    if "role" in body and body.keys() & {"guarantees", "limits"}:
        return MesosDocument(DocumentKind.QUOTA_CALL, file, {"quota_configs": [body]})
    raise InputError(f"This is no reply or call that tells of roles. {_ADVICE}")


def as_object(value: object, what: str) -> Json:
    if not isinstance(value, dict):
        raise InputError(f"{what} must be a JSON object.")
    _refuse_unstorable("".join(value), what)
    return value


def objects_in(holder: Json, key: str) -> list[Json]:
    """Returns the list of objects under `key`. A missing one is empty, since the master leaves out an empty list."""
    listed = holder.get(key, [])
    if not isinstance(listed, list):
        raise InputError(f"“{key}” must be a list.")
    return [as_object(entry, f"Each entry of “{key}”") for entry in listed]


def text_in(holder: Json, key: str, what: str) -> str:
    """Returns the text under `key`. Numbers are text here too, as they were written."""
    if not isinstance(value := holder.get(key), str):
        raise InputError(f"{what} has no “{key}”." if value is None else f"{what} has a “{key}” of the wrong type.")
    _refuse_unstorable(value, what)
    return value


def role_in(holder: Json, key: str, what: str) -> str:
    return require_storable(text_in(holder, key, what))


def _refuse_unstorable(text: str, what: str) -> None:
    if found := UNSTORABLE.search(text):
        raise InputError(f"{what} holds the character {found[0]!a}, which cannot be stored.")
