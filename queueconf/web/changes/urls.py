from django.urls import path

from queueconf.web.changes import views

urlpatterns = [
    path("changes/", views.changes, name="changes"),
    path("changes/<int:number>/", views.change, name="change"),
    path("changes/<int:number>/undo/", views.undo, name="undo"),
    path("changes/<int:number>/redo/", views.redo, name="redo"),
    path("changes/<int:number>/revert/", views.revert, name="revert"),
    path("changes/<int:number>/discard/", views.discard, name="discard"),
    path("changes/<int:number>/replay/", views.replay, name="replay"),
    path("changes/<int:number>/request-review/", views.request_review, name="request-review"),
    path("changes/<int:number>/decide/", views.decide, name="decide"),
    path("changes/<int:number>/publish/", views.publish, name="publish"),
]
