from django.urls import path

from queueconf.web.pages.admin.policy import views

urlpatterns = [
    path("policy/", views.policy, name="policy"),
    path("policy/owners/<int:pk>/remove/", views.remove_owner, name="remove-owner"),
]
