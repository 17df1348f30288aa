from django.urls import include, path, register_converter

from queueconf.web.workbench.scope import AtConverter

register_converter(AtConverter, "at")

urlpatterns = [
    path("", include("queueconf.web.accounts.urls")),
    path("", include("queueconf.web.api.urls")),
    path("", include("queueconf.web.clusters.urls")),
    path("", include("queueconf.web.inbox.urls")),
    path("", include("queueconf.web.notices.urls")),
    path("", include("queueconf.web.signin.urls")),
    path("", include("queueconf.web.audit.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.changes.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.history.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.lifecycle.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.live.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.policy.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.proposals.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.rollout.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.workbench.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.nodes.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.placement.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.presets.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.shares.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.tables.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.templating.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.variables.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.simulator.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.what_if.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.runs.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.lookups.urls")),
    path("clusters/<slug:name>/", include("queueconf.web.upgrade.urls")),
]

handler400 = "queueconf.web.errors.bad_request"
handler403 = "queueconf.web.errors.forbidden"
handler404 = "queueconf.web.errors.not_found"
handler500 = "queueconf.web.errors.server_error"
