from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier

from django.db import connection

from queueconf.web.apps.changes.actions.drafting import edit
from queueconf.web.apps.changes.actions.publishing import publish
from queueconf.web.common.refusals import Refused
from tests.web.cast import Cast, afresh
from tests.web.samples import setting


def winners(*actions):
    together = Barrier(len(actions))

    def attempt(action):
        together.wait()
        try:
            return action()
        except Refused:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(filter(None, pool.map(attempt, actions)))


def test_of_edits_from_the_same_screen_one_is_saved_and_the_rest_are_told(transactional_db):
    cast = Cast()
    change = cast.draft()
    edits = [partial(edit, cast.editor, change, setting(str(value)), seen=change.digest) for value in range(4, 10)]
    (winner,) = winners(*edits)
    assert afresh(change).digest == winner.digest


def test_of_changes_on_the_same_base_one_is_published(transactional_db):
    cast = Cast()
    changes = [cast.approved(setting(str(value))) for value in range(4, 8)]
    (revision,) = winners(*(partial(publish, cast.editor, change, seen=change.digest) for change in changes))
    assert cast.latest == revision
