from django.urls import path

from queueconf.web.pages.configure.presets import views

urlpatterns = [
    path("<at:at>/presets/", views.presets, name="presets"),
    path("<at:at>/presets/extract/", views.extract, name="extract-preset"),
]
