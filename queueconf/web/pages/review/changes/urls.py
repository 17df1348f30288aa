from django.urls import path

from queueconf.web.pages.review.changes.views import drafting, reading, reviewing

urlpatterns = [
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
]
