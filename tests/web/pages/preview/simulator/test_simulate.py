import base64
import hashlib
import zlib

import pytest

from queueconf.core.spec.events import Submission
from queueconf.core.text.inputs import InputError
from queueconf.web.apps.clusters.actions import load_example
from queueconf.web.pages.preview.simulator import url_encoding
from tests.web.cast import client_of
from tests.web.html import link_to, parsed, press, text_of, with_class
from tests.web.samples import setting, xml

SIMULATE = "/clusters/alpha/latest/simulate/"


def submit(client, *users, url=SIMULATE):
    page = client.get(url)
    for user in users:
        page = press(client, page, "Submit", {"job-user": user, "job-groups": "staff, ops"})
    return page


def dynamic_queues(response):
    return parsed(response).xpath("//li" + "[contains(@class, 'dynamic')]/a[@class='queue']/@title")


def test_a_job_creates_a_queue_whose_values_open(editor):
    page = submit(editor, "u1")
    assert "✓ accepted root.users.u1" in text_of(page, "//*[@id='trace']")
    assert "What the new queue gets" in text_of(page)
    opened = editor.get(link_to(page, "maximum-applications"))
    assert "25" in text_of(opened, with_class("wins"))
    assert not parsed(opened).xpath(with_class("editor"))


def test_the_trace_links_to_the_deciding_setting(editor):
    assert "If the user is etl-bot" in text_of(
        editor.get(link_to(submit(editor, "u1"), "See the setting")), with_class("rule")
    )


def test_the_address_holds_the_sequence(cast, editor):
    shared = submit(editor, "u1", "u2").redirect_chain[-1][0]
    assert dynamic_queues(client_of(cast.viewer).get(shared)) == ["root.users.u1", "root.users.u2"]


def test_earlier_submissions_step_back_and_reset(editor):
    page = submit(editor, "u1", "u2")
    earlier = editor.get(parsed(page).get_element_by_id("step-1").get("href"))
    assert dynamic_queues(earlier) == ["root.users.u1"]
    assert "root.users.u2" in text_of(earlier, "//*[@id='submissions']")
    assert dynamic_queues(editor.get(link_to(page, "Step back"))) == ["root.users.u1"]
    assert dynamic_queues(editor.get(link_to(page, "Reset"))) == []


def test_simulating_leaves_the_shared_tree_alone(editor):
    submit(editor, "u1")
    assert "root.users.u1" not in editor.get("/clusters/alpha/latest/queues/?queue=root.users").text


def test_a_draft_is_compared_with_its_base(cast, editor):
    cast.draft(setting("STOPPED", name="state"))
    trace = text_of(submit(editor, "etl-bot", url="/clusters/alpha/changes/1/simulate/"), "//*[@id='trace']")
    assert "rejected" in trace
    assert "on revision 1: root.prod.etl" in trace


def test_a_broken_configuration_is_not_simulated(cast, site_admin):
    cast.other_cluster(xml({"root.default.capacity": "9"}))
    assert "would not start" in text_of(site_admin.get("/clusters/beta/latest/simulate/"), "//h1")


def test_the_example_has_submissions_to_try(site_admin):
    load_example()
    page = site_admin.get("/clusters/warehouse/latest/simulate/")
    assert dynamic_queues(site_admin.get(link_to(page, "Run the example submissions")))


def test_a_cut_link_says_so(editor):
    shared = submit(editor, "u1").redirect_chain[-1][0]
    assert "cut short" in text_of(editor.get(shared[:-12], follow=True))


def test_a_sequence_stops_growing_before_its_link_is_too_long():
    submissions = [Submission(user=hashlib.sha256(bytes([number])).hexdigest()) for number in range(100)]
    assert url_encoding.decode(url_encoding.encode(submissions[:30])) == submissions[:30]
    with pytest.raises(InputError, match="no longer fit"):
        url_encoding.encode(submissions)


def test_a_link_that_unpacks_to_too_much_is_refused():
    bomb = base64.urlsafe_b64encode(zlib.compress(b"[" + b'{"user":"u"},' * 100_000 + b'{"user":"u"}]')).decode()
    with pytest.raises(InputError):
        url_encoding.decode(bomb)


def test_a_crash_is_not_shown_as_a_mere_rejection(cast, site_admin):
    cast.other_cluster(xml({"user.u1.max-parallel-apps": "many"}))
    page = submit(site_admin, "u1", url="/clusters/beta/latest/simulate/")
    assert "would crash YARN" in text_of(page, "//*[@id='trace']//h2")
    page = press(site_admin, page, "Submit", {"job-user": "u2"})
    assert "Submission 1 would have crashed YARN" in text_of(page)
    assert "fatal" in text_of(page, "//*[@id='step-1']")
