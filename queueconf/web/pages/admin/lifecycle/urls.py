from django.urls import path

from queueconf.web.pages.admin.lifecycle import views

urlpatterns = [
    path("manage/", views.manage, name="manage-cluster"),
    path("manage/release-name/", views.release_name, name="release-name"),
    path("manage/archive/", views.archive, name="archive-cluster"),
    path("manage/restore/", views.restore, name="restore-cluster"),
    path("manage/delete/", views.delete, name="delete-cluster"),
]
