from django.urls import path

from queueconf.web.templating import views

urlpatterns = [path("<at:at>/templates/", views.templates, name="templates")]
