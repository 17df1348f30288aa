import os

import pytest
from django.core.exceptions import ImproperlyConfigured

from queueconf.web.apps.notices.environment import mail_server, webhook
from tests.web.apps.notices.servers import SECRET, SENDER

GOOD = {
    "QUEUECONF_SMTP_URL": "smtps://queues:hidden@mail.example.com",
    "QUEUECONF_MAIL_FROM": SENDER,
    "QUEUECONF_WEBHOOK_URL": "https://hooks.example.com/hidden?token=hidden",
    "QUEUECONF_WEBHOOK_SECRET": SECRET,
}


def test_both_are_off_by_default(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    assert (mail_server(), webhook()) == (None, None)


def test_secrets_are_read_and_not_shown(monkeypatch):
    monkeypatch.setattr(os, "environ", GOOD.copy())
    assert (mail_server().port, mail_server().password, webhook().key) == (465, "hidden", b"tests " * 5)
    assert webhook().origin == "https://hooks.example.com"
    assert "hidden" not in f"{mail_server()}{webhook()}"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, "") for name in GOOD),
        ("QUEUECONF_SMTP_URL", "mail.example.com"),
        ("QUEUECONF_SMTP_URL", "imap://mail.example.com"),
        ("QUEUECONF_SMTP_URL", "smtp://mail.example.com:port"),
        ("QUEUECONF_SMTP_URL", "smtp://mail.example.com?tls=1"),
        ("QUEUECONF_SMTP_URL", "smtp://queues:hidden@mail.example.com"),
        ("QUEUECONF_SMTP_URL", "smtps://queues@mail.example.com"),
        ("QUEUECONF_SMTP_URL", "smtps://queues:hidden/sign@mail.example.com"),
        ("QUEUECONF_SMTP_URL", "smtps://queues:hidden%C3%A9@mail.example.com"),
        ("QUEUECONF_MAIL_FROM", "queues"),
        ("QUEUECONF_MAIL_FROM", "queues@example.com\nBcc: other@example.com"),
        ("QUEUECONF_MAIL_FROM", "one@example.com, two@example.com"),
        ("QUEUECONF_WEBHOOK_URL", "hooks.example.com/hidden"),
        ("QUEUECONF_WEBHOOK_URL", "ftp://hooks.example.com/hidden"),
        ("QUEUECONF_WEBHOOK_URL", "https://user:hidden@hooks.example.com/"),
        ("QUEUECONF_WEBHOOK_URL", "https://hooks.example.com/hidden\n"),
        ("QUEUECONF_WEBHOOK_SECRET", "hidden" * 8),
        ("QUEUECONF_WEBHOOK_SECRET", "whsec_hiddenAA"),
        ("QUEUECONF_WEBHOOK_SECRET", "whsec_" + "hidden-" * 8),
        ("QUEUECONF_WEBHOOK_SECRET", "whsec_" + "hidden" * 16),
    ],
)
def test_a_bad_value_is_named_and_not_repeated(monkeypatch, name, value):
    monkeypatch.setattr(os, "environ", GOOD | {name: value})
    with pytest.raises(ImproperlyConfigured, match=name) as raised:
        (webhook if "WEBHOOK" in name else mail_server)()
    assert "hidden" not in str(raised.value)
