from django.urls import path

from queueconf.web.pages.review.history.views import compare, revisions

urlpatterns = [
    path("revisions/", revisions.history, name="history"),
    path("revisions/compare/", compare.compare, name="compare-revisions"),
]
