from django.urls import path

from queueconf.web.pages.configure.nodes import views

urlpatterns = [path("<at:at>/nodes/", views.nodes, name="nodes")]
