"""The same pages on each scheduler's example."""

import re
from urllib.parse import parse_qsl, urljoin, urlsplit

import pytest
from django.urls import resolve, reverse

from queueconf.core import edits
from queueconf.core.spec.model import Address, Section
from queueconf.schedulers.registry import DEFAULT_SCHEDULER, SCHEDULERS
from queueconf.web.apps.changes.actions import drafting, publishing
from queueconf.web.apps.clusters.actions import import_cluster
from queueconf.web.apps.clusters.routes import LIVE_ROUTES, unavailable_routes
from tests.web.apps.live.rules import LIVE
from tests.web.html import parsed, press, text_of

OTHERS = [each for each in SCHEDULERS.values() if each is not DEFAULT_SCHEDULER]
OF_YARN = re.compile(
    r"YARN|Hadoop|\broot\.\w+|XML|\.xml|\b(refresh|start with|dynamic queue|scenario|partition|placement|site file)",
    re.I,
)
QUEUE = re.compile(r"\bqueues?\b(?!\.yaml)", re.I)
EVERYWHERE = {"queues", "table", "compare", "presets", "variables", "settings", "findings", "what-if"}
OF_CHANGES = {"changes", "change", "history", "compare-revisions", "rollout", "upload", "policy", "audit"}
pytestmark = pytest.mark.parametrize("scheduler", OTHERS, ids=lambda each: each.name)


def cleared(spec, count):
    keys = [(path, name) for path, queue in spec.queues.items() for name in queue.set]
    return [edits.UnsetValue(at=Address(section=Section.QUEUE, queue=path, name=name)) for path, name in keys[-count:]]


@pytest.fixture
def cluster(cast, scheduler):
    return import_cluster(cast.site_admin, "other", scheduler.example())


def test_every_link_leads_to_a_page_in_the_schedulers_own_words(cast, site_admin, scheduler, cluster):
    spec, admin = cluster.latest.content.spec, cast.site_admin
    first = drafting.start_draft(admin, cluster, [edits.AddLayer(layer="extra")], seen=cluster.latest.digest)
    revision = publishing.bypass(admin, first, seen=first.digest, reason="To have two revisions")
    drafting.start_draft(admin, cluster, cleared(spec, 2), seen=revision.digest)
    waiting, shapes, slips = ["/clusters/other/", "/clusters/other/changes/2/compare/"], set(), {}
    while waiting:
        url = urlsplit(waiting.pop())
        if not url.path.startswith("/clusters/other/") or "download" in url.path:
            continue
        query, route = dict(parse_qsl(url.query)), resolve(url.path).url_name
        shape = route, "/changes/2" in url.path, query.get("do"), query.get("tab"), "open" in query
        if shape not in shapes:
            shapes.add(shape)
            response = site_admin.get(url.geturl(), follow=True)
            assert response.status_code == 200, url.geturl()
            if response["Content-Type"].startswith("text/html"):
                waiting += [urljoin(url.path, link) for link in parsed(response).xpath("//a/@href")]
                text = text_of(response)
                found = [*OF_YARN.finditer(text), *(QUEUE.finditer(text) if scheduler.noun != "queue" else ())]
                slips |= {text[max(x.start() - 40, 0) : x.end() + 30]: url.geturl() for x in found}
    assert not slips, "\n".join(map(str, slips.items()))
    assert {route for route, *_ in shapes} >= EVERYWHERE | OF_CHANGES


def test_a_page_that_makes_no_sense_is_absent(site_admin, scheduler, cluster):
    assert unavailable_routes(scheduler) >= {"simulate", "nodes", "placement", "templates", "shares", "labels"}
    for route in unavailable_routes(scheduler):
        url = reverse(route, args=["other"] if route in ("groups", *LIVE_ROUTES) else ["other", "latest"])
        is_posted = route in LIVE_ROUTES and not LIVE[route].get
        assert (site_admin.post if is_posted else site_admin.get)(url).status_code == 404, route
    assert site_admin.get("/clusters/alpha/latest/what-if/").status_code == 404


def test_a_tree_is_built_from_nothing(site_admin, scheduler):
    release = f"{scheduler.name} {scheduler.default_version}"
    page = site_admin.post("/new/", {"name": "bare", "version": release}, follow=True)
    assert f"No {scheduler.noun}s yet" in text_of(page)
    page = site_admin.get("/clusters/bare/latest/queues/?do=add-at-top")
    page = press(site_admin, page, "Add to draft", {"shape-names": "one.x, two"})
    page = site_admin.get("/clusters/bare/changes/1/queues/?queue=one.x&do=rename")
    page = press(site_admin, page, "Rename", {"shape-new_name": "three.y"})
    assert sorted(parsed(page).xpath("//*[@id='outline']//a[@class='queue']/@title")) == ["three.y", "two"]
    for route in EVERYWHERE | {"rollout"}:
        for at in ("latest", "changes/1"):
            assert site_admin.get(reverse(route, args=["bare", at])).status_code == 200, (route, at)


def test_another_schedulers_files_are_refused_by_name(site_admin, scheduler, cluster):
    pasted = DEFAULT_SCHEDULER.write(DEFAULT_SCHEDULER.example())[DEFAULT_SCHEDULER.main_file].decode()
    refusal = f"This is a configuration of YARN, and not of {scheduler.title}."
    for url in ("/clusters/other/upload/", "/clusters/other/latest/rollout/"):
        assert refusal in text_of(site_admin.post(url, {"pasted": pasted, "base": 1})), url
