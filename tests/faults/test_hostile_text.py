"""Hostile text in names, values and comments, from an edit to the pages, the CSV files and a published bundle.

The shell scripts are run against the real qmaster, in tests/oracle/gridengine.
"""

import csv
import io
import json
import re
import zipfile
from urllib.parse import parse_qsl, urljoin, urlsplit

import pytest
from django.urls import resolve
from lxml import etree, html

from queueconf.core import edits
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.importing import import_spec
from queueconf.schedulers.registry import SCHEDULERS
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes.actions import drafting, publishing, reviewing
from queueconf.web.apps.clusters.actions import import_cluster
from queueconf.web.apps.rollout.actions import mark_deployed
from tests.web.cast import Cast, client_of
from tests.web.html import parsed
from tests.web.samples import setting

TEXT = "=1+1 <xss onx=1>]]>--></textarea></script>'\"&amp; $(touch made) `touch made`; ../../made %s é"
# As hostile as each scheduler lets a name be.
NAMES = {
    "yarn": "root.=<xss/onx=1>'\"&amp;$(touch>made)`touch>made`/\\é",
    "gridengine": "=<xss>&amp;`touch>made`;$x..",
    "mesos": "=<xss>'\"&amp;$(touch>made)`touch>made`..\\x",
}
VALUES = {
    "yarn": {"capacity": "0", "acl_submit_applications": TEXT},
    "gridengine": {"hostlist": "@gpu", "prolog": "/bin/run " + TEXT.replace("]]", "")},
    "mesos": {"weight": "2"},
}


@pytest.fixture(params=SCHEDULERS)
def revision(request, db):
    name, admin = request.param, Cast().site_admin
    cluster = import_cluster(admin, "other", SCHEDULERS[name].example())
    mark_deployed(admin, cluster.latest)
    made = [edits.AddQueue(queue=NAMES[name]), edits.AddLayer(layer="extra")]
    made += [edits.SetVariable(layer="extra", path=(TEXT,), value=TEXT)]
    made += [each for key, text in VALUES[name].items() for each in setting(text, NAMES[name], key)]
    change = drafting.start_draft(admin, cluster, made, seen=cluster.latest.digest)
    change = reviewing.request_review(admin, change, seen=change.digest, title=TEXT, comment=TEXT)
    reviewing.comment(admin, change, TEXT, NAMES[name])
    return publishing.bypass(admin, change, seen=change.digest, reason=TEXT)


def has_markup(page):
    return bool(page.xpath("//xss | //*[@onx]"))


def test_pages_and_spreadsheets(revision):
    client, name = client_of(User.objects.get(is_site_admin=True)), NAMES[revision.cluster.scheduler]
    waiting, shapes, showing, cells = ["/clusters/other/"], set(), set(), []
    while waiting:
        url = urlsplit(waiting.pop())
        query = dict(parse_qsl(url.query))
        if not url.path.startswith("/clusters/other/") or "download" in url.path:
            continue
        route = resolve(url.path).url_name
        shape = (
            route,
            "/revisions/1/" in url.path,
            "under" in query,
            query.get("queue") == name,
            "csv" in url.query,
            query.get("tab"),
        )
        if shape in shapes:
            continue
        shapes.add(shape)
        response = client.get(url.geturl(), follow=True)
        assert response.status_code == 200, url.geturl()
        if "csv" in url.query:
            cells += [cell for row in csv.reader(io.StringIO(response.getvalue().decode("utf-8-sig"))) for cell in row]
        elif response["Content-Type"].startswith("text/html"):
            page = parsed(response)
            assert not has_markup(page), url.geturl()
            showing |= {route} if "<xss" in page.text_content() else set()
            waiting += [urljoin(url.path, link) for link in page.xpath("//a/@href")]
    assert showing >= {"queues", "table", "variables", "change", "history", "audit"}
    assert any(name in cell for cell in cells)
    assert any(TEXT in cell for cell in cells)
    assert [cell for cell in cells if cell.startswith("=")] == []


def test_the_bundle(revision):
    bundle, spec = zipfile.ZipFile(io.BytesIO(revision.bundle)), revision.content.spec
    for path in bundle.namelist():
        assert re.fullmatch(r"([\w%+][\w%+.-]*/)*[\w%+][\w%+.-]*", path, re.A), path
        if path.endswith(".xml"):
            assert not has_markup(etree.fromstring(bundle.read(path))), path
    report = html.fromstring(bundle.read("report.html").decode())
    assert (has_markup(report), TEXT in report.text_content()) == (False, True)
    assert TEXT in json.loads(bundle.read("manifest.json"))["bypass"].values()

    name, native = NAMES[spec.scheduler], SCHEDULERS[spec.scheduler].write(spec)
    again = import_spec([InputFile(path, bundle.read(path)) for path in native])
    assert again.queues[name].set.items() >= VALUES[spec.scheduler].items()
    assert import_spec([InputFile("bundle.zip", bytes(revision.bundle))]) == spec
