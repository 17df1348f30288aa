from django.db import connection
from django.test.utils import CaptureQueriesContext

from queueconf.web.apps.changes.actions.drafting import start_draft
from queueconf.web.apps.clusters.actions import import_cluster
from tests.bench import trees
from tests.web.cast import client_of
from tests.web.html import link_to, parsed, text_of, with_class
from tests.web.samples import setting, wide_xml, xml

QUEUES = "/clusters/alpha/latest/queues/"
OTHER = "/clusters/beta/latest/queues/"


def listed(response):
    return parsed(response).xpath("//*[@id='outline']//a[@class='queue']/@title")


def properties(response):
    return [name.text_content().strip() for name in parsed(response).xpath(with_class("value") + "/th")]


def test_a_chain_shows_the_winner_the_losers_and_their_lines(editor):
    page = editor.get(QUEUES, {"queue": "root.prod.etl", "open": "maximum-application-lifetime"})
    lines = xml().splitlines()
    line = next(number for number, text in enumerate(lines, 1) if "prod.maximum-application-lifetime" in text)
    winner = text_of(page, with_class("wins"))
    assert winner.startswith("root.prod 14400 wins")
    assert any(f"capacity-scheduler.xml, line {near}" in winner for near in (line - 1, line, line + 1))
    assert "root 86400" in text_of(page, with_class("loses"))


def test_a_derived_value_links_to_its_inputs(editor):
    page = editor.get(QUEUES, {"queue": "root.prod.etl", "open": "absolute-capacity"})
    links = parsed(page).xpath(with_class("input") + "//a/@href")
    assert links
    assert all(parsed(editor.get(link)).xpath(with_class("chain")) for link in links)


def test_an_assumed_value_links_to_where_it_is_supplied(editor):
    link = parsed(editor.get(QUEUES)).xpath(with_class("values") + "//a[.='assumed']/@href")[0]
    assert text_of(editor.get(link), "//h1") == "Nodes"


def test_filters_narrow_the_table(cast, editor):
    cast.draft()
    page = "/clusters/alpha/changes/1/queues/?queue=root.prod.etl&show="
    assert properties(editor.get(page + "set")) == ["capacity", "user-limit-factor"]
    assert "maximum-application-lifetime" in properties(editor.get(page + "not-default"))
    assert "user-limit-factor" in properties(editor.get(page + "changed"))
    assert "capacity" not in properties(editor.get(page + "changed"))


def test_a_draft_shows_old_shares_beside_new(cast, editor):
    cast.draft(setting("50", name="capacity"))
    page = editor.get("/clusters/alpha/changes/1/queues/", {"queue": "root.prod.etl"})
    assert text_of(page, "//li" + with_class("figure") + "[del]") == "42% 30%"
    assert "capacity 50 was 70" in text_of(page, with_class("changed"))


def test_templates_and_keys_of_no_queue_are_listed(cast, editor, site_admin):
    cluster = cast.other_cluster(xml({"root.queues": "prod,users,default,default"}))
    start_draft(cast.site_admin, cluster, setting("prod,users", "root", "queues"), seen=cluster.latest.digest)
    template = "auto-queue-creation-v2.leaf-template.maximum-applications"
    assert template in properties(editor.get(QUEUES, {"queue": "root.users"}))
    stray = site_admin.get(link_to(site_admin.get("/clusters/beta/changes/1/settings/"), "root.default"))
    assert properties(stray) == ["capacity"]


def test_search_finds_queues_by_path(editor):
    assert listed(editor.get(QUEUES, {"find": "PROD.S"})) == ["root.prod.streaming"]


def test_one_branch_opens_without_the_rest_of_the_page(editor):
    response = editor.get(QUEUES, headers={"HX-Request": "true", "HX-Target": "outline", "X-Open-Branches": "root=0"})
    assert listed(response) == ["root", "root.prod", "root.users", "root.default"]
    assert "<main" not in response.text


# The bar and the Download menu each look for the stored result, and one query looks for a worker.
FOR_A_MISSING_VERDICT = 3


def test_ten_thousand_queues_cost_no_more_queries(cast, site_admin):
    import_cluster(cast.site_admin, "beta", trees.case("wide", 10_000).spec())
    with CaptureQueriesContext(connection) as small:
        site_admin.get(QUEUES)
    queries = len(small)
    with CaptureQueriesContext(connection) as large:
        page = site_admin.get(OTHER, {"queue": trees.last_leaf("wide", 10_000)})
    assert len(large) == queries + FOR_A_MISSING_VERDICT
    assert trees.last_leaf("wide", 10_000) in listed(page)
    assert len(page.content) < 200_000


def test_a_wide_parent_is_paged_and_costs_no_more_queries(cast, site_admin):
    cast.other_cluster(wide_xml(2000))
    with CaptureQueriesContext(connection) as small:
        site_admin.get(QUEUES)
    queries = len(small)
    with CaptureQueriesContext(connection) as large:
        page = site_admin.get(OTHER, {"queue": "root.q1234"})
    assert len(large) == queries + FOR_A_MISSING_VERDICT
    assert len(page.content) < 200_000
    assert listed(page)[1:] == [f"root.q{number}" for number in range(1200, 1250)]
    assert listed(site_admin.get(link_to(page, "750 more…")))[1] == "root.q1250"


def test_a_large_tree_is_checked_in_a_second_request(cast, site_admin):
    cast.other_cluster(wide_xml(401))
    assert "Checking every queue" in text_of(site_admin.get(OTHER))
    second = site_admin.get("/clusters/beta/latest/problems/", headers={"HX-Request": "true", "HX-Target": "verdict"})
    assert "would start with this" in second.text
    assert "would start with this" in text_of(site_admin.get(OTHER))


def test_a_viewer_is_offered_no_editor(cast):
    page = client_of(cast.viewer).get(QUEUES, {"queue": "root.prod", "open": "capacity"})
    assert parsed(page).xpath(with_class("chain"))
    assert not parsed(page).xpath("//main//form[@method='post']")
