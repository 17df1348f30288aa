from queueconf.core.edits import SetFile, SetNodes, SetScenario, SetSite, SetValue, Waive
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Address, NativeFile, NodeGroup, Scenario, Section, Site, Waiver
from queueconf.web.apps.changes.actions.drafting import start_draft
from tests.web.html import link_to, parsed, text_of, with_class
from tests.web.samples import setting, wide_xml

PAGE = "/clusters/alpha/changes/1/"


def row(page, subject):
    return text_of(page, f"{with_class('entries')}//tr[th/*[normalize-space()='{subject}']]")


def test_a_loss_shows_in_the_tiles_and_the_chart(cast, editor):
    cast.draft([*setting("50", "root.prod", "capacity"), *setting("20", "root.default", "capacity")])
    page = editor.get(PAGE)
    assert "Largest loss 60% → 50% root.prod " in text_of(page, with_class("tiles"))
    assert "root.prod.etl 42% → 35%" in text_of(page, "//*[@id='shares']")


def test_what_the_checks_rest_on_has_a_box_of_its_own_on_every_tab(cast, editor):
    cast.draft(
        [
            SetNodes(nodes=(NodeGroup(count=3, resources="memory-mb=1024"),)),
            SetSite(site=Site(set={"yarn.acl.enable": "true"})),
            SetScenario(scenario=Scenario(name="nightly", submit=Submission(user="etl-bot"))),
            Waive(waiver=Waiver(code="unread-key", queue="root.default", reason="Known")),
        ]
    )
    for tab in ("", "edits", "file"):
        box = text_of(editor.get(PAGE, {"tab": tab}), "//*[@id='premises']")
        for shown in ("3 × 1 GiB", "yarn.acl.enable in the site file", "“nightly”", "unread-key on root.default"):
            assert shown in box


def test_a_waiver_alone_is_not_no_effect(cast, editor):
    cast.draft([Waive(waiver=Waiver(code="unread-key", queue="root.default", reason="Known"))])
    page = editor.get(PAGE)
    assert not parsed(page).xpath("//*[@id='no-effect']")
    assert link_to(page, "The waiver of unread-key on root.default") == PAGE + "problems/?show=waived"


def test_a_file_beside_the_main_one_shows_on_every_tab(cast, editor):
    named = SetValue(at=Address(section=Section.SETTINGS, name="mapping-rule-json-file"), value="/etc/rules.json")
    cast.draft([named, SetFile(file=NativeFile(name="rules.json", text='{"rules": []}'))])
    assert '{"rules": []}' in row(editor.get(PAGE), "rules.json")
    assert "the file rules.json" in text_of(editor.get(PAGE, {"tab": "edits"}), "//table")
    assert text_of(editor.get(PAGE, {"tab": "file"}), with_class("added")).endswith('+{"rules": []}')


def test_a_queue_beyond_the_first_page_can_be_found(cast, site_admin):
    cluster = cast.other_cluster(wide_xml(120))
    change = start_draft(cast.site_admin, cluster, setting("60w", "root.q0", "capacity"), seen=cluster.latest.digest)
    first = site_admin.get(change.get_absolute_url())
    assert not row(first, "root.q119")
    assert "capacity of root.q0" in row(site_admin.get(change.get_absolute_url(), {"queue": "q119"}), "root.q119")


def test_the_page_and_the_bar_count_edits_alike(cast, editor):
    change = cast.draft([*setting("50", "root.prod", "capacity"), *setting("20", "root.default", "capacity")])
    assert "Differences 2 from revision 1, made in 1 edit " in text_of(editor.get(PAGE), with_class("tiles"))
    assert "1 edit on revision 1" in text_of(editor.get(str(change.page("queues"))))
