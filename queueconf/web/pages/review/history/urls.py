from django.urls import path

from queueconf.web.pages.review.history import views

urlpatterns = [
    path("revisions/", views.history, name="history"),
    path("revisions/compare/", views.compare, name="compare-revisions"),
]
