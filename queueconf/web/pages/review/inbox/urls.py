from django.urls import path

from queueconf.web.pages.review.inbox import views

urlpatterns = [path("inbox/", views.inbox, name="inbox")]
