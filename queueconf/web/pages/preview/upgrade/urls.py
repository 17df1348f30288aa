from django.urls import path

from queueconf.web.pages.preview.upgrade import views

urlpatterns = [path("<at:at>/upgrade/", views.upgrade, name="upgrade")]
