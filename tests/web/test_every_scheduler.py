"""The same pages on the example of each scheduler but YARN, and of a toy that has only the required members."""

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
from tests.schedulers.toy.minimal import TOY
from tests.web.apps.live.rules import LIVE
from tests.web.html import parsed, press, text_of

OF_YARN = re.compile(
    r"YARN|Hadoop|\broot\.\w+|XML|\.xml|\b(refresh|start with|dynamic queue|scenario|partition|placement|site file)",
    re.I,
)
QUEUE = re.compile(r"\bqueues?\b(?!\.yaml)", re.I)
EVERYWHERE = {"queues", "table", "compare", "presets", "variables", "settings", "findings"}
OF_CHANGES = {"changes", "change", "history", "compare-revisions", "rollout", "upload", "policy", "audit"}

OTHERS = [each for each in SCHEDULERS.values() if each is not DEFAULT_SCHEDULER]


@pytest.fixture(params=[*OTHERS, TOY], ids=lambda each: each.name)
def scheduler(request, monkeypatch):
    monkeypatch.setitem(SCHEDULERS, request.param.name, request.param)
    return request.param


def what_if(scheduler):
    return {"what-if"} if scheduler.name in ("gridengine", "mesos") else set()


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
    assert {route for route, *_ in shapes} >= EVERYWHERE | OF_CHANGES | what_if(scheduler)


def test_a_page_that_makes_no_sense_is_absent(site_admin, scheduler, cluster):
    assert unavailable_routes(scheduler) >= {"simulate", "nodes", "placement", "templates", "shares", "labels"}
    for route in unavailable_routes(scheduler):
        url = reverse(route, args=["other"] if route in ("groups", *LIVE_ROUTES) else ["other", "latest"])
        is_posted = route in LIVE_ROUTES and not LIVE[route].get
        assert (site_admin.post if is_posted else site_admin.get)(url).status_code == 404, route
    assert site_admin.get("/clusters/alpha/latest/what-if/").status_code == 404


@pytest.mark.parametrize("scheduler", OTHERS, ids=lambda each: each.name)
def test_a_tree_is_built_from_nothing(site_admin, scheduler):
    release = f"{scheduler.name} {scheduler.default_version}"
    page = site_admin.post("/new/", {"name": "bare", "version": release}, follow=True)
    assert f"No {scheduler.noun}s yet" in text_of(page)
    page = site_admin.get("/clusters/bare/latest/queues/?do=add-at-top")
    page = press(site_admin, page, "Add to draft", {"shape-names": "one.x, two"})
    page = site_admin.get("/clusters/bare/changes/1/queues/?queue=one.x&do=rename")
    page = press(site_admin, page, "Rename", {"shape-new_name": "three.y"})
    assert sorted(parsed(page).xpath("//*[@id='outline']//a[@class='queue']/@title")) == ["three.y", "two"]
    for route in EVERYWHERE | what_if(scheduler) | {"rollout"}:
        for at in ("latest", "changes/1"):
            assert site_admin.get(reverse(route, args=["bare", at])).status_code == 200, (route, at)


@pytest.mark.parametrize("scheduler", [TOY], indirect=True, ids=["toy"])
def test_a_tree_is_built_under_a_fixed_root(cast, site_admin, scheduler):
    cluster = import_cluster(cast.site_admin, "bare", scheduler.empty(scheduler.default_version))
    page = site_admin.get("/clusters/bare/latest/queues/?queue=all&do=add")
    press(site_admin, page, "Add to draft", {"shape-names": "one, two, three"})
    for query, button, given in [
        ("all.one&do=rename", "Rename", {"shape-new_name": "four"}),
        ("all.four&do=move", "Move", {"shape-under": "all.two"}),
        ("all.two&do=copy", "Copy", {"shape-new_name": "five"}),
        ("all.three&do=remove", "Remove", {}),
    ]:
        press(site_admin, site_admin.get(f"/clusters/bare/changes/1/queues/?queue={query}"), button, given)
    assert list(cluster.changes.get().content.spec.queues) == [
        "all",
        "all.two",
        "all.two.four",
        "all.five",
        "all.five.four",
    ]


def test_another_schedulers_files_are_refused_by_name(site_admin, scheduler, cluster):
    pasted = DEFAULT_SCHEDULER.write(DEFAULT_SCHEDULER.example())[DEFAULT_SCHEDULER.main_file].decode()
    refusal = f"This is a configuration of YARN, and not of {scheduler.title}."
    for url in ("/clusters/other/upload/", "/clusters/other/latest/rollout/"):
        assert refusal in text_of(site_admin.post(url, {"pasted": pasted, "base": 1})), url
