"""Renders the OpenAPI document as the API reference page.

Unlike Swagger UI, the page needs no script and no looser content security policy.
"""

import json
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import format_html, format_html_join
from django.views.decorators.http import require_safe

from queueconf.web.api.openapi import openapi_document

Schema = dict[str, Any]
_LIMITS = {"minimum": "from", "maximum": "up to", "maxLength": "length up to", "maxItems": "items up to"}


@require_safe
def reference_page(request: HttpRequest) -> HttpResponse:
    document = openapi_document()
    schemas = document["components"]["schemas"]
    subjects: dict[str, list[dict[str, Any]]] = {tag["name"]: [] for tag in document["tags"]}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            subjects[operation["tags"][0]].append(_describe_operation(method, path, operation, schemas))
    shapes = [
        (name, schema.get("description", ""), _field_rows(schema))
        for name, schema in sorted(schemas.items())
        if schema.get("properties")
    ]
    return render(request, "api/reference.html", {"subjects": subjects, "shapes": shapes})


def _describe_operation(method: str, path: str, operation: Schema, schemas: Schema) -> dict[str, Any]:
    media_type, body = next(iter(operation.get("requestBody", {}).get("content", {}).items()), ("", {"schema": {}}))
    status, response = next(iter(operation["responses"].items()))
    [content] = response["content"].values()
    return {
        "id": operation["operationId"],
        "method": method.upper(),
        "path": path,
        "short_path": path.removeprefix("/api/v1").replace("/clusters/{cluster}/", "…/"),
        "summary": operation["summary"],
        "description": "" if operation["description"] == operation["summary"] else operation["description"],
        "scope": operation["x-scope"],
        "role": operation["x-role"],
        "parameters": [_field_row(part["name"], part["schema"], part["required"]) for part in operation["parameters"]],
        "media_type": media_type,
        "body_fields": _field_rows(schemas.get(_referenced_name(body["schema"]), body["schema"])),
        "status": status,
        "returns": _describe_type(content["schema"]),
    }


def _field_rows(schema: Schema) -> list[dict[str, Any]]:
    required = schema.get("required", ())
    return [_field_row(name, field, name in required) for name, field in schema.get("properties", {}).items()]


def _field_row(name: str, schema: Schema, is_required: bool) -> dict[str, Any]:
    limits = [f"{words} {schema[key]:,}" for key, words in _LIMITS.items() if key in schema]
    if schema.get("default"):
        limits.append(f"{json.dumps(schema['default'])} by default")
    return {
        "name": name,
        "type": _describe_type(schema),
        "is_required": is_required,
        "description": schema.get("description", ""),
        "limits": ", ".join(limits),
    }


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
