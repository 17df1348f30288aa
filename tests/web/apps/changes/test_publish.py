import pytest

from queueconf.core.edits import RemoveScenario, SetScenario
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Expectation, Scenario
from queueconf.web.apps.changes.actions.drafting import retitle
from queueconf.web.apps.changes.actions.publishing import publish
from queueconf.web.apps.changes.actions.reviewing import approve
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.people.users import deactivate
from queueconf.web.common.refusals import Refused
from tests.web.html import parsed, text_of
from tests.web.samples import setting


def test_the_approved_content_becomes_the_next_revision(cast, editor):
    change = cast.published()
    assert (cast.latest.number, cast.latest.digest) == (2, change.digest)
    assert "Revision 2 latest" in text_of(editor.get("/clusters/alpha/revisions/"))


def test_a_revision_is_never_altered(cast):
    with pytest.raises(TypeError, match="never altered"):
        cast.latest.save()


def test_it_happens_once(cast):
    change = cast.published()
    with pytest.raises(Refused, match="has been published"):
        publish(cast.editor, change, seen=change.digest)


def test_each_gate_says_why_it_blocks(cast, editor):
    change = cast.in_review(setting("99", name="capacity"))
    cast.published()
    with pytest.raises(Refused) as refusal:
        publish(cast.editor, change, seen=change.digest)
    page = editor.get(change.get_absolute_url())
    assert "needs 1 approval" in str(refusal.value)
    for reason in ("would not start", "revision 2 is the latest"):
        assert reason in str(refusal.value)
        assert reason in text_of(page)
    assert parsed(page).xpath("//button[.='Publish'][@disabled]")


def test_an_approval_does_not_get_errors_through(cast):
    change = cast.approved(setting("99", name="capacity"))
    with pytest.raises(Refused, match="would not start"):
        publish(cast.editor, change, seen=change.digest)


@pytest.mark.parametrize(
    "lose", [lambda cast: cast.group.members.clear(), lambda cast: deactivate(cast.site_admin, cast.approver)]
)
def test_the_approver_must_still_have_the_role(cast, lose):
    change = cast.approved()
    lose(cast)
    with pytest.raises(Refused, match="no longer an approver"):
        publish(cast.editor, change, seen=change.digest)
    approve(cast.cluster_admin, change, seen=change.digest)
    assert publish(cast.editor, change, seen=change.digest).number == 2


def test_edits_that_now_give_other_content_are_not_published(cast):
    change = cast.approved()
    Change.objects.filter(pk=change.pk).update(digest="0" * 64)
    change.approvals.update(digest="0" * 64)
    with pytest.raises(Refused, match="no longer give the content"):
        publish(cast.editor, change, seen="0" * 64)


def test_the_title_is_fixed_once_review_is_requested(cast):
    with pytest.raises(Refused, match="title"):
        retitle(cast.editor, cast.approved(), "Something else")


def test_a_removed_scenario_does_not_block_but_says_what_it_would_have_caught(cast, editor):
    scenario = Scenario(name="Bot", submit=Submission(user="etl-bot"), expect=Expectation(placed="root.prod.etl"))
    cast.published([SetScenario(scenario=scenario)])
    change = cast.approved([*setting("STOPPED", name="state"), RemoveScenario(name="Bot")])
    checks = text_of(editor.get(change.get_absolute_url()), "//*[@id='checks']")
    assert "removes the scenario “Bot”" in checks
    assert "root.prod.etl" in checks
    assert publish(cast.editor, change, seen=change.digest).number == 3
