"""For tests of actions: who would be sent an email."""

import pytest

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.notices.environment import MailServer
from queueconf.web.apps.notices.models import Delivery


@pytest.fixture
def told(db, settings, monkeypatch):
    """Gives (event, username, note) for each email since the last call. Everyone counts as having an address."""
    settings.MAIL_SERVER = MailServer("smtp", "unused.invalid", 25, "", "", "queues@example.com")
    monkeypatch.setattr("queueconf.web.apps.notices.mail.send", lambda delivery: None)
    User.objects.update(email="someone@example.com")
    monkeypatch.setitem(vars(User._meta.get_field("email")), "_get_default", lambda: "someone@example.com")

    def since_last_call():
        emails = Delivery.objects.filter(user__isnull=False)
        found = list(emails.order_by("notice", "user__username").values_list("notice__kind", "user__username", "note"))
        emails.delete()
        return found

    return since_last_call
