"""Declares an operation: where it is, what it needs and what it answers."""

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
from queueconf.web.api.parsing import StrictParser
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.tokens.models import TokenScope

View = TypeVar("View", bound=Callable[..., Any])

api = NinjaAPI(title="queueconf", version="1", urls_namespace="api", openapi_url=None, parser=StrictParser())
_ERROR = {"content": {errors.JSON: {"schema": {"$ref": "#/components/schemas/ErrorReply"}}}}
_BYTES = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


class Place(NamedTuple):
    noun: str
    router: Router
    parameters: tuple[dict[str, Any], ...]


def _place(noun: str, prefix: str, above: Place | None = None, **schema: str) -> Place:
    """Its parameters are read by `Bearer`, and not by the views."""
    own = {"in": "path", "name": noun, "required": True, "schema": schema, "description": schema.get("description")}
    router = Router()
    api.add_router(prefix, router)
    return Place(noun, router, (*above.parameters, own) if above else ())


SITE = _place("site", "")
CLUSTER = _place("cluster", "clusters/{slug:cluster}", SITE, type="string", description="The cluster's name.")
REVISION = _place(
    "revision",
    "clusters/{slug:cluster}/revisions/{revision}",
    CLUSTER,
    type="string",
    description="Its number, or latest, or deployed.",
)
CHANGE = _place(
    "change", "clusters/{slug:cluster}/changes/{int:change}", CLUSTER, type="integer", description="Its number."
)


def operation(
    route: str, *places: Place, needs: TokenScope = TokenScope.READ, role: Role = Role.VIEWER, status: int = 200
) -> Callable[[View], View]:
    """`route` is a method and what follows the place's address.

    The view's name is the operation's id, and so is public. With several places, "content" in it stands for each.
    """
    method, _, path = route.partition(" ")

    def declare(view: View) -> View:
        shape = get_type_hints(view)["return"]
        summary, _, description = (view.__doc__ or "").partition("\n\n")
        for place in places:
            name = view.__name__.replace("content", place.noun)
            place.router.add_api_operation(
                path,
                [method],
                _refusing_unknown_parameters(view),
                auth=Bearer(needs, role),
                response={status: None if shape is HttpResponse else shape},
                operation_id=name,
                url_name=name,
                summary=summary,
                description=" ".join(description.split()) or summary,
                tags=[view.__module__.rpartition(".")[2]],
                openapi_extra={
                    "parameters": list(place.parameters),
                    "responses": {
                        status: _BYTES if shape is HttpResponse else {},
                        "default": {"description": "An error", **_ERROR},
                    },
                    "x-scope": needs.value,
                    "x-role": "site admin" if needs == TokenScope.IMPORT else role.label if place.parameters else "any",
                },
            )
        return view

    return declare


def _refusing_unknown_parameters(view: Callable[..., Any]) -> Callable[..., Any]:
    """A misspelt filter or file field would otherwise be dropped without a word."""
    known: dict[str, list[str]] = {"query": [], "form": [], "file": []}

    def learn(declared: Operation) -> None:
        for model in declared.models:
            names = getattr(model, "__ninja_flatten_map__", model.model_fields)
            known.get(model.__ninja_param_source__, []).extend(names)

    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> Any:
        for source, given in (("query", request.GET), ("form", request.POST), ("file", request.FILES)):
            if name := next((each[:200] for each in given if each not in known[source]), None):
                message = f"This operation has no such {source} parameter.{did_you_mean(name, known[source])}"
                raise errors.ApiError.invalid({"field": name, "message": message})
        return view(request, **arguments)

    contribute_operation_callback(checked, learn)
    return checked


# Ninja has handlers of its own for these, which would win over the one for every exception.
for _kind in (Exception, Http404, HttpError, ValidationError):
    api.add_exception_handler(_kind, errors.answer)
