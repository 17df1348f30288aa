from django.contrib.auth.views import LogoutView
from django.urls import path

from queueconf.web.pages.admin.signin import views

urlpatterns = [
    path("sign-in/", views.SignInView.as_view(), name="sign-in"),
    path("sign-in/oidc/", views.oidc_sign_in, name="oidc-sign-in"),
    path("sign-in/oidc/callback/", views.oidc_callback, name="oidc-callback"),
    path("sign-in/proxy/", views.proxy_sign_in, name="proxy-sign-in"),
    path("sign-in/connect/", views.connect, name="connect-account"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
]
