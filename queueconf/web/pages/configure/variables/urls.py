from django.urls import path

from queueconf.web.pages.configure.variables import views

urlpatterns = [
    path("<at:at>/variables/", views.variables, name="variables"),
    path("<at:at>/variables/pillar/", views.pillar, name="pillar"),
]
