"""Pages follow what a scheduler declares. The toy's resources, values, rules and sign-in are all unlike YARN's."""

import json
import re

import pytest
from click.testing import CliRunner
from django.urls import reverse
from django.utils.datastructures import MultiValueDict

from queueconf.cli.main import main
from queueconf.core.protocols.live import Authentication
from queueconf.core.simulation.scenarios import describe_expectation
from queueconf.core.simulation.user_growth import GrowthPoint
from queueconf.core.spec.model import Expectation
from queueconf.schedulers.registry import SCHEDULERS
from queueconf.web.apps.clusters.actions import import_cluster
from queueconf.web.apps.live.models import Connection
from queueconf.web.pages.common.import_form import ImportForm
from queueconf.web.pages.preview.lookups.plot import GrowthPlot
from tests.schedulers.toy.extended import ExtendedToy, ToyRule, rules_of
from tests.schedulers.toy.minimal import EXAMPLE
from tests.web.html import parsed, press, text_of

TOY = ExtendedToy()
LATEST = "/clusters/toy/latest/"


@pytest.fixture(autouse=True)
def cluster(cast, monkeypatch):
    monkeypatch.setitem(SCHEDULERS, TOY.name, TOY)
    return import_cluster(cast.site_admin, "toy", TOY.example())


def draft(cluster):
    return cluster.changes.get().content


def in_its_units(text):
    assert not re.findall(".{0,40}(?:MiB|memory-mb|vcores).{0,40}", text)
    return text


def field_names(page, within):
    return parsed(page).xpath(f"{within}//*[self::input or self::select or self::textarea][not(@type='hidden')]/@name")


def test_nodes_are_typed_in_its_resources(site_admin, cluster):
    page = site_admin.get(LATEST + "nodes/")
    columns = [name.removeprefix("nodes-0-") for name in field_names(page, "//table") if name.startswith("nodes-0-")]
    assert columns == ["count", "cpu", "memory", "label", "others"]
    page = press(site_admin, page, "Save to draft", {"nodes-0-count": 3, "nodes-0-cpu": "1.5", "nodes-0-memory": 2})
    assert [(group.count, group.resources) for group in draft(cluster).spec.nodes] == [
        (3, "millicpu=1500,memory=2147483648")
    ]
    assert parsed(page).xpath("//input[@name='nodes-0-cpu']/@value") == ["1.5"]
    assert "4.5 cores, 6 GiB" in in_its_units(text_of(page))
    assert "3 × millicpu=1500" in in_its_units(text_of(site_admin.get("/clusters/toy/changes/1/?tab=edits")))


def test_a_queue_and_its_loss_are_shown_in_its_units(site_admin):
    assert "4 cores, 8 GiB" in in_its_units(text_of(site_admin.get(LATEST + "queues/?queue=all.web")))
    page = site_admin.get(LATEST + "queues/?queue=all.web&open=resources.max.cpu")
    button = parsed(page).xpath("//*[@name='value-text']/ancestor::form//button[contains(@class, 'primary')]")[0]
    press(site_admin, page, button.text_content().strip(), {"value-text": "4"})
    effects = in_its_units(text_of(site_admin.get("/clusters/toy/changes/1/")))
    assert "4 cores, 8 GiB" in effects
    assert "1 cores, 2 GiB" in effects
    assert "−3 cores" in effects


def test_commands_print_its_units(tmp_path):
    old, new = tmp_path / "old.yaml", tmp_path / "new.yaml"
    old.write_bytes(EXAMPLE)
    new.write_bytes(EXAMPLE.replace(b"cpu: 16", b"cpu: 4"))

    def run(*words):
        return in_its_units(CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False).stdout)

    queues = json.loads(run("resolve", old, "--json"))["queues"]
    guaranteed = {"millicpu": 4000, "memory": 8 * 2**30}
    assert queues["all.web"]["resources"] == {"": {"guaranteed": guaranteed, "maximum": {"millicpu": 16000}}}
    assert queues["all"]["resources"] == {"": {"guaranteed": {}, "maximum": {}}}
    assert "4 cores, 8 GiB" in run("diff", old, new)
    assert "3 cores" in run("diff", old, new)
    assert '"millicpu": 1000' in run("diff", old, new, "--json")


def test_an_expected_guarantee_and_the_growth_plot_are_in_its_units():
    assert describe_expectation(Expectation(guaranteed="millicpu=2500"), TOY).endswith("at least 2.5 cores")
    points = [GrowthPoint(n, n, "q", TOY.resources({"millicpu": 4000 // n}), None) for n in (1, 2)]
    plot = GrowthPlot(points, [], [], TOY.resources)
    assert plot.line.dots[0].y < plot.line.dots[1].y
    assert plot.y_ticks[-1].text.endswith(" cores")


def test_an_import_refuses_nodes_in_the_columns_of_yarn():
    given = {"name": "other", "pasted": EXAMPLE.decode(), "nodes-TOTAL_FORMS": 1, "nodes-INITIAL_FORMS": 0}
    assert ImportForm(given, MultiValueDict()).is_valid()
    form = ImportForm(given | {"nodes-0-count": 3, "nodes-0-memory": 8, "nodes-0-vcores": 4}, MultiValueDict())
    assert not form.is_valid()
    assert "Nodes page" in form.nodes.non_form_errors()[0]
    assert "not of YARN" in str(ImportForm(given | {"over_stock": "on"}, MultiValueDict()).errors)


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
    assert "3 cores 2 gpu 4 cores none 75%" in usage


def test_a_new_queue_has_a_green_badge_and_a_removed_one_a_red(site_admin):
    page = site_admin.get(LATEST + "queues/?queue=all&do=add")
    press(site_admin, page, "Add to draft", {"shape-names": "extra"})
    press(site_admin, site_admin.get("/clusters/toy/changes/1/queues/?queue=all.web&do=remove"), "Remove", {})
    page = parsed(site_admin.get("/clusters/toy/changes/1/"))
    assert "new queue" in page.xpath("//*[@class='tag green']/text()")
    assert "removed" in page.xpath("//*[@class='tag red']/text()")
