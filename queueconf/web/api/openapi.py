"""All operations, as routes and as an OpenAPI document."""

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

# Each is a module of operations, and a tag.
SUBJECTS = ("clusters", "revisions", "queues", "simulation", "changes", "effects", "review", "downloads")

for _subject in SUBJECTS:
    import_module(f"queueconf.web.api.operations.{_subject}")


def operation_routes() -> list[URLPattern]:
    routes = [each for each in api.urls[0] if isinstance(each, URLPattern) and each.name != "api-root"]
    for route in routes:
        login_not_required(route.callback)
    return routes


@cache
def openapi_document() -> dict[str, Any]:
    made = dict(api.get_openapi_schema(path_prefix="/api/v1/"))
    error = TypeAdapter(ErrorReply).json_schema(ref_template="#/components/schemas/{model}")
    schemas = made["components"]["schemas"]
    schemas |= error.pop("$defs") | {"ErrorReply": error}
    # Ninja also lists the classes that only gather an operation's parameters.
    text = json.dumps(made)
    made["components"]["schemas"] = {name: each for name, each in schemas.items() if f'/schemas/{name}"' in text}
    made["info"]["description"] = "Later releases add operations and fields, and keep those that are here."
    return made | {"servers": [{"url": "/"}], "tags": [{"name": each} for each in SUBJECTS]}


@login_not_required
@require_safe
def openapi(request: HttpRequest) -> HttpResponse:
    """Open to all, for programs that generate clients. It is the same on every server."""
    return JsonResponse(openapi_document())
