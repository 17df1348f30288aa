from django.urls import path

from queueconf.web.pages.admin.accounts.views import own, people

urlpatterns = [
    path("welcome/<slug:token>/", own.welcome, name="welcome"),
    path("password/", own.change_password, name="change-password"),
    path("email/", own.own_email, name="own-email"),
    path("people/", people.people, name="people"),
    path("people/on-hold/", people.on_hold, name="on-hold"),
    path("people/<int:pk>/email/", people.user_email, name="user-email"),
    path("people/<int:pk>/reset/", people.reset_password, name="reset-password"),
    path("people/<int:pk>/deactivate/", people.deactivate, name="deactivate"),
    path("people/<int:pk>/reactivate/", people.reactivate, name="reactivate"),
    path("people/<int:pk>/site-admin/", people.set_site_admin, name="set-site-admin"),
    path("groups/new/", people.edit_group, name="new-group"),
    path("groups/<int:pk>/", people.edit_group, name="group"),
    path("groups/<int:pk>/delete/", people.delete_group, name="delete-group"),
]
