from django.urls import path

from queueconf.web.pages.admin.clusters import views

urlpatterns = [
    path("", views.clusters, name="clusters"),
    path("new/", views.new_cluster, name="new-cluster"),
    path("import/", views.import_cluster, name="import"),
    path("clusters/<slug:name>/access/", views.access, name="access"),
    path("clusters/<slug:name>/access/invite/", views.invite_colleague, name="invite-colleague"),
    path("clusters/<slug:name>/access/<int:pk>/revoke/", views.revoke_role, name="revoke-role"),
]
