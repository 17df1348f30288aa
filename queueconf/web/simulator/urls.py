from django.urls import path

from queueconf.web.simulator import views

urlpatterns = [path("<at:at>/simulate/", views.simulate, name="simulate")]
