"""Routes the pages for signing in, and for managing accounts and clusters."""

from django.contrib.auth.views import LogoutView
from django.urls import include, path

from queueconf.web.pages.admin.accounts.views import own_account, people
from queueconf.web.pages.admin.clusters import views as clusters
from queueconf.web.pages.admin.lifecycle import views as lifecycle
from queueconf.web.pages.admin.notices import views as notices
from queueconf.web.pages.admin.policy import views as policy
from queueconf.web.pages.admin.signin import views as signin
from queueconf.web.pages.admin.tokens import views as tokens

# These follow /clusters/NAME/.
_cluster_patterns = [
    path("access/", clusters.access, name="access"),
    path("access/invite/", clusters.invite_colleague, name="invite-colleague"),
    path("access/<int:pk>/revoke/", clusters.revoke_role, name="revoke-role"),
    path("policy/", policy.policy, name="policy"),
    path("policy/owners/<int:pk>/remove/", policy.remove_owner, name="remove-owner"),
    path("manage/", lifecycle.manage, name="manage-cluster"),
    path("manage/release-name/", lifecycle.release_name, name="release-name"),
    path("manage/archive/", lifecycle.archive, name="archive-cluster"),
    path("manage/restore/", lifecycle.restore, name="restore-cluster"),
    path("manage/delete/", lifecycle.delete, name="delete-cluster"),
]

urlpatterns = [
    path("", clusters.clusters, name="clusters"),
    path("new/", clusters.new_cluster, name="new-cluster"),
    path("import/", clusters.import_cluster, name="import"),
    path("sign-in/", signin.SignInView.as_view(), name="sign-in"),
    path("sign-in/oidc/", signin.oidc_sign_in, name="oidc-sign-in"),
    path("sign-in/oidc/callback/", signin.oidc_callback, name="oidc-callback"),
    path("sign-in/proxy/", signin.proxy_sign_in, name="proxy-sign-in"),
    path("sign-in/connect/", signin.connect, name="connect-account"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("welcome/<slug:token>/", own_account.welcome, name="welcome"),
    path("password/", own_account.change_password, name="change-password"),
    path("email/", own_account.own_email, name="own-email"),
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
    path("tokens/", tokens.tokens, name="tokens"),
    path("tokens/all/", tokens.all_tokens, name="all-tokens"),
    path("tokens/<int:pk>/revoke/", tokens.revoke_token, name="revoke-token"),
    path("notices/", notices.notices, name="notices"),
    path("notices/test-email/", notices.send_test_email, name="test-email"),
    path("notices/test-webhook/", notices.send_test_webhook, name="test-webhook"),
    path("notices/retry/", notices.retry_deliveries, name="retry-deliveries"),
    path("clusters/<slug:name>/", include(_cluster_patterns)),
]
