import pytest

from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.importing import import_spec
from queueconf.web.apps.clusters.actions import import_cluster
from tests.web.cast import client_of
from tests.web.html import fields_sent_by, parsed, press, text_of, with_class
from tests.web.samples import xml

LATEST = "/clusters/alpha/latest/placement/"
DRAFT = "/clusters/alpha/changes/1/placement/"


def do(client, page, action):
    button = parsed(page).xpath("//button[@name='do'][starts-with(@value, $action)]", action=action)[0]
    return client.post(button.xpath("ancestor::form/@action")[0], fields_sent_by(button), follow=True)


def mappings(cast):
    return cast.cluster.changes.get().content.spec.settings["queue-mappings"]


def test_a_viewer_reads_the_rules_and_changes_nothing(cast):
    viewer = client_of(cast.viewer)
    page = viewer.get(LATEST + "?rule=2&convert=yes")
    assert "For anyone, place the job in root.users.\u2039user›, creating it" in text_of(page, with_class("open"))
    assert parsed(page).xpath("//main//button") == []
    assert viewer.post(LATEST, {"do": "remove 0", "seen": cast.latest.digest}).status_code == 403


@pytest.mark.parametrize("query", ["rule=99", "rule=new&as=text", "rule=-1&page=x", "rule=1&as=text"])
def test_odd_addresses_give_the_page(editor, query):
    assert editor.get(f"{LATEST}?{query}").status_code == 200
    assert editor.post(f"{LATEST}?{query}").status_code == 302


def test_a_new_rule_goes_before_the_one_for_anyone(cast, editor):
    page = editor.get(LATEST + "?rule=new")
    page = press(editor, page, "Save in a new draft", {"who": "group", "name": " <b>ops ", "queue": "streaming"})
    assert mappings(cast) == "u:etl-bot:root.prod.etl,g:<b>ops:streaming,u:%user:root.users.%user"
    assert text_of(page, with_class("changed")).startswith("2 If the user is in the group <b>ops, place")


def test_a_refusal_keeps_what_was_typed(cast, editor):
    page = press(editor, editor.get(LATEST + "?rule=1"), "Save in a new draft", {"name": "a,b"})
    assert page.status_code == 422
    assert "split it at the comma" in text_of(page, with_class("form-error"))
    assert parsed(page).xpath("//input[@name='name']/@value") == ["a,b"]
    assert not cast.cluster.changes.exists()


def test_a_stale_tab_changes_no_rule_and_keeps_its_text(cast, editor):
    cast.draft()
    listed, opened = editor.get(DRAFT), editor.get(DRAFT + "?rule=2")
    do(editor, listed, "remove 0")
    assert "nothing was saved" in text_of(do(editor, listed, "remove 0"))
    page = press(editor, opened, "Save to draft", {"queue": "typed"})
    assert (page.status_code, parsed(page).xpath("//input[@name='queue']/@value")) == (422, ["typed"])
    assert mappings(cast) == "u:%user:root.users.%user"
    press(editor, page, "Save to draft")
    assert mappings(cast) == "u:%user:typed"


@pytest.mark.parametrize(
    ("elsewhere", "expected"),
    [
        ("down 0", ["u:%user:root.users.%user", "u:etl-bot:typed"]),
        ("remove 0", ["u:etl-bot:typed", "u:%user:root.users.%user"]),
    ],
)
def test_saving_again_never_replaces_another_rule(cast, editor, elsewhere, expected):
    cast.draft()
    opened = editor.get(DRAFT + "?rule=1")
    do(editor, editor.get(DRAFT), elsewhere)
    press(editor, press(editor, opened, "Save to draft", {"queue": "typed"}), "Save to draft")
    assert mappings(cast).split(",") == expected


def test_the_draft_shows_what_was_there(editor):
    page = press(editor, editor.get(LATEST + "?rule=1"), "Save in a new draft", {"name": "other"})
    assert "edited Was: If the user is etl-bot" in text_of(page)
    page = do(editor, page, "remove 0")
    assert "If the user is etl-bot" in text_of(page, "//*[@id='removed-rules']")
    assert "is on. It was off." in text_of(do(editor, page, "override on"))


def test_conversion_is_previewed_and_is_one_step(cast, editor):
    page = editor.get(LATEST + "?convert=yes")
    previewed = parsed(page).xpath("//dd/code")[0].text_content()
    assert not cast.cluster.changes.exists()
    page = press(editor, page, "Convert in a new draft")
    change = cast.cluster.changes.get()
    assert (change.step_sizes, change.content.spec.settings["mapping-rule-json"]) == ([3], previewed)
    assert "JSON was legacy" in text_of(page)
    assert parsed(page).xpath(with_class("changed")) == []


def test_the_page_follows_a_rule_to_the_next_page(cast, site_admin):
    cast.other_cluster(xml({"queue-mappings": ",".join(f"u:u{number}:etl" for number in range(1, 251))}))
    page = do(site_admin, site_admin.get("/clusters/beta/latest/placement/"), "down 99")
    assert len(parsed(page).xpath(with_class("rule"))) == 100
    assert parsed(page).xpath("//*[@autofocus]/@aria-label") == ["Move rule 101 down"]
    assert text_of(page, with_class("rule-sentence")).startswith("If the user is u100,")
    found = press(site_admin, page, "Find", {"find": "U25"})
    assert text_of(found, with_class("rule-number")) == "25 250"


def test_a_supplied_file_is_shown_and_can_be_brought_in(cast, site_admin):
    main = xml({"mapping-rule-format": "json", "mapping-rule-json-file": "/etc/hadoop/rules.json"})
    rules = b'{"rules": [{"type": "user", "matches": "u1", "policy": "reject"}]}'
    spec = import_spec([InputFile("capacity-scheduler.xml", main.encode()), InputFile("rules.json", rules)])
    import_cluster(cast.site_admin, "beta", spec)
    page = site_admin.get("/clusters/beta/latest/placement/")
    assert text_of(page, with_class("rule")) == "1 If the user is u1, reject the job."
    page = press(site_admin, page, "Bring them into capacity-scheduler.xml")
    assert text_of(page, with_class("rule")).startswith("1 If the user is u1, reject the job.")
    assert len(parsed(page).xpath("//*[@aria-label='Edit rule 1']")) == 1


@pytest.mark.parametrize(
    ("typed", "note"),
    [
        ({"who": "user", "name": "alice,bob", "queue": "root.users.team"}, "A rule takes one name"),
        ({"who": "user", "name": "alice", "queue": "root.users.%group"}, "Did you mean %primary_group?"),
    ],
)
def test_a_rule_that_does_not_do_what_it_says_gets_a_note(cast, site_admin, typed, note):
    keys = {"root.queues": "users", "root.users.capacity": "100", "root.users.auto-queue-creation-v2.enabled": "true"}
    cast.other_cluster(xml(keys=keys | {"mapping-rule-format": "json"}))
    page = site_admin.get("/clusters/beta/latest/placement/?rule=new")
    assert note in text_of(press(site_admin, page, "Save in a new draft", typed), with_class("changed"))
