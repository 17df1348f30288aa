import pytest

from queueconf.web.apps.people.passwords import change_password
from queueconf.web.apps.people.users import reset_password
from queueconf.web.common.refusals import Refused
from tests.web.cast import afresh, client_of
from tests.web.html import text_of
from tests.web.samples import PASSWORD

NEW = {"password": "another long phrase", "again": "another long phrase"}


def test_only_this_session_goes_on(cast, editor):
    elsewhere = client_of(cast.editor)
    editor.post("/password/", {"current": PASSWORD, **NEW})
    assert (editor.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)
    assert afresh(cast.editor).check_password(NEW["password"])


def test_the_current_password_is_needed(cast, editor):
    assert "not your password" in text_of(editor.post("/password/", {"current": "a guess", **NEW}))
    assert afresh(cast.editor).check_password(PASSWORD)


def test_it_does_not_undo_a_reset(cast):
    reset_password(cast.site_admin, cast.editor)
    with pytest.raises(Refused):
        change_password(cast.editor, NEW["password"])
