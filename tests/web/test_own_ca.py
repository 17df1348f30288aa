"""A CA from plain `openssl req -x509` has no key usage. Every service is reached with it, and with no other CA."""

import ssl
from types import SimpleNamespace

import pytest
from django.test import Client

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes.notifications import announce
from queueconf.web.apps.notices.environment import MailServer, Webhook
from queueconf.web.apps.notices.models import Delivery
from queueconf.web.apps.signin.environment import OidcProvider
from tests.web.apps.live.certificates import issued
from tests.web.apps.notices.servers import SENDER, mail_server, webhook_receiver
from tests.web.apps.signin.provider import openid_provider
from tests.web.apps.signin.steps import CALLBACK, ORIGIN, refusal, sign_in, who
from tests.web.tasks import end_pauses, run_tasks

pytestmark = pytest.mark.needs("openssl")


@pytest.fixture
def tls(tmp_path, monkeypatch):
    """The server's side. Clients are as strict as those of Python 3.13, on every Python."""

    def strict(*arguments, default=ssl.create_default_context, **options):
        context = default(*arguments, **options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", strict)
    monkeypatch.setattr(ssl, "_create_default_https_context", strict)
    monkeypatch.setattr("urllib3.util.ssl_.sys", SimpleNamespace(version_info=(3, 13)))
    monkeypatch.setenv("no_proxy", "*")
    for name in ("ours", "other"):
        issued(tmp_path / name, usage="")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "ours/server.pem", tmp_path / "ours/server.key")
    return context


def test_mail_and_the_webhook(cast, tls, tmp_path, settings, monkeypatch):
    monkeypatch.setattr("django.core.mail.utils.DNS_NAME._fqdn", "tests", raising=False)
    User.objects.update(email="someone@example.com")
    with mail_server(tls_context=tls) as mailbox, webhook_receiver(tls) as receiver:
        settings.MAIL_SERVER = MailServer("smtp+starttls", "127.0.0.1", mailbox.port, "", "", SENDER)
        settings.WEBHOOK = Webhook(receiver.url, b"key")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "other/ca.pem"))
        announce(cast.draft(), cast.editor, "comment", "commented", [cast.approver])
        run_tasks()
        assert ["SSL_CERT_FILE" in each.problem for each in Delivery.objects.all()] == [True, True]
        assert (mailbox.envelopes, receiver.calls) == ([], [])
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ours/ca.pem"))
        end_pauses()
        run_tasks()
    assert (len(mailbox.envelopes), len(receiver.calls)) == (1, 1)


def test_the_sign_in_provider(db, tls, tmp_path, settings):
    settings.PUBLIC_URL = ORIGIN
    with openid_provider(tls) as provider:
        provider.verify = str(tmp_path / "ours/ca.pem")
        provider.describe("subject-1", preferred_username="analyst1")
        registered = provider.issuer, *provider.register(CALLBACK)
        for bundle in ("", str(tmp_path / "other/ca.pem")):
            settings.SIGN_IN_PROVIDER = OidcProvider(*registered, ca_bundle=bundle)
            assert "QUEUECONF_OIDC_CA_BUNDLE" in refusal(Client().get("/sign-in/oidc/"), 502)
        settings.SIGN_IN_PROVIDER = OidcProvider(*registered, ca_bundle=provider.verify)
        assert who(sign_in(Client(), provider, "subject-1")) == "analyst1"
        assert "/userinfo" in provider.replies
