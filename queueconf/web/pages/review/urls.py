"""Routes the pages that review changes, roll them out and show their history."""

from django.urls import include, path

from queueconf.web.pages.review.audit import views as audit
from queueconf.web.pages.review.changes.views import drafting, reading, reviewing
from queueconf.web.pages.review.history import views as history
from queueconf.web.pages.review.inbox import views as inbox
from queueconf.web.pages.review.live.views import applies, overview
from queueconf.web.pages.review.rollout import views as rollout
from queueconf.web.pages.review.uploads import views as uploads

# These follow /clusters/NAME/.
_cluster_patterns = [
    path("changes/", reading.changes, name="changes"),
    path("changes/<int:number>/", reading.change, name="change"),
    path("changes/<int:number>/undo/", drafting.undo, name="undo"),
    path("changes/<int:number>/redo/", drafting.redo, name="redo"),
    path("changes/<int:number>/revert/", drafting.revert, name="revert"),
    path("changes/<int:number>/discard/", drafting.discard, name="discard"),
    path("changes/<int:number>/reopen/", drafting.reopen, name="reopen"),
    path("changes/<int:number>/rebase/", drafting.rebase, name="rebase"),
    path("changes/<int:number>/request-review/", reviewing.request_review, name="request-review"),
    path("changes/<int:number>/decide/", reviewing.decide, name="decide"),
    path("changes/<int:number>/comment/", reviewing.comment, name="comment"),
    path("changes/<int:number>/publish/", reviewing.publish, name="publish"),
    path("changes/<int:number>/bypass/", reviewing.bypass, name="bypass"),
    path("upload/", uploads.upload, name="upload"),
    path("revisions/<int:number>/roll-back/", uploads.roll_back, name="roll-back"),
    path("revisions/", history.history, name="history"),
    path("revisions/compare/", history.compare, name="compare-revisions"),
    path("audit/", audit.cluster_log, name="audit"),
    path("<at:at>/rollout/", rollout.rollout, name="rollout"),
    path("<at:at>/rollout/download/", rollout.download, name="rollout-download"),
    path("live-files/<int:pk>/delete/", rollout.delete_live_file, name="delete-live-file"),
    path("revisions/<int:number>/mark-deployed/", rollout.mark_deployed, name="mark-deployed"),
    path("revisions/clear-deployed/", rollout.clear_deployed, name="clear-deployed"),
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

urlpatterns = [
    path("inbox/", inbox.inbox, name="inbox"),
    path("audit/", audit.site_log, name="site-audit"),
    path("clusters/<slug:name>/", include(_cluster_patterns)),
]
