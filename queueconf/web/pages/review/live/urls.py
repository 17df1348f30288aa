from django.urls import path

from queueconf.web.pages.review.live.views import applies, overview

urlpatterns = [
    path("live/", overview.overview, name="live"),
    path("live/read/", overview.read, name="live-read"),
    path("live/adopt/", overview.adopt, name="live-adopt"),
    path("live/nodes/", overview.update_snapshot, name="live-news"),
    path("live/connection/", overview.edit_connection, name="live-connection"),
    path("live/disconnect/", overview.disconnect, name="live-disconnect"),
    path("live/apply/", applies.confirm, name="live-apply"),
    path("live/progress/", applies.progress, name="live-progress"),
    path("live/progress/file/", applies.step_file, name="live-step-file"),
    path("live/stop/", applies.stop, name="live-stop"),
    path("live/standbys/", applies.confirm_standbys, name="live-standbys"),
    path("live/resume/", applies.resume, name="live-resume"),
]
