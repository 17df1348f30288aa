from django.urls import path

from queueconf.web.pages.review.rollout import views

urlpatterns = [
    path("<at:at>/rollout/", views.rollout, name="rollout"),
    path("<at:at>/rollout/download/", views.download, name="rollout-download"),
    path("live-files/<int:pk>/delete/", views.delete_live_file, name="delete-live-file"),
    path("revisions/<int:number>/mark-deployed/", views.mark_deployed, name="mark-deployed"),
    path("revisions/clear-deployed/", views.clear_deployed, name="clear-deployed"),
]
