"""Several people at work at once, who look again and repeat when they are refused."""

import time
from functools import partial

from queueconf.web.apps.changes.actions import drafting, publishing, rebasing, reviewing
from queueconf.web.common.refusals import Refused, Stale
from tests.races.ledger import check, exported_keys, keys_set_by
from tests.races.racer import Hold
from tests.races.stage import IS_FULL
from tests.races.team import Team
from tests.web.cast import afresh
from tests.web.samples import setting

LANES = ("a", "b", "c")
EDITS_EACH, CHANGES_EACH = (15, 5) if IS_FULL else (4, 1)


def numbered(lane, number):
    return setting("kept", "root.default", f"note-{lane}{number}")


def keep_editing(editor, change, lane, times):
    """Gives the edits that were acknowledged."""
    saved = []
    while len(saved) < times:
        try:
            change = drafting.edit(editor, change, numbered(lane, len(saved)), seen=change.digest)
            saved += numbered(lane, len(saved))
        except Stale:
            change = afresh(change)
        time.sleep(0.002)  # SQLite gives its lock to whoever asks next, not to whoever has waited longest.
    return saved


def test_every_acknowledged_edit_is_there_and_no_other(stage):
    team = Team()
    change = team.draft()
    results = stage.race(
        *(partial(keep_editing, team.editor, change, lane, EDITS_EACH) for lane in LANES),
        leader=0,
        hold=Hold.BEFORE_WRITING,
    )
    kept = afresh(change).edits
    assert len(kept) == 1 + len(LANES) * EDITS_EACH
    for saved in results:
        assert [each for each in kept if each in saved] == saved
    check(team.cluster)


def see_through(team, change):
    setbacks = 0
    while (change := afresh(change)).is_open:
        try:
            if change.is_behind:
                rebasing.rebase(team.editor, change, seen=change.digest, onto=change.cluster.latest.number, choices={})
            elif change.needs_review_request:
                reviewing.request_review(team.editor, change, seen=change.digest)
            elif change.state == "in-review":
                reviewing.approve(team.approver, change, seen=change.digest)
            else:
                publishing.publish(team.editor, change, seen=change.digest)
        except Refused:
            setbacks += 1
            assert setbacks < 100


def test_changes_that_all_head_for_publishing_all_arrive(stage):
    team = Team()
    wanted = []
    for number in range(CHANGES_EACH):
        changes = [team.draft(numbered(lane, number)) for lane in LANES]
        wanted += [edit for each in changes for edit in each.edits]
        stage.race(*(partial(see_through, team, each) for each in changes), leader=number % 3, hold=Hold.BEFORE_WRITING)
    assert team.latest.number == 1 + len(LANES) * CHANGES_EACH
    assert exported_keys(team.latest).items() >= keys_set_by(wanted).items()
    check(team.cluster)
