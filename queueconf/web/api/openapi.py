"""Collects all operations into URL patterns and into the OpenAPI document."""

import json
from functools import cache
from importlib import import_module
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import URLPattern
from django.views.decorators.http import require_safe
from pydantic import TypeAdapter

from queueconf.web.api.routing import api
from queueconf.web.api.schemas import ErrorReply

# Each names a module of operations/, and a tag in the document. Importing a module declares its operations.
SUBJECTS = ("clusters", "revisions", "queues", "simulation", "changes", "effects", "review", "downloads")

for _subject in SUBJECTS:
    import_module(f"queueconf.web.api.operations.{_subject}")


def operation_routes() -> list[URLPattern]:
    """Returns the operations' URL patterns. They check tokens themselves, so they are exempt from the sign-in page."""
    routes = [route for route in api.urls[0] if isinstance(route, URLPattern) and route.name != "api-root"]
    for route in routes:
        login_not_required(route.callback)
    return routes


@cache
def openapi_document() -> dict[str, Any]:
    document = dict(api.get_openapi_schema(path_prefix="/api/v1/"))
    error = TypeAdapter(ErrorReply).json_schema(ref_template="#/components/schemas/{model}")
    schemas = document["components"]["schemas"]
    schemas |= error.pop("$defs") | {"ErrorReply": error}
    # Ninja also lists the classes that only gather an operation's parameters.
    text = json.dumps(document)
    document["components"]["schemas"] = {
        name: schema for name, schema in schemas.items() if f'/schemas/{name}"' in text
    }
    document["info"]["description"] = "Later releases add operations and fields, and keep those that are here."
    return document | {"servers": [{"url": "/"}], "tags": [{"name": subject} for subject in SUBJECTS]}


@login_not_required
@require_safe
def serve_document(request: HttpRequest) -> HttpResponse:
    """Needs no sign-in, so that programs can generate clients from it. It is the same on every server."""
    return JsonResponse(openapi_document())
