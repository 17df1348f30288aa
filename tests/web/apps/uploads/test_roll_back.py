from random import Random

import pytest
from django.core.exceptions import PermissionDenied

from queueconf.core import edits
from queueconf.core.changes.diff import edits_with_moves
from queueconf.core.changes.readable_diff import spec_differences
from queueconf.core.edits import apply_edits
from queueconf.core.edits.moves import QueueMoves
from queueconf.core.spec.model import LiveQueue, SaltState
from queueconf.web.apps.uploads import actions
from tests.core.changes.merge.samples import move, random_edits
from tests.schedulers.yarn.files.samples import AWKWARD, YARN, imported
from tests.web.html import text_of
from tests.web.samples import setting


@pytest.fixture
def roll_back(editor, cast):
    def send(number, seen=None):
        url = f"/clusters/alpha/revisions/{number}/roll-back/"
        return editor.post(url, {"seen": seen or cast.latest.digest}, follow=True)

    return send


def newest(cast):
    return cast.cluster.changes.latest("number")


def test_it_opens_a_draft_with_that_revisions_bytes(roll_back, cast):
    first = cast.latest
    cast.published(setting("3"))
    page = roll_back(1)
    change = newest(cast)
    assert (change.title, change.base.number, change.state) == ("Roll back to revision 1", 2, "draft")
    assert YARN.write(change.content.spec) == YARN.write(first.content.spec)
    assert page.redirect_chain[-1][0] == change.get_absolute_url()


def test_queues_are_moved_back(roll_back, cast):
    cast.published([move("root.prod.streaming", "root.prod.live")])
    cast.published([move("root.prod.live", "root.prod.events")])
    roll_back(1)
    assert newest(cast).edits == [move("root.prod.events", "root.prod.streaming")]


def test_the_saved_reply_stays(roll_back, cast):
    live = (LiveQueue(path="root", leaf=False),)
    cast.published([*setting("3"), edits.SetLive(live=live)])
    roll_back(1)
    assert newest(cast).content.spec.live == live


def test_the_salt_state_stays_to_deliver_it(roll_back, cast):
    cast.published([*setting("3"), edits.SetSalt(salt=SaltState())])
    roll_back(1)
    assert newest(cast).content.spec.salt == SaltState()


def test_the_same_content_opens_no_draft(roll_back, cast):
    assert "nothing to roll back" in text_of(roll_back(1))
    assert not cast.cluster.changes.exists()


def test_a_revision_published_meanwhile_is_not_rolled_back_unseen(roll_back, cast):
    seen = cast.published(setting("3")).digest
    cast.published(setting("4"))
    assert "Revision 3 was published after" in text_of(roll_back(1, seen))
    assert cast.cluster.changes.count() == 2


def test_there_is_no_such_revision(roll_back):
    assert roll_back(2).status_code == roll_back(10**30).status_code == 404


def test_a_viewer_may_not(cast):
    with pytest.raises(PermissionDenied):
        actions.roll_back(cast.viewer, cast.cluster, cast.latest, seen=cast.latest.digest)


def test_any_edits_are_rolled_back_byte_for_byte():
    start = imported(AWKWARD)
    for seed in range(200):
        random = Random(seed)
        then = apply_edits(start, random_edits(random, start, 12))
        since = random_edits(random, then, 12)
        now = apply_edits(then, since)
        new_paths = {new: old for old, new in QueueMoves(since, now.paths).surviving_paths(then, now).items()}
        back = apply_edits(now, edits_with_moves(now, then, new_paths))
        assert (YARN.write(back), spec_differences(back, then)) == (YARN.write(then), []), seed
