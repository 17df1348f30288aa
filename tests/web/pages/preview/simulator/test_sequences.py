from queueconf.core.edits import SetLive, SetSite
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from tests.web.cast import client_of
from tests.web.html import answer, link_to, parsed, press, text_of, with_class
from tests.web.samples import reply, setting, site_xml, xml

LATEST, DRAFT = "/clusters/alpha/latest/simulate/", "/clusters/alpha/changes/1/simulate/"
MONITOR = "yarn.resourcemanager.scheduler.monitor."
DELETION = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AutoCreatedQueueDeletionPolicy"


def submitted(client, url, *users):
    page = client.get(url)
    for user in users:
        page = press(client, page, "Submit", {"job-user": user})
    return page


def trace(page):
    return text_of(page, "//*[@id='trace']")


def test_a_new_queue_shrinks_its_siblings_and_they_grow_again_when_it_expires(cast, editor):
    site = InputFile("yarn-site.xml", site_xml({MONITOR + "enable": "true", MONITOR + "policies": DELETION}).encode())
    cast.draft([SetSite(site=YARN.read_site([site], cast.latest.content.spec))])
    page = submitted(editor, DRAFT, "u1", "u2")
    assert "root.users.u1 falls from 30% to 15% guaranteed" in trace(page)
    assert "root.users.u2: 15%" in parsed(page).xpath("//*[@id='chart']//title/text()")
    page = editor.get(link_to(page, "Finish it"), follow=True)
    page = press(editor, page, "Let time pass")
    assert "15 min later" in trace(page)
    assert "root.users.u1 rises from 15% to 30%" in trace(page)
    assert not parsed(page).xpath("//a[@title='root.users.u2']")
    shared = client_of(cast.viewer).get(link_to(page, "Step back"))
    assert "Job 2 finishes" in trace(shared)
    assert parsed(shared).xpath("//a[@title='root.users.u2']")


def test_a_sequence_starts_from_the_saved_reply_or_from_the_static_tree(cast, editor):
    cast.draft([SetLive(live=YARN.read_live(InputFile("reply", reply("u0").encode())))])
    page = submitted(editor, DRAFT, "u1")
    assert "root.users.u0 falls" in trace(page)
    page = editor.get(link_to(page, "Use the static tree"))
    assert "root.users.u1" in trace(page)
    assert "u0" not in text_of(press(editor, page, "Submit", {"job-user": "u2"}))


def test_nothing_simulated_is_exported_until_it_is_made_static(cast, editor):
    page = submitted(editor, LATEST, "u1")
    assert editor.get("/clusters/alpha/latest/download/native/").text == xml()
    page = press(editor, page, "Make it static")
    assert "Added root.users.u1." in text_of(page, with_class("notice"))
    assert cast.cluster.changes.get().content.spec.queues["root.users.u1"].set == {
        "capacity": "1w",
        "user-limit-factor": "-1",
        "maximum-applications": "25",
        "maximum-am-resource-percent": "1",
    }


def test_a_scenario_keeps_its_earlier_steps_and_blocks_a_change_that_breaks_it(cast, editor):
    page = editor.get(link_to(submitted(editor, LATEST, "u1", "u2"), "Save as scenario"))
    refused = press(editor, page, "Save scenario", {"scenario-guaranteed": "lots"})
    assert "is not an amount" in text_of(refused, with_class("form-error"))
    page = press(editor, refused, "Save scenario", {"scenario-guaranteed": "15%", "scenario-name": "<two>"})
    assert "✓ holds" in text_of(page, "//*[@id='scenario']")
    saved = cast.cluster.changes.get()
    cast.published(saved.edits)

    change = cast.approved(setting("20", "root.users", "capacity") + setting("20", "root.default", "capacity"))
    review = editor.get(change.get_absolute_url())
    assert "✕ blocks It breaks 1 scenario: “<two>”." in text_of(review, with_class("gates")).replace(
        "blocksIt", "blocks It"
    )
    assert "would start with this" in text_of(review, "//*[@id='checks']")
    assert "breaks 1 scenario" in text_of(press(editor, review, "Publish"), with_class("form-error"))
    listed = editor.get(link_to(review, "It breaks 1 scenario: “<two>”."))
    assert "at least 15%, but has 10%. It holds on revision 2." in text_of(listed)
    assert "This draft removes <two>." in text_of(answer(editor, press(editor, listed, "Remove"), "Void it and go on"))


def test_groups_come_from_the_table_and_a_size_is_typed_as_it_is_shown(cast, editor):
    press(editor, editor.get("/clusters/alpha/groups/"), "Import", {"pasted": "user,groups\nu1,staff"})
    page = press(editor, editor.get(LATEST), "Submit", {"job-user": "u1", "job-container": "2 GiB, 1 vcore"})
    job = page.context["outcome"].submission
    assert (job.groups, job.container) == (("staff",), "memory-mb=2048,vcores=1")
    page = press(editor, page, "Submit", {"job-user": "u2"})
    assert "u2 is not in the table" in text_of(page, with_class("notice"))
    assert page.context["outcome"].submission.groups == ()
