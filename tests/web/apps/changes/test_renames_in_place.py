"""Whatever way a rename takes to a revision, the file differs only in the names."""

import io
import zipfile

import pytest

from queueconf.web.apps.changes.actions import drafting, publishing, rebasing, reviewing
from queueconf.web.apps.clusters.actions import import_cluster
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.uploads.actions import roll_back
from tests.web.api.support import Program
from tests.web.cast import afresh
from tests.web.html import press
from tests.web.samples import setting, spec_of, xml

MAIN = "capacity-scheduler.xml"
TYPO, MEANT = "user-limit-facter", "user-limit-factor"
FILE = xml({f"root.prod.streaming.{TYPO}": "3", "root.default.priority": "1"}).replace(
    "</value>\n", "</value>\n    <description>As agreed</description>\n"
)
RENAMED = FILE.replace("root.prod.", "root.live.").replace(">prod,", ">live,")


@pytest.fixture(autouse=True)
def _described(cast):
    cast.cluster = import_cluster(cast.site_admin, "beta", spec_of(FILE))
    cast.cluster.grants.create(user=cast.editor, role=Role.EDITOR)
    cast.cluster.grants.create(user=cast.approver, role=Role.APPROVER)


def file_of(holder):
    content = afresh(holder).content
    return content.scheduler.write(content.spec)[MAIN].decode()


def move(content, path="root.prod", to="root.live"):
    return content.scheduler.editors.hierarchy.move(content.spec, path, to).edits


def fix(content):
    return next(each.fix.edits for each in content.tree.findings() if TYPO in each.message)


def published(cast, change):
    reviewing.request_review(cast.editor, change, seen=change.digest)
    reviewing.approve(cast.approver, change, seen=change.digest)
    publishing.publish(cast.editor, change, seen=change.digest)
    return cast.latest


def test_from_the_page_to_the_bundle_and_back(cast, editor):
    first = cast.latest
    form = editor.get("/clusters/beta/latest/queues/?queue=root.prod&do=rename")
    press(editor, form, "Rename", {"shape-new_name": "live"})
    revision = published(cast, cast.cluster.changes.get())
    assert zipfile.ZipFile(io.BytesIO(revision.bundle)).read(MAIN).decode() == RENAMED
    assert file_of(roll_back(cast.editor, cast.cluster, first, seen=revision.digest)) == FILE


def test_through_the_api(cast):
    program, changes = Program(cast.editor), "clusters/beta/changes"
    draft = program.send(changes, edits=[{"op": "move-queue", "queue": "root.prod", "to": "root.live"}])
    (finding,) = [each for each in program.every(f"{changes}/1/findings") if TYPO in each["message"]]
    emptied = {"op": "set", "at": {"queue": "root.default", "name": "priority"}, "value": ""}
    draft = program.send(f"{changes}/1/edits", digest=draft["digest"], edits=finding["fix"]["edits"])
    assert file_of(cast.cluster.changes.get()) == RENAMED.replace(TYPO, MEANT)
    program.send(f"{changes}/1/edits", digest=draft["digest"], edits=[emptied])
    assert "priority" not in file_of(cast.cluster.changes.get())


@pytest.mark.parametrize("made", [move, fix])
def test_taking_it_back_restores_the_file(cast, made):
    change = cast.draft(made(cast.latest.content))
    edited = file_of(change)
    change = drafting.undo(cast.editor, change, seen=change.digest)
    assert file_of(change) == FILE
    change = drafting.redo(cast.editor, change, seen=change.digest)
    assert file_of(change) == edited != FILE
    change = drafting.edit(cast.editor, change, setting("2", "root.default", "priority"), seen=change.digest)
    change = drafting.revert(cast.editor, change, 1, seen=change.digest)
    assert file_of(change) == FILE.replace("priority</name>\n    <value>1", "priority</name>\n    <value>2")


def test_rolling_back_a_fix_restores_the_file(cast):
    first = cast.latest
    revision = published(cast, cast.draft(fix(first.content)))
    assert file_of(roll_back(cast.editor, cast.cluster, first, seen=revision.digest)) == FILE


def child_renamed(content):
    return move(content, "root.prod.streaming", "root.prod.events")


@pytest.mark.parametrize("is_published_first", [True, False])
@pytest.mark.parametrize(("other", "old", "new"), [(fix, TYPO, MEANT), (child_renamed, "streaming", "events")])
def test_a_rebase_keeps_both(cast, other, old, new, is_published_first):
    drafts = [cast.draft(made(cast.latest.content)) for made in (move, other)]
    first, second = drafts if is_published_first else reversed(drafts)
    onto = published(cast, first).number
    rebasing.rebase(cast.editor, second, seen=second.digest, onto=onto, choices={})
    assert file_of(second) == RENAMED.replace(old, new)
