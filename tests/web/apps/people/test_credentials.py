"""Whatever takes a password away also takes all that its holder could have made with it."""

import pytest

from queueconf.web.apps.accounts.models import PasswordLink
from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.people import passwords, users
from queueconf.web.common.refusals import Refused
from tests.web.api.support import Program, error_of
from tests.web.cast import afresh, client_of
from tests.web.samples import PASSWORD

WAYS = {
    "reset": lambda cast: users.reset_password(cast.site_admin, cast.editor),
    "recover": lambda cast: passwords.recover_admin("editor1"),
    "deactivate and reactivate": lambda cast: (
        users.deactivate(cast.site_admin, cast.editor),
        users.reactivate(cast.site_admin, cast.editor),
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_password_sessions_link_and_tokens_end_together(cast, way):
    program, others, session = Program(cast.editor), Program(cast.viewer), client_of(cast.editor)
    link = passwords.issue_link(cast.editor)
    WAYS[way](cast)
    assert "revoked" in error_of(program.get("token"), 401, "unauthenticated")
    assert session.get("/").status_code == 302
    assert not PasswordLink.live(link).exists()
    assert not afresh(cast.editor).check_password(PASSWORD)
    assert Event.objects.filter(summary__endswith=", which revoked 1 API token").count() == 1
    assert others.read("token")["user"] == "viewer1"
    # As from a request that was already under way.
    with pytest.raises(Refused, match="reset in the meantime"):
        Program(cast.editor)
