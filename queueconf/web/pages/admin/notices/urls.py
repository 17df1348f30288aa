from django.urls import path

from queueconf.web.pages.admin.notices import views

urlpatterns = [
    path("notices/", views.notices, name="notices"),
    path("notices/test-email/", views.send_test_email, name="test-email"),
    path("notices/test-webhook/", views.send_test_webhook, name="test-webhook"),
    path("notices/retry/", views.retry_deliveries, name="retry-deliveries"),
]
