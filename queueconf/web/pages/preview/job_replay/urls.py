from django.urls import path

from queueconf.web.pages.preview.job_replay.views.groups import groups
from queueconf.web.pages.preview.job_replay.views.lists import runs

urlpatterns = [
    path("<at:at>/simulate/many/", runs, name="runs"),
    path("groups/", groups, name="groups"),
]
