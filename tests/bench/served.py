"""A real `queueconf serve` on SQLite, and what an author and an approver do on it."""

import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from statistics import median
from typing import NamedTuple

from queueconf.core.spec import specfile
from tests.bench import trees
from tests.bench.browser import PATIENCE_SECONDS, Browser, new_session
from tests.bench.seed import APPROVER, AUTHOR
from tests.web.serving import environment, serving

STARTS, REFRESHES = "would start", "refresh accepted"


class LeafEditTimes(NamedTuple):
    verdicts: float
    change_page: float
    publishing: float


class Site:
    def __init__(self, served, folder, token):
        self._served, self._folder, self._token = served, folder, token
        self.author = Browser(served.url).sign_in(AUTHOR)

    @cached_property
    def approver(self):
        return Browser(self._served.url).sign_in(APPROVER)

    def api(self, method, address, **options):
        with new_session({"Authorization": f"Bearer {self._token}"}) as session:
            url = f"{self._served.url}/api/v1/{address}"
            response = session.request(method, url, timeout=PATIENCE_SECONDS, **options)
        assert response.ok, response.text
        return response

    def import_cluster(self, name, spec):
        """Leaves the author on the cluster's first page, whose verdict may still be to come."""
        files = {"uploads": (specfile.SPEC_FILE, specfile.dump(spec))}
        self.author.open("/import/")
        seconds = self.author.press("Import", {"name": name}, files)
        assert f"/clusters/{name}/" in self.author.url
        return seconds

    def edit_leaf_and_publish(self, name, spec, number):
        (edit,) = trees.leaf_edit(spec, number)
        self.author.open(f"/clusters/{name}/latest/queues/", queue=edit.at.queue, open=edit.at.name)
        self.author.wait_for_verdict(STARTS)
        verdicts = self.author.press("Save in a new draft", {"value-text": edit.value})
        verdicts += self.author.wait_for_verdict(STARTS, REFRESHES)
        page = re.search(r"/clusters/[^/]+/changes/\d+/", self.author.url)[0]
        return LeafEditTimes(verdicts, self.open_change(page, edit.at.queue), self.review_and_publish(page))

    def edit_top_level(self, name):
        """Returns the change's address, once it has its verdicts. Its two values are one step, so it uses the API."""
        edits = [
            {"op": "set", "at": {"queue": edit.at.queue, "name": edit.at.name}, "value": edit.value}
            for edit in trees.TOP_LEVEL_EDIT
        ]
        page = self.api("POST", f"clusters/{name}/changes", json={"edits": edits}).json()["url"]
        self.author.open(f"{page}queues/")
        self.author.wait_for_verdict(STARTS, REFRESHES)
        return page

    def open_change(self, page, queue):
        seconds = self.author.open(page)
        assert "passed" in self.author.text_of("checks")
        assert self.author.page.find_class("review-tiles")
        assert queue in self.author.text_of("main")
        return seconds

    def review_and_publish(self, page):
        """Returns the seconds from pressing Publish until the published change's page is there."""
        self.author.open(page)
        self.author.press("Request review")
        self.approver.open(page)
        self.approver.press("Approve")
        self.author.open(page)
        seconds = self.author.press("Publish")
        assert "Published as revision" in self.author.text_of("outcome")
        return seconds

    def warm_up(self):
        """Has both processes load their code and templates, so that no measurement pays for that."""
        spec = trees.company(trees.JUST_LARGE - 1)
        self.import_cluster("warm-up", spec)
        self.edit_leaf_and_publish("warm-up", spec, 0)

    @property
    def peak_bytes(self):
        """The peak resident sizes of the web process and of the background worker."""
        web = _only_child(self._served.process.pid)
        statuses = (Path(f"/proc/{pid}/status").read_text() for pid in (web, _only_child(web)))
        return [int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 for status in statuses]

    @property
    def database_bytes(self):
        with closing(sqlite3.connect(self._folder / "data" / "queueconf.sqlite3")) as database:
            (size,) = database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        return size[0]


def _only_child(pid):
    (child,) = [child for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()]
    return child


@contextmanager
def new_site(*histories):
    """Each of `histories` is a number of revisions, for a small cluster named `history-NUMBER`."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        seeding = [sys.executable, "-m", "tests.bench.seed", *map(str, histories)]
        token = subprocess.check_output(seeding, env=environment(folder / "data"), text=True).strip()
        with serving(folder, variables={"QUEUECONF_LOG_LEVEL": "warning"}) as served:
            yield Site(served, folder, token)


def medians(rounds, *timed):
    """They take turns, so that a busy spell hits each alike. A first round, which warms the caches, does not count."""
    seconds = [[each(number) for each in timed] for number in range(rounds + 1)][1:]
    return [median(column) for column in zip(*seconds, strict=True)]
