"""Routes the header's search box and the Download menu."""

from django.urls import path

from queueconf.web.pages.workbench.download_files import download
from queueconf.web.pages.workbench.go_to import go_to

urlpatterns = [
    path("<at:at>/go/", go_to, name="go"),
    path("<at:at>/download/<slug:kind>/", download, name="download"),
]
