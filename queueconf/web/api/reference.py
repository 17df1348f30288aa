"""The OpenAPI document, arranged for a page that needs no script and no looser content security policy."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import format_html, format_html_join
from django.views.decorators.http import require_safe

from queueconf.web.api.openapi import openapi_document

Schema = dict[str, Any]
_LIMITS = {"minimum": "from", "maximum": "up to", "maxLength": "length up to", "maxItems": "items up to"}


class Row(NamedTuple):
    name: str
    type: str
    is_required: bool
    description: str
    limits: str


class Entry(NamedTuple):
    method: str
    path: str
    details: Schema
    scope: str
    role: str
    parameters: list[Row]
    # The media type of the request's body, and its fields.
    takes: str
    fields: list[Row]
    status: str
    gives: str

    @property
    def short_path(self) -> str:
        return re.sub(r"^/api/v1(/clusters/\{cluster\}(?=/))?", lambda found: "…" * bool(found[1]), self.path)


def sections(document: Schema) -> dict[str, Any]:
    schemas = document["components"]["schemas"]
    subjects: dict[str, list[Entry]] = {each["name"]: [] for each in document["tags"]}
    for path, methods in document["paths"].items():
        for method, details in methods.items():
            subjects[details["tags"][0]].append(_entry(method, path, details, schemas))
    shapes = [(name, each.get("description", ""), list(_rows(each))) for name, each in sorted(schemas.items())]
    return {"subjects": subjects, "shapes": [each for each in shapes if each[2]]}


def _entry(method: str, path: str, details: Schema, schemas: Schema) -> Entry:
    takes, body = next(iter(details.get("requestBody", {}).get("content", {}).items()), ("", {"schema": {}}))
    status, reply = next(iter(details["responses"].items()))
    (given,) = reply["content"].values()
    return Entry(
        method.upper(),
        path,
        details,
        details["x-scope"],
        details["x-role"],
        [_row(each["name"], each["schema"], each["required"]) for each in details["parameters"]],
        takes,
        list(_rows(schemas.get(_named(body["schema"]), body["schema"]))),
        str(status),
        _type(given["schema"]),
    )


def _rows(schema: Schema) -> Iterator[Row]:
    for name, each in schema.get("properties", {}).items():
        yield _row(name, each, name in schema.get("required", ()))


def _row(name: str, schema: Schema, is_required: bool) -> Row:
    limits = [f"{words} {schema[key]:,}" for key, words in _LIMITS.items() if key in schema]
    limits += [f"{json.dumps(schema['default'])} by default"] if schema.get("default") else []
    return Row(name, _type(schema), is_required, schema.get("description", ""), ", ".join(limits))


def _named(schema: Schema) -> str:
    return str(schema.get("$ref", "")).rpartition("/")[2]


def _type(schema: Schema) -> str:
    if name := _named(schema):
        return format_html('<a href="#shape-{0}">{0}</a>', name)
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return format_html_join(" or ", "{}", ((_type(each),) for each in choices))
    if "const" in schema or "enum" in schema:
        return " or ".join(map(json.dumps, schema.get("enum") or [schema["const"]]))
    if "items" in schema:
        return format_html("list of {}", _type(schema["items"]))
    if isinstance(each := schema.get("additionalProperties"), dict):
        return format_html("{} by name", _type(each))
    return {"binary": "file", "date-time": "time"}.get(schema.get("format", ""), str(schema.get("type", "anything")))


@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "api/reference.html", sections(openapi_document()))
