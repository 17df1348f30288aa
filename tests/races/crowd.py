"""Twenty editors at once. Pairs of them share a draft, and two take changes through review to publishing."""

import threading
import time
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress

from queueconf.web.apps.clusters.models import Role
from tests.races.editors import Cut, Editor
from tests.races.stage import IS_FULL
from tests.races.team import own_key

PAIRS = 9
LAST_EDITS = 5 if IS_FULL else 1
PATIENCE_SECONDS = 400


class Crowd:
    def __init__(self, team, origins):
        def editor(number):
            return Editor(team.user(f"crowd{number}", Role.EDITOR), origins)

        self.editors = [editor(number) for number in range(2 + 2 * PAIRS)]
        self._latest = f"/clusters/{team.cluster.name}/latest/"
        self._winding_down, self._is_over = threading.Event(), threading.Event()
        approvers = [Editor(each, origins) for each in (team.approver, team.other_approver)]
        approved = [team.approved(own_key(queue)).get_absolute_url() for queue in ("default", "users")]
        drafts = [team.draft(own_key("prod")).get_absolute_url() for _ in range(PAIRS)]
        self._jobs = [
            *((self._publish, *each) for each in zip(self.editors[:2], approvers, approved, strict=True)),
            *((self._share, *each) for each in zip(self.editors[2:], drafts * 2, strict=True)),
        ]

    @contextmanager
    def at_work(self):
        """After the block, each must still get something done."""
        with ThreadPoolExecutor(len(self._jobs)) as pool:
            self._work = [pool.submit(*job) for job in self._jobs]
            try:
                yield
                self._winding_down.set()
                self.work_until(lambda: all(each.done() for each in self._work))
            finally:
                self._is_over.set()

    def work_until(self, has_happened):
        deadline, is_done = time.monotonic() + PATIENCE_SECONDS, False
        while not is_done:
            is_done = has_happened()
            for ended in wait(self._work, 0.1, FIRST_EXCEPTION).done:
                ended.result()
            assert time.monotonic() < deadline, "It never happened."

    def all(self, which):
        return {each for editor in self.editors for each in getattr(editor, which)}

    def _share(self, editor, draft):
        left = LAST_EDITS
        while left and not self._is_over.is_set():
            counts = self._winding_down.is_set()
            with suppress(Cut):
                left -= bool(editor.edit(draft) and counts)

    def _publish(self, editor, approver, change):
        while len(self.all("saved")) < PAIRS and not self._is_over.wait(0.1):
            pass  # So that there is something to lose.
        while (change or not self._winding_down.is_set()) and not self._is_over.is_set():
            with suppress(Cut):
                change = change or editor.edit(self._latest)
                if change and not editor.advance(change, approver):
                    change = None
