from django.urls import path

from queueconf.web.pages.review.uploads import views

urlpatterns = [
    path("upload/", views.upload, name="upload"),
    path("revisions/<int:number>/roll-back/", views.roll_back, name="roll-back"),
]
