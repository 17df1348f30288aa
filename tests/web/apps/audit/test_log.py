import csv
import io
from datetime import UTC, datetime
from unittest import mock

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from queueconf.web.apps.audit.models import record_event
from tests.web.apps.audit.support import LOG, exported
from tests.web.cast import client_of
from tests.web.html import link_to, parsed, text_of, with_class
from tests.web.samples import xml


@pytest.fixture
def viewer(cast):
    def on(day, hour, *arguments, **options):
        with mock.patch("django.utils.timezone.now", return_value=datetime(2020, 3, day, hour, 59, 59, tzinfo=UTC)):
            record_event(*arguments, cluster=cast.cluster, **options)

    on(1, 23, cast.editor, "edit", "did one", change_number=1, edits='[{"op":"add-queue","queue":"root.bi"}]')
    on(2, 0, cast.cluster_admin, "bypass", "did two", change_number=1, comment='=1+1,"<b>\n100% down')
    on(2, 23, None, "rebase", "did three", change_number=2)
    on(3, 0, cast.editor, "comment", "did four", change_number=2)
    return client_of(cast.viewer)


def listed(response):
    return [" ".join(cell.xpath("text()")).split()[-1] for cell in parsed(response).xpath(with_class("what"))]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({}, "four three two one 1"),
        ({"actor": "editor1"}, "four one"),
        ({"actor": "(queueconf)"}, "three"),
        ({"actor": "nobody1"}, ""),
        ({"action": "bypass"}, "two"),
        ({"change": "2"}, "four three"),
        ({"change": "2", "actor": "editor1"}, "four"),
        ({"since": "2020-03-02", "until": "2020-03-02"}, "three two"),
        ({"since": "0001-01-01", "until": "9999-12-31", "find": "DID"}, "four three two one"),
        ({"find": "0%"}, "two"),
        ({"find": "o%e"}, ""),
        ({"find": "root.bi"}, "one"),
    ],
)
def test_the_page_and_the_export_have_the_same_events(viewer, query, expected):
    assert listed(viewer.get(LOG, query)) == expected.split()
    assert [row["summary"].split()[-1] for row in exported(viewer, **query)] == expected.split()[::-1]


@pytest.mark.parametrize(
    "query",
    [{"since": "soon"}, {"change": "9" * 30}, {"actor": "\x00"}, {"since": "2020-03-02", "until": "2020-03-01"}],
)
def test_a_bad_filter_says_so_and_exports_nothing(viewer, query):
    for export, status in (("", 200), ("csv", 400)):
        response = viewer.get(LOG, query | {"export": export})
        assert (response.status_code, listed(response)) == (status, [])
        assert text_of(response, with_class("form-error"))


def test_a_bypass_stands_out_and_links_to_its_change(viewer):
    response = viewer.get(LOG)
    assert 'clusteradmin1 did two =1+1,"<b> 100% down ⚠ bypass Change 1' in text_of(response, with_class("bypassed"))
    assert link_to(response, "Change 1") == "/clusters/alpha/changes/1/"


def test_csv_keeps_text_from_becoming_a_formula(viewer):
    response = viewer.get(link_to(viewer.get(LOG, {"action": "bypass"}), "CSV"))
    assert response.streaming
    [row] = csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig")))
    assert row | {"id": ""} == {
        "id": "",
        "token": "",
        "at": "2020-03-02T00:59:59+00:00",
        "cluster": "alpha",
        "actor": "clusteradmin1",
        "action": "bypass",
        "change": "1",
        "summary": "did two",
        "comment": "'=1+1,\"<b>\n100% down",
        "edits": "",
        "values": "",
    }


def test_json_lines_hold_the_edits_as_json(viewer):
    assert exported(viewer, action="edit")[0]["edits"] == [{"op": "add-queue", "queue": "root.bi"}]


def test_only_the_sites_log_has_other_clusters_and_accounts(cast, viewer, site_admin):
    cast.other_cluster(xml())
    record_event(cast.site_admin, "invite", "invited stranger1")
    assert {row["cluster"] for row in exported(viewer, cluster="beta")} == {"alpha"}
    assert "invite" not in viewer.get(LOG).text
    assert listed(site_admin.get("/audit/"))[:3] == ["stranger1", "1", "four"]
    assert listed(site_admin.get("/audit/", {"cluster": "beta"})) == ["1"]


def test_a_long_log_is_paged_with_its_filter_in_the_same_number_of_queries(cast, viewer, django_assert_num_queries):
    with CaptureQueriesContext(connection) as few:
        viewer.get(LOG, {"actor": "editor1"})
    expected = len(few)
    for number in range(100):
        record_event(cast.editor, "edit", f"did {number}", cluster=cast.cluster, change_number=number + 1)
    with django_assert_num_queries(expected):
        response = viewer.get(LOG, {"actor": "editor1"})
    assert listed(viewer.get(LOG + link_to(response, "Next"))) == ["four", "one"]
