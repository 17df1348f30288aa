import ssl
import subprocess

import pytest
from aiosmtpd.smtp import AuthResult

from queueconf.web.apps.changes.notifications import announce
from queueconf.web.apps.notices.models import Delivery
from tests.web.apps.notices.servers import SENDER, mail_server
from tests.web.tasks import end_pauses, run_tasks


def test_an_email_says_what_happened_why_you_are_told_and_where_to_go(cast, change, mailbox, settings):
    settings.PUBLIC_URL = "https://queues.example.com"
    change.title = "More room for café"
    notes = {cast.approver.pk: "root.prod, which you own, loses capacity"}
    recipients = [cast.approver, cast.viewer]
    announce(change, cast.editor, "request-review", "requested review", recipients, comment="One\n.\nTwo", notes=notes)
    run_tasks()
    by_address = {each["To"]: each for each in mailbox.messages}
    message = by_address["approver1@example.com"]
    assert message["From"] == SENDER
    assert message["Subject"].strip() == "[alpha] Review requested: More room for café (change 1)"
    assert message.get_content().splitlines() == [
        "Change 1 of alpha: More room for café",
        "",
        "editor1 requested review.",
        "",
        "> One",
        "> .",
        "> Two",
        "",
        "root.prod, which you own, loses capacity.",
        "",
        "https://queues.example.com/clusters/alpha/changes/1/",
        "",
        "-- ",
        "To change your address or turn these emails off: https://queues.example.com/email/",
    ]
    assert "you own" not in by_address["viewer1@example.com"].get_content()


@pytest.mark.parametrize(
    "text",
    [
        "x\r\nBcc: outsider1@example.com\r\n\r\nforged",
        "x\nBcc: outsider1@example.com",
        "é\u2028Bcc: outsider1@example.com\x85\x0b\x0c\x1c\x1b[2J",
        "=?utf-8?q?x=0D=0ABcc:_outsider1@example.com?=",
        "\r\n.\r\nMAIL FROM:<a@example.com>\r\nRCPT TO:<outsider1@example.com>\r\nDATA\r\nx\r\n.\r\n",
        "語" * 200,
        "x" * 200,
    ],
)
def test_users_text_stays_text(cast, change, mailbox, text):
    announce(change, cast.editor, "comment", "commented", [cast.approver])
    run_tasks()
    change.title = text
    announce(change, cast.editor, "comment", text, [cast.approver], comment=text * 20, notes={cast.approver.pk: text})
    run_tasks()
    plain, hostile = mailbox.messages
    assert mailbox.recipients == ["approver1@example.com"] * 2
    assert hostile.keys() == plain.keys()
    assert hostile["Subject"].isprintable()
    assert hostile["Subject"].endswith("(change 1)")


def test_a_refused_address_holds_up_no_other_and_only_a_passing_refusal_is_retried(cast, change, mailbox):
    mailbox.refusals = {"approver1@example.com": "550 No such user", "viewer1@example.com": "451 Try later"}
    announce(change, None, "rebase", "rebased it", [cast.approver, cast.viewer, cast.editor])
    run_tasks()
    assert mailbox.recipients == ["editor1@example.com"]
    mailbox.refusals = {}
    end_pauses()
    run_tasks()
    assert mailbox.recipients == ["editor1@example.com", "viewer1@example.com"]
    failed = Delivery.objects.get(outcome="failed")
    assert failed.problem.endswith("approver1@example.com: 550 No such user")


@pytest.fixture
def certificate(tmp_path):
    made = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "key", "-out", "cert"]
    named = ["-subj", "/CN=tests", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(["openssl", "req", "-x509", *made, *named], cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    return context


@pytest.mark.needs("openssl")
@pytest.mark.filterwarnings("ignore:Session.login_data")
@pytest.mark.parametrize(("scheme", "option"), [("smtp+starttls", "tls_context"), ("smtps", "ssl_context")])
def test_a_password_goes_only_to_a_trusted_server(
    cast, change, mail_to, certificate, tmp_path, monkeypatch, scheme, option
):
    logins = []

    def authenticate(server, session, envelope, mechanism, login):
        logins.append(tuple(login))
        return AuthResult(success=True)

    with mail_server(authenticator=authenticate, auth_require_tls=False, **{option: certificate}) as mailbox:
        mail_to(f"{scheme}://queues:a%2Fb%40c@127.0.0.1:{mailbox.port}")
        announce(change, cast.editor, "comment", "commented", [cast.approver])
        run_tasks()
        assert "certificate is not trusted" in Delivery.objects.get().problem
        assert logins == []
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
        end_pauses()
        run_tasks()
    assert logins == [(b"queues", b"a/b@c")]
    assert mailbox.recipients == ["approver1@example.com"]


def test_starttls_does_not_fall_back_to_plain_text(cast, change, mailbox, mail_to):
    mail_to(f"smtp+starttls://127.0.0.1:{mailbox.port}")
    announce(change, cast.editor, "comment", "commented", [cast.approver])
    run_tasks()
    assert mailbox.envelopes == []
    assert "STARTTLS" in Delivery.objects.get().problem
