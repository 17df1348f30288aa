from django.urls import path

from queueconf.web.pages.workbench.views import downloads, findings, go, queues, settings, waivers

urlpatterns = [
    path("", queues.cluster, name="cluster"),
    path("<at:at>/queues/", queues.queues, name="queues"),
    path("<at:at>/go/", go.go, name="go"),
    path("<at:at>/settings/", settings.settings, name="settings"),
    path("<at:at>/problems/", findings.findings, name="findings"),
    path("<at:at>/problems/fix/", findings.apply_fix, name="apply-fix"),
    path("<at:at>/problems/waive/", waivers.waive, name="waive"),
    path("<at:at>/problems/unwaive/", waivers.unwaive, name="unwaive"),
    path("<at:at>/download/<slug:kind>/", downloads.download, name="download"),
]
