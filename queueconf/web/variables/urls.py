from django.urls import path

from queueconf.web.variables import views

urlpatterns = [path("<at:at>/variables/", views.variables, name="variables")]
