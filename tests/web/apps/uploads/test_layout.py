"""An upload that changes only comments, layout or final marks is reviewed like any other change."""

from queueconf.core.text.inputs import InputFile
from queueconf.web.apps.changes.actions import drafting, publishing, rebasing, reviewing
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from queueconf.web.apps.uploads import actions
from tests.schedulers.yarn.files.samples import exported
from tests.web.cast import afresh
from tests.web.html import text_of, with_class
from tests.web.samples import setting, xml

NOTED = xml().replace("<value>60</value>", "<value>60</value><final>true</final><!-- Agreed in May -->")


def uploaded(cast, text):
    return actions.upload(cast.editor, cast.cluster, [InputFile("a.xml", text.encode())], cast.latest)[0]


def approved(cast, change):
    reviewing.request_review(cast.editor, change, seen=change.digest)
    return reviewing.approve(cast.approver, change, seen=change.digest)


def published(cast, change):
    return publishing.publish(cast.editor, approved(cast, change), seen=change.digest)


def rebased(cast, change):
    if (change := afresh(change)).is_behind:
        rebasing.rebase(cast.editor, change, seen=change.digest, onto=cast.latest.number, choices={})
    return afresh(change)


def test_reviewers_see_the_lines_and_the_file_is_published(cast, editor):
    change = uploaded(cast, NOTED)
    page = editor.get(change.get_absolute_url())
    assert "<final>true</final><!-- Agreed in May -->" in text_of(page, f"//*[{with_class('added')}]")
    assert exported(published(cast, change).content.spec).decode() == NOTED


def test_line_endings_are_shown_where_only_they_differ(cast):
    [layout] = uploaded(cast, xml().replace("\n", "\r\n")).impact.layout
    assert {"-<configuration>", "+<configuration>[CR]"} <= set(layout.changed)


def test_an_approval_outlasts_a_published_value_and_not_other_lines(cast):
    change = approved(cast, uploaded(cast, NOTED))
    cast.published(setting("3"))
    change = rebased(cast, change)
    assert exported(change.content.spec).decode() == NOTED.replace("<value>2<", "<value>3<")
    assert ApprovalStatus(change).approved_by == [cast.approver]
    cast.published([*setting("55", "root.prod", "capacity"), *setting("15", "root.default", "capacity")])
    assert ApprovalStatus(rebased(cast, change)).approved_by == []


def test_rolling_back_and_reverting_bring_the_earlier_file_back(cast):
    first, change = cast.latest, uploaded(cast, NOTED)
    change = drafting.revert(cast.editor, change, 1, seen=change.digest)
    assert change.digest == first.digest
    published(cast, drafting.undo(cast.editor, change, seen=change.digest))
    assert actions.roll_back(cast.editor, cast.cluster, first, seen=cast.latest.digest).digest == first.digest
