from django.urls import include, path

from queueconf.web.api import openapi, reference

urlpatterns = [
    path("api-reference/", reference.reference, name="api-reference"),
    path("api/v1/openapi.json", openapi.openapi, name="openapi"),
    path("api/v1/", include((openapi.operation_routes(), "api"))),
]
