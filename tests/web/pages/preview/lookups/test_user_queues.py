from queueconf.core.edits import MoveQueue
from tests.web.html import link_to, parsed, text_of, with_class
from tests.web.samples import setting, wide_xml


def rows(response):
    found = parsed(response).xpath("//table[@id='doors']/tbody/tr[th]")
    return {row.xpath("string(th//code)"): " ".join(row.text_content().split()) for row in found}


def test_each_queue_has_the_acl_that_admits_and_links_to_it(example, site_admin):
    page = example("user", user="u1", groups="analysts")
    assert "by acl_submit_applications of root.analytics" in rows(page)["root.analytics.bi"]
    assert "root.prod.exports" not in rows(page)
    opened = site_admin.get(link_to(page, "Group analysts may submit"))
    assert "acl_submit_applications" in text_of(opened, with_class("open"))
    assert "not admitted" in rows(example("user", user="u1", show="denied"))["root.prod.exports"]


def test_what_else_stands_in_the_way(example):
    assert (
        "root.platform.migration is stopped"
        in rows(example("user", user="u1", groups="ops"))["root.platform.migration"]
    )
    diverted = rows(example("user", user="etl-bot", groups="services"))
    assert "A rule sends the job to root.prod.etl.nightly" in diverted["root.prod.exports"]
    assert "✓ may submit" in diverted["root.prod.etl.nightly"]


def test_a_parent_that_only_a_rule_reaches(example):
    page = example("user", user="u1", groups="interns")
    assert "✓ by a rule" in rows(page)["root.sandbox"]
    assert "lands in root.sandbox.u1" in text_of(page, "//*[@id='landing']/summary")


def test_it_says_when_acls_are_assumed_off(viewer):
    assert "ACLs are assumed off" in text_of(viewer.get("/clusters/alpha/latest/simulate/user/?user=u1"))


def test_a_draft_marks_what_is_lost_but_not_what_only_moved(cast, editor):
    draft = cast.draft(
        [*setting("STOPPED", "root.default", "state"), MoveQueue(queue="root.prod.streaming", to="root.prod.live")]
    )
    page = editor.get(f"/clusters/alpha/{draft.at}/simulate/user/?user=u1&show=changed")
    assert list(rows(page)) == ["root.default"]
    assert "lost" in rows(page)["root.default"]


def test_a_draft_marks_what_is_gained(cast, editor):
    cast.published(setting("STOPPED", "root.default", "state"))
    draft = cast.draft(setting("RUNNING", "root.default", "state"))
    assert "gained" in rows(editor.get(f"/clusters/alpha/{draft.at}/simulate/user/?user=u1"))["root.default"]


def test_many_queues_are_paged_and_filtered(cast, site_admin):
    cast.other_cluster(wide_xml(120))
    url = "/clusters/beta/latest/simulate/user/?user=u1"
    assert len(rows(site_admin.get(url + "&page=3"))) == 20
    assert list(rows(site_admin.get(url + "&find=Q119"))) == ["root.q119"]


def test_past_the_limit_a_queue_is_tried_once_it_is_filtered_for(cast, site_admin, monkeypatch):
    monkeypatch.setattr("queueconf.schedulers.yarn.lookups.queue_access.MOST_TRIED", 5)
    monkeypatch.setattr("queueconf.web.pages.preview.lookups.views.user_queues.MOST_TRIED", 5)
    cast.other_cluster(wide_xml(8))
    url = "/clusters/beta/latest/simulate/user/?user=u1"
    assert "For 3 more, only the ACLs were read" in text_of(page := site_admin.get(url))
    assert "not tried" in rows(page)["root.q7"]
    assert "✓ may submit" in rows(site_admin.get(url + "&find=q7"))["root.q7"]
