from django.urls import path

from queueconf.web.runs.views.groups import groups
from queueconf.web.runs.views.lists import runs

urlpatterns = [
    path("<at:at>/simulate/many/", runs, name="runs"),
    path("groups/", groups, name="groups"),
]
