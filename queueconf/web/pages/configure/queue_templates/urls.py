from django.urls import path

from queueconf.web.pages.configure.queue_templates import views

urlpatterns = [path("<at:at>/templates/", views.templates, name="templates")]
