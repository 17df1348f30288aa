"""Renders the OpenAPI document as the API reference page.

Unlike Swagger UI, the page needs no script and no looser content security policy.
"""

import json
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import format_html, format_html_join
from django.views.decorators.http import require_safe

from queueconf.web.api.openapi import openapi_document

Schema = dict[str, Any]
_LIMITS = {"minimum": "from", "maximum": "up to", "maxLength": "length up to", "maxItems": "items up to"}


class FieldRow(NamedTuple):
    """A parameter, or a field of a body, as a row of a table."""

    name: str
    type: str
    is_required: bool
    description: str
    limits: str


class OperationEntry(NamedTuple):
    """One operation as the page shows it. `details` is its OpenAPI operation object."""

    method: str
    path: str
    details: Schema
    scope: str
    role: str
    parameters: list[FieldRow]
    # The media type of the request's body, and its fields.
    media_type: str
    fields: list[FieldRow]
    status: str
    returns: str

    @property
    def description(self) -> str:
        """Returns "" for an operation that has only a summary."""
        return "" if self.details["description"] == self.details["summary"] else str(self.details["description"])

    @property
    def short_path(self) -> str:
        return self.path.removeprefix("/api/v1").replace("/clusters/{cluster}/", "…/")


@require_safe
def reference_page(request: HttpRequest) -> HttpResponse:
    document = openapi_document()
    schemas = document["components"]["schemas"]
    subjects: dict[str, list[OperationEntry]] = {tag["name"]: [] for tag in document["tags"]}
    for path, methods in document["paths"].items():
        for method, details in methods.items():
            subjects[details["tags"][0]].append(_operation_entry(method, path, details, schemas))
    shapes = [
        (name, schema.get("description", ""), _field_rows(schema))
        for name, schema in sorted(schemas.items())
        if schema.get("properties")
    ]
    return render(request, "api/reference.html", {"subjects": subjects, "shapes": shapes})


def _operation_entry(method: str, path: str, details: Schema, schemas: Schema) -> OperationEntry:
    media_type, body = next(iter(details.get("requestBody", {}).get("content", {}).items()), ("", {"schema": {}}))
    status, reply = next(iter(details["responses"].items()))
    (content,) = reply["content"].values()
    return OperationEntry(
        method.upper(),
        path,
        details,
        details["x-scope"],
        details["x-role"],
        [_field_row(param["name"], param["schema"], param["required"]) for param in details["parameters"]],
        media_type,
        _field_rows(schemas.get(_referenced_name(body["schema"]), body["schema"])),
        str(status),
        _describe_type(content["schema"]),
    )


def _field_rows(schema: Schema) -> list[FieldRow]:
    required = schema.get("required", ())
    return [_field_row(name, field, name in required) for name, field in schema.get("properties", {}).items()]


def _field_row(name: str, schema: Schema, is_required: bool) -> FieldRow:
    limits = [f"{words} {schema[key]:,}" for key, words in _LIMITS.items() if key in schema]
    if schema.get("default"):
        limits.append(f"{json.dumps(schema['default'])} by default")
    return FieldRow(name, _describe_type(schema), is_required, schema.get("description", ""), ", ".join(limits))


def _referenced_name(schema: Schema) -> str:
    return str(schema.get("$ref", "")).rpartition("/")[2]


def _describe_type(schema: Schema) -> str:
    if name := _referenced_name(schema):
        return format_html('<a href="#shape-{0}">{0}</a>', name)
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return format_html_join(" or ", "{}", ((_describe_type(choice),) for choice in choices))
    if "const" in schema or "enum" in schema:
        return " or ".join(map(json.dumps, schema.get("enum") or [schema["const"]]))
    if "items" in schema:
        return format_html("list of {}", _describe_type(schema["items"]))
    if isinstance(values := schema.get("additionalProperties"), dict):
        return format_html("{} by name", _describe_type(values))
    return {"binary": "file", "date-time": "time"}.get(schema.get("format", ""), str(schema.get("type", "anything")))
