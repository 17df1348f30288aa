from django.urls import path

from queueconf.web.pages.preview.simulator.views import scenarios, steps

urlpatterns = [
    path("<at:at>/simulate/", steps.simulate, name="simulate"),
    path("<at:at>/simulate/scenarios/", scenarios.scenarios, name="scenarios"),
]
