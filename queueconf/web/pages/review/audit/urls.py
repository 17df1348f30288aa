from django.urls import path

from queueconf.web.pages.review.audit import views

urlpatterns = [
    path("audit/", views.site_log, name="site-audit"),
    path("clusters/<slug:name>/audit/", views.cluster_log, name="audit"),
]
