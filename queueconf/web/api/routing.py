"""Provides the `operation` decorator, which declares an operation's URL, scope, role and OpenAPI entry."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple, TypeVar, get_type_hints

from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI, Router
from ninja.errors import HttpError, ValidationError
from ninja.operation import Operation
from ninja.utils import contribute_operation_callback

from queueconf.core.text.words import did_you_mean
from queueconf.web.api import errors
from queueconf.web.api.access import Bearer
from queueconf.web.api.inputs import StrictParser
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.tokens.models import TokenScope

View = TypeVar("View", bound=Callable[..., Any])

api = NinjaAPI(title="queueconf", version="1", urls_namespace="api", openapi_url=None, parser=StrictParser())
_ERROR_RESPONSE = {"content": {errors.JSON: {"schema": {"$ref": "#/components/schemas/ErrorReply"}}}}
_FILE_RESPONSE = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


class Resource(NamedTuple):
    """What an operation acts on: the site, a cluster, a revision or a change. Each has a URL prefix."""

    noun: str
    router: Router
    parameters: tuple[dict[str, Any], ...]


def _resource(noun: str, prefix: str, parent: Resource | None = None, **schema: str) -> Resource:
    """Adds a router for the prefix. `schema` documents its last path parameter, which `Bearer` reads
    for the views.
    """
    parameter = {
        "in": "path",
        "name": noun,
        "required": True,
        "schema": schema,
        "description": schema.get("description"),
    }
    router = Router()
    api.add_router(prefix, router)
    return Resource(noun, router, (*parent.parameters, parameter) if parent else ())


SITE = _resource("site", "")
CLUSTER = _resource("cluster", "clusters/{slug:cluster}", SITE, type="string", description="The cluster's name.")
REVISION = _resource(
    "revision",
    "clusters/{slug:cluster}/revisions/{revision}",
    CLUSTER,
    type="string",
    description="Its number, or latest, or deployed.",
)
CHANGE = _resource(
    "change", "clusters/{slug:cluster}/changes/{int:change}", CLUSTER, type="integer", description="Its number."
)


def operation(
    route: str, *resources: Resource, needs: TokenScope = TokenScope.READ, role: Role = Role.VIEWER, status: int = 200
) -> Callable[[View], View]:
    """Declares a view as an operation on each of `resources`.

    `route` is an HTTP method and the path after the resource's prefix, such as "GET changes". The view's name is the
    operation's id, and so is public. The word "content" in it is replaced by each resource's noun: `get_content_diff`
    becomes get_revision_diff and get_change_diff.
    """
    method, _, path = route.partition(" ")

    def declare(view: View) -> View:
        return_type = get_type_hints(view)["return"]
        summary, _, description = (view.__doc__ or "").partition("\n\n")
        for resource in resources:
            name = view.__name__.replace("content", resource.noun)
            resource.router.add_api_operation(
                path,
                [method],
                _refuse_unknown_parameters(view),
                auth=Bearer(needs, role),
                response={status: None if return_type is HttpResponse else return_type},
                operation_id=name,
                url_name=name,
                summary=summary,
                description=" ".join(description.split()) or summary,
                tags=[view.__module__.rpartition(".")[2]],
                openapi_extra={
                    "parameters": list(resource.parameters),
                    "responses": {
                        status: _FILE_RESPONSE if return_type is HttpResponse else {},
                        "default": {"description": "An error", **_ERROR_RESPONSE},
                    },
                    "x-scope": needs.value,
                    "x-role": _role_label(resource, needs, role),
                },
            )
        return view

    return declare


def _role_label(resource: Resource, needs: TokenScope, role: Role) -> str:
    if needs == TokenScope.IMPORT:
        return "site admin"
    return "any" if resource is SITE else role.label


def _refuse_unknown_parameters(view: Callable[..., Any]) -> Callable[..., Any]:
    """Wraps a view so that a misspelt filter or file field is an error. Ninja would silently ignore it."""
    known: dict[str, list[str]] = {"query": [], "form": [], "file": []}

    def note_parameter_names(declared: Operation) -> None:
        for model in declared.models:
            names = getattr(model, "__ninja_flatten_map__", model.model_fields)
            known.get(model.__ninja_param_source__, []).extend(names)

    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> Any:
        for source, given in (("query", request.GET), ("form", request.POST), ("file", request.FILES)):
            if unknown := next((name[:200] for name in given if name not in known[source]), None):
                message = f"This operation has no such {source} parameter.{did_you_mean(unknown, known[source])}"
                raise errors.ApiError.invalid({"field": unknown, "message": message})
        return view(request, **arguments)

    contribute_operation_callback(checked, note_parameter_names)
    return checked


# Ninja has handlers of its own for these, which would win over the one for every exception.
for _error_class in (Exception, Http404, HttpError, ValidationError):
    api.add_exception_handler(_error_class, errors.handle_exception)
