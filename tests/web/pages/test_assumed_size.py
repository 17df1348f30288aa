"""No figure that follows from an assumed cluster size is given as fact, on any page or in any notice or report."""

import io
import re
import zipfile
from urllib.parse import parse_qsl, urljoin, urlsplit

import pytest
from lxml import html

from queueconf.core import edits
from queueconf.core.changes.impact import compute_impact
from queueconf.core.changes.impact.text_report import MarkdownReport, TextReport
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import NodeGroup
from queueconf.schedulers.registry import scheduler_for
from queueconf.schedulers.yarn.resolve.tree import NO_NODES
from queueconf.web.apps.changes.actions.publishing import publish
from queueconf.web.apps.changes.actions.reviewing import approve
from queueconf.web.apps.notices.models import Notice
from queueconf.web.pages.preview.simulator import url_encoding
from tests.web.apps.notices.told import told  # noqa: F401
from tests.web.cast import client_of
from tests.web.html import parsed, text_of
from tests.web.samples import setting, spec_of, xml

FIGURE = re.compile(r"\d[\d,.]*\s(?:[MGTP]iB|vcores?)")
# Nothing, and the smallest and largest container, and the example in a form's help.
NOT_FROM_THE_SIZE = {"0 MiB", "1 GiB", "1 vcore", "8 GiB", "4 vcores", "4 GiB", "2 vcores"}
GPU = "accessible-node-labels.gpu.capacity"
CHANGE = [
    *setting("50", "root.prod", "capacity"),
    *setting("20", "root.default", "capacity"),
    *(edit for queue in ("root", "root.default") for edit in setting("100", queue, GPU)),
    *setting("0.5w", "root.users", "auto-queue-creation-v2.leaf-template.capacity"),
    edits.CopyQueue(queue="root.prod.streaming", to="root.prod.live"),
    *setting("20", "root.prod.streaming", "capacity"),
    *setting("10", "root.prod.live", "capacity"),
]
DRAFT = "/clusters/alpha/changes/1/"
STARTS = [
    "",
    "queues/?queue=root.prod.etl&open=guaranteed-resources",
    "queues/?queue=root.prod.etl&open=user-am-resource-limit&show=all",
    "queues/?queue=root.default&partition=gpu",
    "table/?columns=guaranteed-resources,am-resource-limit",
    "simulate/?jobs=" + url_encoding.encode([Submission(user="u1"), Submission(user="u2")]),
    "simulate/growth/?count=3&groups=staff",
    "simulate/room/?queue=root.default&count=1",
    "simulate/user/?user=u1",
]


def figures_in(text):
    return set(FIGURE.findall(text.replace(NO_NODES.text, "").replace("\xa0", " "))) - NOT_FROM_THE_SIZE


def says_assumed(element):
    return NO_NODES.text in element.text_content() or bool(
        element.xpath(".//*[contains(@class, 'assumed')][contains(@title, 'size') or contains(@href, 'nodes')]")
    )


def unmarked_figures(page):
    """A mark counts for its row or tile, and one in the head of a card or a table for all of that."""
    for node in page.xpath("//body//text() | //body//@title | //body//@aria-label"):
        element = node.getparent().getparent() if node.is_tail else node.getparent()
        if figures_in(node):
            near = element.xpath("ancestor-or-self::*[self::tr or self::li or self::p or parent::dl][position() <= 2]")
            heads = element.xpath("ancestor::*/*[self::thead or contains(@class, 'card-head')]")
            chains = element.xpath("ancestor::*[@class='chain']")
            if not any(map(says_assumed, [*near, *heads, *chains])):
                yield " ".join(node.split())


def pages(client, starts):
    """One address of each shape that links lead to."""
    waiting, shapes = list(starts), set()
    while waiting:
        url = urlsplit(waiting.pop(0))
        query = dict(parse_qsl(url.query))
        shape = url.path, query.get("do"), query.get("tab"), frozenset(query) - {"show", "queue", "step"}
        is_new = url.geturl() in starts or (shape not in shapes and len(query) <= 3)
        if is_new and url.path.startswith(DRAFT) and "download" not in url.path:
            shapes.add(shape)
            response = client.get(url.geturl(), follow=True)
            if response["Content-Type"].startswith("text/html"):
                yield url.geturl(), (page := parsed(response))
                links = (urljoin(url.path, link) for link in page.xpath("//a/@href"))
                waiting += [link for link in links if link not in starts]


def test_every_page_marks_or_leaves_out_such_figures(cast, site_admin):
    cast.in_review(CHANGE)
    walked = dict(pages(site_admin, [DRAFT + start for start in STARTS]))
    assert {f"{DRAFT}{page}/" for page in ("shares", "labels", "templates", "nodes", "rollout")} <= {
        urlsplit(url).path for url in walked
    }
    found = [f"{url}: {text}" for url, page in walked.items() for text in unmarked_figures(page)]
    assert not found, "\n".join(found)


def test_what_a_figure_was_before_the_nodes_were_given_is_marked(cast, site_admin):
    cast.draft([*CHANGE, edits.SetNodes(nodes=(NodeGroup(count=3, resources="memory-mb=102400,vcores=100"),))])
    marked = set()
    for url, page in pages(site_admin, [DRAFT + start for start in STARTS]):
        for was in page.xpath("//del | //*[contains(@class, 'was')]"):
            if figures_in(was.text_content()):
                assert "assumed" in was.text_content(), (url, was.text_content())
                marked.add(urlsplit(url).path.removeprefix(DRAFT))
    assert marked >= {"queues/", "table/", "labels/", "simulate/room/"}


def test_a_label_without_nodes_gets_no_assumed_size_beside_a_partition_with_nodes(cast, site_admin):
    cast.published([edits.SetNodes(nodes=(NodeGroup(resources="memory-mb=10240,vcores=10"),))])
    change = cast.in_review(CHANGE)
    for start in [*STARTS, "labels/", "shares/?queue=root&partition=gpu", "nodes/"]:
        figures = figures_in(text_of(site_admin.get(change.get_absolute_url() + start, follow=True)))
        assert not [each for each in figures if re.match(r"\d\d\d.*(GiB|vcores)|.*TiB", each)], start


def test_owners_are_told_in_percent(cast, told):  # noqa: F811
    owner = cast.owner("owner1", "root.prod")
    change = cast.in_review([*setting("50", "root.prod", "capacity"), *setting("20", "root.default", "capacity")])
    inbox = text_of(client_of(owner).get("/inbox/"))
    [note] = [note for _, user, note in told() if user == "owner1"]
    for text in (inbox, note):
        assert "60% → 50%" in text
        assert not figures_in(text)

    approve(owner, change, seen=change.digest)
    revision = publish(cast.editor, change, seen=change.digest)
    assert not figures_in(" ".join(map(str, Notice.objects.all())))
    bundle = zipfile.ZipFile(io.BytesIO(revision.bundle))
    [report] = [name for name in bundle.namelist() if name.endswith(".html")]
    assert "60% → 50%" in (text := html.fromstring(bundle.read(report)).text_content())
    assert not figures_in(text)
    assert not figures_in(text_of(client_of(owner).get("/clusters/alpha/revisions/compare/?from=1&to=2")))


PERCENT = {"root.queues": "a,b", "root.a.capacity": "40", "root.b.capacity": "60"}
AMOUNTS = PERCENT | {"root.a.capacity": "[memory=40960,vcores=4]", "root.b.capacity": "[memory=61440,vcores=4]"}
LESS = {"root.a.capacity": "30", "root.b.capacity": "70"}


@pytest.mark.parametrize("text", [TextReport(), MarkdownReport()], ids=["text", "markdown"])
@pytest.mark.parametrize(
    ("old", "changes", "loss", "figures"),
    [
        (PERCENT, LESS, "40% → 30%", set()),
        (PERCENT | {"legacy-queue-mode.enabled": "false"}, LESS, "40% → 30%", set()),
        (PERCENT, {"root.queues": "b", "root.b.capacity": "100"}, "40% → 0%", set()),
        (AMOUNTS, {"root.a.capacity": "[memory=30720,vcores=4]"}, "40 GiB → 30 GiB", {"40 GiB", "30 GiB"}),
    ],
    ids=["percent", "not legacy", "removed", "amounts"],
)
def test_a_diff_gives_a_share_as_it_is_written(text, old, changes, loss, figures):
    before, after = spec_of(xml(keys=old)), spec_of(xml(changes, keys=old))
    impact = compute_impact(scheduler_for(before), before, after)
    said = "\n".join(text.lines(impact, {})).replace("`", "")
    assert f"Largest loss: {loss} (root.a)" in said
    assert figures_in(said) == figures
    # Another queue's amounts are no known part of the cluster, so it is not said to gain.
    assert ("root.b" in said) == (old is not AMOUNTS)


def test_giving_the_nodes_takes_nothing_from_any_queue():
    before = spec_of(xml(keys=PERCENT))
    after = before.model_copy(update={"nodes": (NodeGroup(resources="memory-mb=10240,vcores=10"),)})
    assert not compute_impact(scheduler_for(before), before, after).rows


def test_a_percentage_beside_an_amount_that_grows_is_not_passed_over():
    old = AMOUNTS | {"legacy-queue-mode.enabled": "false", "root.b.capacity": "100"}
    before, after = spec_of(xml(keys=old)), spec_of(xml({"root.a.capacity": "[memory=51200,vcores=4]"}, keys=old))
    impact = compute_impact(scheduler_for(before), before, after)
    [effect] = next(row for row in impact.rows if row.path == "root.b").effects
    assert (effect.before, effect.after) == ("100% (after 40 GiB, 4 vcores)", "100% (after 50 GiB, 4 vcores)")
    assert [each.kind for each in impact.concerns if each.after == "root.b"] == ["may-lose"]
