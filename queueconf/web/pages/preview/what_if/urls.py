from django.urls import path

from queueconf.web.pages.preview.what_if import views

urlpatterns = [path("<at:at>/what-if/", views.what_if, name="what-if")]
