from django.urls import path

from queueconf.web.workbench.views import downloads, findings, queues, settings

urlpatterns = [
    path("", queues.cluster, name="cluster"),
    path("<at:at>/queues/", queues.queues, name="queues"),
    path("<at:at>/settings/", settings.settings, name="settings"),
    path("<at:at>/problems/", findings.findings, name="findings"),
    path("<at:at>/problems/fix/", findings.apply_fix, name="apply-fix"),
    path("<at:at>/download/<slug:kind>/", downloads.download, name="download"),
]
