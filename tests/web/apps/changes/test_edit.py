import pytest
from django.core.exceptions import PermissionDenied

from queueconf.core.text.inputs import InputError
from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.changes.actions.drafting import edit, retitle, start_draft
from queueconf.web.apps.changes.models import Change, ChangeState
from queueconf.web.common.refusals import Refused, Stale
from tests.web.cast import afresh
from tests.web.samples import at, setting

FACTOR = at("root.prod.etl", "user-limit-factor")


def test_a_draft_holds_the_edit_and_the_revision_does_not(cast):
    change = afresh(cast.draft())
    assert (change.content.spec.text_at(FACTOR), cast.latest.content.spec.text_at(FACTOR)) == ("3", "2")
    assert change.digest == change.content.spec.digest()
    assert str(Event.objects.latest("pk")) == "editor1 set user-limit-factor of root.prod.etl to “3”"


def test_a_draft_is_rebuilt_from_its_edits_in_another_process(cast, monkeypatch):
    change = cast.draft()
    monkeypatch.setattr("queueconf.evaluation.cache._entries", {})
    assert afresh(change).content.spec.digest() == change.digest


def test_the_title_follows_the_edits_until_someone_chooses_one(cast):
    change = cast.draft()
    change = edit(cast.editor, change, setting("1", name="priority"), seen=change.digest)
    assert change.title == "user-limit-factor of root.prod.etl and 1 more"
    retitle(cast.editor, change, "More room")
    assert edit(cast.editor, change, setting("80", name="maximum-capacity"), seen=change.digest).title == "More room"


def test_a_stale_tab_overwrites_nothing(cast):
    change = cast.draft()
    edit(cast.editor, change, setting("4"), seen=change.digest)
    with pytest.raises(Stale):
        edit(cast.editor, change, setting("5"), seen=change.digest)
    assert afresh(change).content.spec.text_at(FACTOR) == "4"


def test_a_draft_does_not_start_from_a_revision_that_was_not_seen(cast):
    seen = cast.latest.digest
    cast.published()
    with pytest.raises(Stale, match="Revision 2 was published"):
        start_draft(cast.editor, cast.cluster, setting("5"), seen=seen)


@pytest.mark.parametrize(("value", "refusal"), [("2", Refused), ("\x01", InputError)])
def test_a_refused_first_edit_leaves_no_draft(cast, value, refusal):
    with pytest.raises(refusal):
        cast.draft(setting(value))
    assert not Change.objects.exists()


def test_an_edit_voids_the_approval(cast):
    change = cast.approved()
    change = edit(cast.editor, change, setting("4"), seen=change.digest)
    assert (change.state, change.approvals.get().voided) == (ChangeState.DRAFT, True)


def test_a_published_change_is_not_edited(cast):
    change = cast.published()
    with pytest.raises(Refused, match="has been published"):
        edit(cast.editor, change, setting("4"), seen=change.digest)


def test_a_viewer_edits_nothing(cast):
    change = cast.draft()
    with pytest.raises(PermissionDenied):
        edit(cast.viewer, change, setting("4"), seen=change.digest)
    with pytest.raises(PermissionDenied):
        cast.draft(by=cast.viewer)
