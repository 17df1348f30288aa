from queueconf.core.edits import MoveQueue, RemoveQueue
from queueconf.web.api.serializers import change_detail
from queueconf.web.apps.changes.inbox import InboxSection, inbox_sections
from tests.web.apps.notices.told import told
from tests.web.cast import client_of
from tests.web.html import parsed, text_of
from tests.web.samples import setting

__all__ = ["told"]

EDITS = [
    *setting("59", "root.prod", "capacity"),
    *setting("11", "root.default", "capacity"),
    *setting("100", "root.prod.etl", "capacity"),
    RemoveQueue(queue="root.prod.streaming"),
    *setting("STOPPED", "root.users", "state"),
    MoveQueue(queue="root.default", to="root.other"),
]
REMOVED = "root.prod.streaming is removed, and loses guaranteed share (18% → 0%)"


def listed(page, path):
    return "; ".join(each.text_content() for each in parsed(page).xpath(f"{path}/li"))


def test_an_owner_reads_the_same_on_the_page_in_the_inbox_and_in_email(cast, told):
    owner = cast.owner("owner1", "root.default", "root.prod", "root.users")
    change = cast.in_review(EDITS)
    page = client_of(owner).get(change.get_absolute_url())
    summary = text_of(page, "//*[@id='owned']/p") + " " + listed(page, "//*[@id='owned']/ul") + "."
    assert "is removed" not in text_of(page, "//*[@id='approvals']")
    assert summary.startswith(
        f"You own root.default, root.prod, root.users. With this change, {REMOVED}; root.users is stopped"
    )
    assert summary.endswith("more effects.")
    assert "root.default is renamed to root.other" in text_of(page, "//*[@id='owned']/details")
    assert [item.why for item in inbox_sections(owner)[InboxSection.REVIEW]] == [summary]
    assert summary in text_of(client_of(owner).get("/inbox/"))
    assert ("request-review", "owner1", f"{summary} Please review it.") in told()


def test_everyone_else_reads_the_same_of_one_subtree(cast, editor, rf):
    cast.owner("owner1", "root.prod")
    change = cast.in_review(EDITS)
    request = rf.get("/")
    request.user = cast.editor
    summary = f"{REMOVED}; root.prod loses guaranteed share (60% → 59%); and 1 more effect"
    assert summary == listed(editor.get(change.get_absolute_url()), "//*[@id='approvals']//li//ul")
    assert summary in text_of(editor.get("/inbox/"))
    assert any(summary in each["text"] for each in change_detail(request, change)["checks"])
