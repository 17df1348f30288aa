"""Pages follow what a scheduler declares. The toy's resources, values, rules and sign-in are all unlike YARN's."""

import pytest
from django.urls import reverse

from queueconf.core.protocols.live import Authentication
from queueconf.schedulers.registry import SCHEDULERS
from queueconf.web.apps.clusters.actions import import_cluster
from queueconf.web.apps.live.models import Connection
from tests.schedulers.toy.extended import ExtendedToy, ToyRule, rules_of
from tests.web.html import parsed, press, text_of

TOY = ExtendedToy()
LATEST = "/clusters/toy/latest/"


@pytest.fixture(autouse=True)
def cluster(cast, monkeypatch):
    monkeypatch.setitem(SCHEDULERS, TOY.name, TOY)
    return import_cluster(cast.site_admin, "toy", TOY.example())


def draft(cluster):
    return cluster.changes.get().content


def field_names(page, within):
    return parsed(page).xpath(f"{within}//*[self::input or self::select or self::textarea][not(@type='hidden')]/@name")


def test_nodes_are_typed_in_its_resources(site_admin, cluster):
    page = site_admin.get(LATEST + "nodes/")
    columns = [name.removeprefix("nodes-0-") for name in field_names(page, "//table") if name.startswith("nodes-0-")]
    assert columns == ["count", "cpu", "gpus", "label", "others"]
    page = press(site_admin, page, "Save to draft", {"nodes-0-count": 3, "nodes-0-cpu": "1.5", "nodes-0-gpus": 2})
    assert [(group.count, group.resources) for group in draft(cluster).spec.nodes] == [(3, "millicpu=1500,gpu=2")]
    assert parsed(page).xpath("//input[@name='nodes-0-cpu']/@value") == ["1.5"]


def test_a_list_of_records_is_edited_in_a_box_of_several_lines(site_admin, cluster):
    page = site_admin.get(LATEST + "queues/?queue=all.web&open=limits")
    [box] = parsed(page).xpath("//textarea[@name='value-text']")
    button = box.xpath("ancestor::form//button[contains(@class, 'primary')]")[0].text_content().strip()
    page = press(site_admin, page, button, {"value-text": "- users: [cy, di]\n  most: {gpu: 1}\n"})
    assert "users: cy di, most: gpu=1" in text_of(page)


def test_a_rule_has_its_fields_and_no_override(site_admin, cluster):
    page = site_admin.get(LATEST + "placement/?rule=new")
    assert field_names(page, "//form[@class='rule-form']") == ["source", "tag", "parent", "users", "number"]
    assert not parsed(page).xpath("//*[@id='requested']")
    given = {"source": "tag", "tag": "namespace ", "parent": "all.lab", "users": "ann"}
    press(site_admin, page, "Save in a new draft", given)
    assert rules_of(draft(cluster).tree) == [ToyRule("tag", "namespace", "all.lab", "ann")]
    page = site_admin.get("/clusters/toy/changes/1/placement/?rule=1")
    assert parsed(page).xpath("//input[@name='tag']/@value") == ["namespace"]


@pytest.mark.parametrize("action", ["override on", "inline", "convert"])
def test_a_rule_action_that_it_lacks_is_refused(site_admin, cluster, action):
    page = site_admin.post(LATEST + "placement/", {"do": action, "seen": cluster.latest.digest}, follow=True)
    assert "no such setting" in text_of(page)
    assert not cluster.changes.exists()


def test_jobs_are_simulated_without_lookups_or_a_reader_of_replies(site_admin):
    page = site_admin.get(LATEST + "simulate/")
    page = press(site_admin, page, "Submit", {"job-user": "ann", "job-queue": "all.web"})
    assert "As asked" in text_of(page, "//*[@id='trace']")
    links = [link for link in parsed(page).xpath("//a/@href") if link.startswith(LATEST)]
    assert {site_admin.get(link, follow=True).status_code for link in set(links)} == {200}
    assert "A saved reply" not in text_of(site_admin.get(reverse("replay-jobs", args=["toy", "latest"])))
    for route in ("growth", "user-queues", "app-capacity"):
        assert site_admin.get(reverse(route, args=["toy", "latest"])).status_code == 404


def test_a_connection_needs_no_user_and_usage_goes_by_its_first_resource(site_admin):
    page = site_admin.get("/clusters/toy/live/connection/")
    assert parsed(page).xpath("//select[@name='authentication']/option/@value") == ["none"]
    assert "user" not in field_names(page, "//main")
    refused = press(site_admin, page, "Save and read the cluster", {"addresses": "http://127.0.0.1:1/dashboard"})
    assert "Leave out /dashboard" in text_of(refused)
    page = press(site_admin, page, "Save and read the cluster", {"addresses": "http://127.0.0.1:1"})
    assert Connection.objects.get().endpoint.authentication is Authentication.NONE
    usage = text_of(page, "//table[@aria-label='Usage']")
    assert "Cpu used" in usage
    assert "3,000 millicpu 2 gpu 4,000 millicpu none 75%" in usage
