"""Joins the routes of the API and of each group of pages, and names the error pages."""

from django.urls import include, path, register_converter

from queueconf.web.pages.workbench.scope import AtConverter

register_converter(AtConverter, "at")

urlpatterns = [
    path("", include("queueconf.web.api.urls")),
    path("", include("queueconf.web.pages.admin.urls")),
    path("", include("queueconf.web.pages.review.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.pages.workbench.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.pages.configure.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.pages.preview.urls")),
]

handler400 = "queueconf.web.common.error_pages.bad_request"
handler403 = "queueconf.web.common.error_pages.forbidden"
handler404 = "queueconf.web.common.error_pages.not_found"
handler500 = "queueconf.web.common.error_pages.server_error"
