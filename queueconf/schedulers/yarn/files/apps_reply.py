"""Reads the jobs from a saved reply of /ws/v1/cluster/apps, in JSON or XML."""

import json
import re
from typing import Any

from lxml import etree
from pydantic import Field

from queueconf.core.spec.document import Document
from queueconf.core.text.inputs import JSON_LIMIT, InputError, InputFile
from queueconf.core.workloads.jobs import Job
from queueconf.core.workloads.submissions import MAX_SUBMISSIONS
from queueconf.schedulers.yarn.files.scheduler_reply import as_list
from queueconf.schedulers.yarn.hadoop_xml import xmlfile

SOURCE = "/ws/v1/cluster/apps"
_MAX_NAME_LENGTH = 1024
_YEAR_3000 = 32_503_680_000_000


class _App(Document):
    """The fields of Hadoop's AppInfo that a replay needs."""

    id: str = ""
    user: str = Field(min_length=1, max_length=256)
    name: str = ""
    queue: str = Field(min_length=1, max_length=1024)
    tags: str = Field("", alias="applicationTags", max_length=100_000)
    label: str = Field("", alias="amNodeLabelExpression", max_length=256)
    # Both times are 0 if the user who saved the reply may not view the application.
    started: int = Field(0, alias="startedTime", ge=0, le=_YEAR_3000)
    finished: int = Field(0, alias="finishedTime", ge=0, le=_YEAR_3000)


_FIELDS = {field.alias or name for name, field in _App.model_fields.items()}


def read_applications(file: InputFile) -> list[Job] | None:
    """Returns the jobs in the order that they started, or None if the file is neither XML nor such a JSON reply."""
    if xmlfile.is_xml(file):
        entries = _from_xml(file)
    elif re.match(r'\s*\{\s*"apps?"\s*:', text := file.text()):
        entries = _from_json(file, text)
    else:
        return None
    if not entries:
        raise InputError("The reply holds no applications.", file=file.name)
    if len(entries) > MAX_SUBMISSIONS:
        raise InputError(f"The reply is past the limit of {MAX_SUBMISSIONS:,} applications.", file=file.name)
    apps = (
        _App.from_input(entry, file=f"{file.name}, application {number}") for number, entry in enumerate(entries, 1)
    )
    # The ResourceManager lists them in no order. The number that ends an id has four digits or more.
    ordered = sorted((app.started, len(app.id), app.id, index, _to_job(app)) for index, app in enumerate(apps))
    return [job for *_, job in ordered]


def _to_job(app: _App) -> Job:
    return Job(
        app.user,
        # A client that shortens a name can leave half of a surrogate pair.
        application=app.name[:_MAX_NAME_LENGTH].encode(errors="replace").decode(),
        tags=tuple(filter(None, app.tags.split(","))),
        label=app.label,
        recorded_queue=app.queue,
        started=app.started,
        finished=app.finished,
    )


def _from_xml(file: InputFile) -> list[Any]:
    root = xmlfile.parse(file)
    if root.tag not in ("apps", "app"):
        raise InputError(f"This XML is not a reply of {SOURCE}.", file=file.name)
    return [
        {
            str(child.tag): (child.text or "").strip()
            for child in app.iterchildren(etree.Element)
            if child.tag in _FIELDS
        }
        for app in root.iter("app")
    ]


def _from_json(file: InputFile, text: str) -> list[Any]:
    JSON_LIMIT.check(file.data, file.name)
    try:
        found = json.loads(text, strict=False, object_hook=_keep_used_fields, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise InputError(
            f"This is not valid JSON, or it was cut short: {error.msg.removesuffix(' at')}.",
            file=file.name,
            line=error.lineno,
        ) from None
    except RecursionError:
        raise InputError(f"This is nested too deeply for a reply of {SOURCE}.", file=file.name) from None
    for wrapper in ("apps", "app"):
        found = found.get(wrapper, found) if isinstance(found, dict) else found
    return as_list(found)


def _keep_used_fields(entry: dict[str, Any]) -> dict[str, Any]:
    """Drops the other fields while the file is being parsed, since they take most of the memory."""
    return {name: value for name, value in entry.items() if name in ("apps", "app") or (name in _FIELDS and value)}
