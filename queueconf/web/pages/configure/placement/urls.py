from django.urls import path

from queueconf.web.pages.configure.placement import views

urlpatterns = [path("<at:at>/placement/", views.placement, name="placement")]
