"""Sends a notice as a plain text email."""

import smtplib
from email.utils import format_datetime, parseaddr

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.encoding import force_str

from queueconf.integrations.tls import system_context
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.clusters.access import users_with_role
from queueconf.web.apps.clusters.models import Cluster, Role
from queueconf.web.apps.notices.environment import MailServer
from queueconf.web.apps.notices.models import Delivery, Notice
from queueconf.web.apps.notices.sending import (
    DeliveryFailed,
    DeliveryUnwanted,
    absolute_url,
    describe_error,
    printable,
    run_with_deadline,
)


def mailable_users(cluster: Cluster | None) -> QuerySet[User]:
    """Returns who may be sent mail about a cluster. With None, who may be sent a test that they asked for."""
    users = users_with_role(cluster, Role.VIEWER).filter(wants_mail=True) if cluster else User.objects.all()
    return users.filter(is_active=True, is_on_hold=False).exclude(email="")


def send(delivery: Delivery) -> None:
    server: MailServer | None = settings.MAIL_SERVER
    if server is None:
        raise DeliveryFailed("The worker was started without QUEUECONF_SMTP_URL.")
    user = mailable_users(delivery.notice.cluster).filter(pk=delivery.user_id or 0).first()
    if user is None:
        raise DeliveryUnwanted("They no longer get mail about this cluster.")
    message = _message(delivery, server.sender, user.email)
    try:
        run_with_deadline(lambda timeout: _backend(server, timeout).send_messages([message]))
    except smtplib.SMTPRecipientsRefused as refusal:
        ((code, reply),) = refusal.recipients.values()
        answer = force_str(reply, errors="replace")
        raise DeliveryFailed(f"The mail server refused {user.email}: {code} {answer}", final=code >= 500) from None
    except smtplib.SMTPResponseException as error:
        answer = force_str(error.smtp_error, errors="replace")
        raise DeliveryFailed(f"The mail server answered {error.smtp_code} {answer}") from None
    except (OSError, ValueError) as error:
        raise DeliveryFailed(f"The mail server could not be used: {describe_error(error)}") from None


def _backend(server: MailServer, timeout: float) -> EmailBackend:
    backend = EmailBackend(
        host=server.host,
        port=server.port,
        username=server.username,
        password=server.password,
        use_tls=server.scheme == "smtp+starttls",
        use_ssl=server.scheme == "smtps",
        timeout=timeout,
    )
    backend.ssl_context = system_context()  # type: ignore[attr-defined]
    return backend


def _message(delivery: Delivery, sender: str, address: str) -> EmailMessage:
    notice = delivery.notice
    domain = parseaddr(sender)[1].rpartition("@")[2]
    headers = {
        "Date": format_datetime(notice.at),
        # The same for each attempt, so that a mailbox can drop a repeat.
        "Message-ID": f"<{delivery.pk}@{domain}>",
        "Auto-Submitted": "auto-generated",
    }
    if notice.cluster:
        headers["References"] = f"<{notice.cluster.name}.change-{notice.change_number}@{domain}>"
    return EmailMessage(_subject(notice), _body(delivery), sender, [address], headers=headers)


def _subject(notice: Notice) -> str:
    if notice.cluster is None:
        return "A test from queueconf"
    # A mail program would decode =?utf-8?...?= in a title, line breaks and all.
    title = _one_line(notice.title).replace("=?", "= ?")
    return f"[{notice.cluster}] {notice.get_kind_display()}: {title} (change {notice.change_number})"


def _body(delivery: Delivery) -> str:
    notice = delivery.notice
    about = f"Change {notice.change_number} of {notice.cluster}: {_one_line(notice.title)}" if notice.cluster else ""
    paragraphs = (
        about,
        _as_sentence(str(notice)),
        # Quoted, so that a comment cannot pass for queueconf's own words.
        "\n".join(f"> {line}" for line in notice.comment.splitlines()),
        _as_sentence(delivery.note),
        absolute_url(notice.change_path or "/"),
        f"-- \nTo change your address or turn these emails off: {absolute_url(reverse('own-email'))}",
    )
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _as_sentence(text: str) -> str:
    line = _one_line(text)
    return line if not line or line.endswith((".", "?", "!")) else f"{line}."


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())
