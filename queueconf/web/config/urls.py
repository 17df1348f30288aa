from django.urls import include, path, register_converter

from queueconf.web.pages.workbench.scope import AtConverter

register_converter(AtConverter, "at")

urlpatterns = [
    path("", include("queueconf.web.pages.admin.accounts.urls")),
    path("", include("queueconf.web.api.urls")),
    path("", include("queueconf.web.pages.admin.tokens.urls")),
    path("", include("queueconf.web.pages.admin.clusters.urls")),
    path("", include("queueconf.web.pages.review.inbox.urls")),
    path("", include("queueconf.web.pages.admin.notices.urls")),
    path("", include("queueconf.web.pages.admin.signin.urls")),
    path("", include("queueconf.web.pages.review.audit.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.pages.review.changes.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.pages.review.history.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.pages.admin.lifecycle.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.pages.review.live.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.pages.admin.policy.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.pages.review.uploads.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.pages.review.rollout.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.pages.workbench.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.pages.configure.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.pages.preview.urls")),
]

handler400 = "queueconf.web.common.error_pages.bad_request"
handler403 = "queueconf.web.common.error_pages.forbidden"
handler404 = "queueconf.web.common.error_pages.not_found"
handler500 = "queueconf.web.common.error_pages.server_error"
