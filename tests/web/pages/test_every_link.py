"""Follows one link of each shape from every page, on a draft that is full of markup."""

from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from queueconf.core import edits
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import NodeGroup, Scenario
from tests.web.html import parsed
from tests.web.samples import setting

MARKUP = "<xss/onx=1>\"'&é"
DRAFT = "/clusters/alpha/changes/1/"
STARTS = [
    "queues/?queue=root.prod.etl",
    "simulate/growth/?count=3&groups=staff",
    "simulate/room/?queue=root.default&master=1+GiB&count=1",
    "simulate/user/?user=u1",
    "go/?to=etl&queue=root",
]
NONSENSE = "\x00²%.-1"


def test_no_link_fails_and_no_text_becomes_markup(cast, site_admin):
    cast.draft(
        [
            edits.SetNodes(
                nodes=(NodeGroup(resources="memory-mb=8192"), NodeGroup(label="gpu", resources="memory-mb=1"))
            ),
            edits.CopyQueue(queue="root.users", to=f"root.{MARKUP}"),
            *setting("0", f"root.{MARKUP}", "capacity"),
            edits.AddLayer(layer="site"),
            edits.SetVariable(layer="site", path=("v", MARKUP), value=MARKUP),
            edits.SetVariable(layer="site", path=("who",), value=MARKUP),
            edits.AddPreset(preset="p"),
            edits.SetPresetValue(preset="p", name="acl_administer_queue", value="{{ who }}"),
            edits.SetPresetValue(preset="p", name=MARKUP, value=MARKUP),
            edits.UsePresets(queue="root.prod.etl", presets=("p",)),
            edits.SetScenario(scenario=Scenario(name=MARKUP, submit=Submission(user=MARKUP, queue=MARKUP))),
        ]
    )
    waiting, shapes, spoilt, showing = [DRAFT + start for start in STARTS], set(), set(), set()
    while waiting:
        url = urlsplit(waiting.pop())
        query = dict(parse_qsl(url.query))
        shape = url.path, query.get("do"), query.get("tab"), frozenset(query) - {"show", "partition", "open"}
        if shape in shapes or not url.path.startswith(DRAFT) or "/download/" in url.path or len(query) > 3:
            continue
        shapes.add(shape)
        response = site_admin.get(url.geturl(), follow=True)
        assert response.status_code == 200, url.geturl()
        if response["Content-Type"].startswith("text/html"):
            page = parsed(response)
            assert not page.xpath("//xss | //*[@onx]"), url.geturl()
            showing |= {url.path} if MARKUP in page.text_content() else set()
            waiting += [urljoin(url.path, link) for link in page.xpath("//a/@href")]
        for name in (name for name in query if (url.path, name) not in spoilt):
            spoilt.add((url.path, name))
            response = site_admin.get(f"{url.path}?{urlencode(query | {name: NONSENSE})}", follow=True)
            assert response.status_code == 200, (url.path, name)
    pages = (
        "queues",
        "table",
        "labels",
        "templates",
        "presets",
        "variables",
        "shares",
        "simulate",
        "simulate/scenarios",
    )
    assert {f"{DRAFT}{page}/" for page in pages} <= showing
