"""Routes the API's operations, its OpenAPI document and its reference page."""

from django.urls import include, path

from queueconf.web.api import openapi, reference

urlpatterns = [
    path("api-reference/", reference.reference_page, name="api-reference"),
    path("api/v1/openapi.json", openapi.serve_document, name="openapi"),
    path("api/v1/", include((openapi.operation_routes(), "api"))),
]
