"""Edits, approvals, rebases and publishes against each other."""

from functools import partial

import pytest

from queueconf.web.apps.changes.actions import closing, drafting, publishing, rebasing, reviewing
from queueconf.web.apps.policy.actions import set_approvals_needed
from queueconf.web.common.refusals import Refused
from tests.races.ledger import check, exported_keys, keys_set_by, manifest_of
from tests.races.team import Team, own_key
from tests.web.cast import afresh
from tests.web.samples import setting

QUEUES = ("default", "prod.etl", "prod.streaming")


def test_of_edits_from_the_same_screen_one_is_saved_and_the_rest_are_told(stage):
    for race in stage.rounds(alike=True):
        team = Team()
        change = team.draft(own_key("users"))
        results = race(*(team.editing(change, own_key(queue)) for queue in QUEUES))
        (saved,) = [queue for queue, result in zip(QUEUES, results, strict=True) if result]
        assert all("edited elsewhere" in each.reason for each in results if not each)
        assert afresh(change).edits == own_key("users") + own_key(saved)
        check(team.cluster)


def test_new_drafts_get_a_number_each(stage):
    team = Team()
    start = partial(drafting.start_draft, team.editor, team.cluster, seen=team.latest.digest)
    for race in stage.rounds(alike=True):
        drafts = race(*(partial(start, own_key(queue)) for queue in QUEUES))
        assert [afresh(each).edits for each in drafts] == [own_key(queue) for queue in QUEUES]
    check(team.cluster)


def test_an_approval_never_covers_an_edit_that_its_approver_did_not_see(stage):
    for race in stage.rounds():
        team = Team()
        change = team.in_review()
        edited, _ = race(team.editing(change, own_key("users")), team.approving(change))
        assert edited
        assert afresh(change).state == "draft"
        check(team.cluster)


@pytest.mark.parametrize(
    "rival",
    [
        lambda team, change: team.editing(change, own_key("users")),
        lambda team, change: team.publishing(change, by=team.other_editor),
        lambda team, change: partial(closing.discard, team.editor, change, seen=change.digest),
        lambda team, change: partial(
            reviewing.request_changes, team.other_approver, change, seen=change.digest, comment="Not yet."
        ),
    ],
    ids=["edit", "publish", "discard", "request-changes"],
)
def test_a_publish_and_its_rival_never_both_succeed(stage, rival):
    for race in stage.rounds():
        team = Team()
        change = team.approved()
        published, other = race(team.publishing(change), rival(team, change))
        assert bool(published) != bool(other)
        assert not published or published.digest == change.digest
        check(team.cluster)


def test_of_changes_on_the_same_base_one_is_published(stage):
    for race in stage.rounds(alike=True):
        team = Team()
        changes = [team.approved(own_key(queue)) for queue in QUEUES[:2]]
        (revision,) = filter(None, race(*map(team.publishing, changes)))
        assert team.latest == revision
        check(team.cluster)


def test_two_approvers_both_count_and_a_double_click_does_not(stage):
    for race in stage.rounds(alike=True):
        team = Team()
        set_approvals_needed(team.site_admin, team.cluster, 2)
        change = team.in_review()
        first, again, other = race(*[team.approving(change)] * 2, team.approving(change, team.other_approver))
        assert other
        assert bool(first) != bool(again)
        assert afresh(change).state == "approved"
        assert len(manifest_of(team.publishing(change)())["approvals"]) == 2
        check(team.cluster)


def behind(team):
    """An approved change, and the worker's task for it, after another has been published."""
    change = team.approved(own_key("prod.etl"))
    revision = team.publishing(team.approved())()
    return change, partial(rebasing.rebase_unattended, change, revision)


def test_a_rebase_neither_loses_an_edit_nor_carries_an_approval_over_it(stage):
    for race in stage.rounds():
        team = Team()
        change, rebase = behind(team)
        _, edited = race(rebase, team.editing(change, own_key("users")))
        change = afresh(change)
        if edited:
            assert (change.state, change.edits) == ("draft", own_key("prod.etl") + own_key("users"))
        else:
            assert (change.state, change.base.number) == ("approved", 2)
        check(team.cluster)


def test_a_rebase_never_lets_a_change_undo_one_that_is_published_meanwhile(stage):
    for race in stage.rounds():
        team = Team()
        change, rebase = behind(team)
        _, third = race(rebase, team.publishing(team.approved(own_key("prod.streaming"))))
        rebasing.rebase_unattended(change, third)
        last = team.publishing(afresh(change))()
        assert exported_keys(last).items() >= keys_set_by(edit for queue in QUEUES for edit in own_key(queue)).items()
        (approval,) = manifest_of(last)["approvals"]
        assert (approval["content"], approval["rebased_to"]) == (change.digest, last.digest)
        check(team.cluster)


def overtake(editor, rival, change):
    rebasing.rebase_unattended(change, publishing.publish(editor, rival, seen=rival.digest))


@pytest.mark.parametrize(("overridden_in", "survives"), [("root.prod.etl", True), ("root.default", False)])
def test_an_approval_that_meets_a_rebase_counts_only_for_the_effects_that_were_seen(stage, overridden_in, survives):
    """root.default inherits the lifetime from root, until it gets its own. root.prod.etl never did."""
    for race in stage.rounds():
        team = Team()
        change = team.in_review(setting("90000", "root", "maximum-application-lifetime"))
        rival = team.approved(setting("600", overridden_in, "maximum-application-lifetime"))
        approved, _ = race(team.approving(change), partial(overtake, team.editor, rival, change))
        rebased = afresh(change)
        assert rebased.base.number == 2
        if approved and survives:
            (approval,) = manifest_of(team.publishing(rebased)())["approvals"]
            assert (approval["content"], approval["rebased_to"]) == (change.digest, rebased.digest)
        else:
            with pytest.raises(Refused, match="needs 1 approval"):
                team.publishing(rebased)()
        check(team.cluster)
