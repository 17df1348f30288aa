import pytest

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.notices import environment
from tests.web.apps.notices.servers import SECRET, SENDER, mail_server, webhook_receiver


@pytest.fixture
def change(cast):
    """Everyone has an address."""
    for user in User.objects.all():
        User.objects.filter(pk=user.pk).update(email=f"{user}@example.com")
    return cast.draft()


@pytest.fixture
def mail_to(settings, monkeypatch):
    def configure(url):
        monkeypatch.setenv("QUEUECONF_SMTP_URL", url)
        monkeypatch.setenv("QUEUECONF_MAIL_FROM", SENDER)
        settings.MAIL_SERVER = environment.mail_server()

    # Django would ask the network for this machine's name.
    monkeypatch.setattr("django.core.mail.utils.DNS_NAME._fqdn", "tests", raising=False)
    return configure


@pytest.fixture
def hook_to(settings, monkeypatch):
    def configure(url):
        monkeypatch.setenv("QUEUECONF_WEBHOOK_URL", url)
        monkeypatch.setenv("QUEUECONF_WEBHOOK_SECRET", SECRET)
        settings.WEBHOOK = environment.webhook()

    monkeypatch.setenv("no_proxy", "*")
    return configure


@pytest.fixture
def mailbox(mail_to):
    with mail_server() as running:
        mail_to(f"smtp://127.0.0.1:{running.port}")
        yield running


@pytest.fixture
def receiver(hook_to):
    with webhook_receiver() as running:
        hook_to(running.url)
        yield running
