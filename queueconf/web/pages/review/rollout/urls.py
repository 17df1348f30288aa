from django.urls import path

from queueconf.web.pages.review.rollout.views import downloads, marking, plan

urlpatterns = [
    path("<at:at>/rollout/", plan.rollout, name="rollout"),
    path("<at:at>/rollout/download/", downloads.download, name="rollout-download"),
    path("live-files/<int:pk>/delete/", plan.delete_live_file, name="delete-live-file"),
    path("revisions/<int:number>/mark-deployed/", marking.mark_deployed, name="mark-deployed"),
    path("revisions/clear-deployed/", marking.clear_deployed, name="clear-deployed"),
]
