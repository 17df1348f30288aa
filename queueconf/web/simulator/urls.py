from django.urls import path

from queueconf.web.simulator import views

urlpatterns = [
    path("<at:at>/simulate/", views.simulate, name="simulate"),
    path("<at:at>/simulate/scenarios/", views.scenarios, name="scenarios"),
]
