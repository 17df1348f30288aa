import csv
import io

import pytest

from queueconf.core.spec.model import LiveQueue
from queueconf.web.apps.changes.models import Change
from tests.web.cast import client_of
from tests.web.html import link_to, parsed, press, text_of, with_class
from tests.web.samples import setting, wide_xml

TABLE = "/clusters/alpha/latest/table/"
ETL, STREAMING = "root.prod.etl", "root.prod.streaming"


def paths(response):
    return parsed(response).xpath("//tbody//input/@value")


def row(response, path):
    return text_of(response, f"//tbody/tr[.//input[@value='{path}']]/td")


def rows_of(response):
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"), newline="")))


def bulk(client, url, **fields):
    page = client.get(url)
    seen = parsed(page).xpath("//input[@name='seen']/@value")[0]
    page = client.post(url, {"seen": seen, "do": "set"} | fields, follow=True)
    if parsed(page).xpath("//form[@id='answer']"):
        return press(client, page, "Remove" if fields.get("do") == "clear" else "Replace")
    return page


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("under=root.prod", ["root.prod", ETL, STREAMING]),
        ("under=root.prod&kind=leaf&find=ETL", [ETL]),
        ("under=root.pro", []),
        ("kind=leaf&sort=guaranteed-resources", ["root.default", STREAMING, ETL]),
        ("under=root.prod&sort=capacity&order=descending", [ETL, "root.prod", STREAMING]),
        ("under=root.prod&sort=user-limit-factor", [STREAMING, ETL, "root.prod"]),
        ("under=root.prod&sort=user-limit-factor&order=descending", [ETL, STREAMING, "root.prod"]),
    ],
)
def test_filters_and_order(editor, query, expected):
    assert paths(editor.get(f"{TABLE}?{query}")) == expected


def test_weights_sort_as_numbers_and_the_head_says_so(site_admin, cluster_with):
    at = cluster_with({f"{ETL}.capacity": "10w", f"{STREAMING}.capacity": "9w"})
    page = site_admin.get(link_to(site_admin.get(f"{at}/table/?find=prod."), "capacity"))
    assert paths(page) == [STREAMING, ETL]
    assert text_of(page, "//th[@aria-sort='ascending']") == "capacity"


def test_a_cell_tells_its_source_and_the_old_value_and_leads_to_its_chain(cast, editor):
    at = f"/clusters/alpha/{cast.draft(setting('3')).at}"
    page = editor.get(f"{at}/table/?columns=user-limit-factor,maximum-application-lifetime")
    assert row(page, ETL) == "3 was 2 set here 14400 inherited"
    assert link_to(page, "3") == f"{at}/queues/?queue={ETL}&open=user-limit-factor"


def test_the_csv_has_every_matching_row_in_order(site_admin, cluster_with):
    url = f"{cluster_with(text=wide_xml(120))}/table/?kind=leaf&sort=queue&order=descending&page=2"
    page = site_admin.get(url)
    assert len(paths(page)) == 20
    head, *rows = rows_of(site_admin.get(link_to(page, "Download CSV")))
    assert [each[0] for each in rows] == [f"root.q{number}" for number in reversed(range(120))]
    assert rows[0][head.index("assumed")] == "guaranteed-resources"
    assert rows[0][head.index("guaranteed-resources (memory-mb)")].isdecimal()


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("-1", "-1"),
        ("=1+1", "'=1+1"),
        ("-1+1", "'-1+1"),
        ("\t@SUM(A1)", "'\t@SUM(A1)"),
        ("a;=1+1", "a;'=1+1"),
        ('größe, "数据"\nx', 'größe, "数据"\nx'),
    ],
)
def test_text_stays_text_in_the_csv(site_admin, cluster_with, text, written):
    response = site_admin.get(f"{cluster_with({f'{ETL}.note': text})}/table/?find=etl&columns=note,=x&format=csv")
    assert response.content.startswith(b"\xef\xbb\xbf")
    assert rows_of(response) == [["queue", "kind", "note", "'=x"], [ETL, "leaf", written, ""]]


def test_setting_on_all_is_one_step_that_names_what_it_skipped(site_admin, cluster_with):
    at = cluster_with(live=(LiveQueue(path="root.users.u1", dynamic=True),))
    page = bulk(site_admin, f"{at}/table/?columns=state", all="yes", name="user-limit-factor", text="4")
    change = Change.objects.get()
    assert (change.step_sizes, [each.at.queue for each in change.edits]) == ([3], [ETL, STREAMING, "root.default"])
    notices = text_of(page, with_class("notices"))
    assert "YARN reads it only on leaves: root, root.prod, root.users." in notices
    assert "from a template: root.users.u1." in notices
    assert row(page, ETL) == "4 was 2 set here RUNNING default"


def test_all_means_every_page(site_admin, cluster_with):
    bulk(site_admin, f"{cluster_with(text=wide_xml(120))}/table/?kind=leaf", all="yes", name="note", text="x")
    assert Change.objects.get().step_sizes == [120]


def test_presets_and_expressions_are_not_displaced_in_silence(site_admin, cluster_with):
    at = cluster_with({}, presets={"p": {"priority": "1"}}, uses={ETL: ("p",)})
    page = bulk(site_admin, f"{at}/table/", queue=[ETL, STREAMING], name="priority", text="{{ 1 + 1 }}")
    assert f"overrides the preset p on {ETL}." in text_of(page)
    page = bulk(site_admin, page.redirect_chain[-1][0], queue=[ETL, "root"], name="priority", do="clear")
    assert f"removed an expression from {ETL}." in text_of(page)
    assert "the key is not set there: root." in text_of(page)
    assert row(page, ETL).startswith("1 preset")


def test_a_value_that_yarn_cannot_read_is_shown_as_typed(editor):
    page = bulk(editor, TABLE, queue=ETL, name="priority", text="high")
    assert f"The value is invalid on {ETL}." in text_of(page)
    assert row(page, ETL).startswith("high was 0 invalid")


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"queue": []}, "Tick some queues"),
        ({"queue": "root.gone"}, "no queue root.gone"),
        ({"queue": "root.prod"}, "only on leaves"),
        ({"name": "absolute-capacity"}, "cannot be set"),
        ({"name": "etl.capacity", "queue": "root.prod"}, "not a key of root.prod itself"),
        ({"name": f"yarn.scheduler.capacity.{STREAMING}.priority"}, "Type only what follows"),
        ({"seen": "stale"}, "nothing was saved"),
    ],
)
def test_a_refusal_saves_nothing_and_keeps_what_was_typed(editor, fields, why):
    page = bulk(editor, TABLE, **{"queue": ETL, "name": "user-limit-factor", "text": "7"} | fields)
    assert page.status_code == 422
    assert why in text_of(page, with_class("form-error"))
    assert parsed(page).xpath("//input[@name='text']/@value") == ["7"]
    assert not Change.objects.exists()


def test_a_viewer_can_compare_two_ticked_queues_and_cannot_edit(cast):
    viewer = client_of(cast.viewer)
    page = press(viewer, viewer.get(TABLE), "Compare two", {"queue": [ETL, STREAMING]})
    assert page.redirect_chain == [(f"/clusters/alpha/latest/compare/?left={ETL}&right={STREAMING}", 302)]
    assert viewer.post(TABLE, {"do": "set", "all": "yes", "name": "priority", "text": "1"}).status_code == 403


@pytest.mark.parametrize("route", ["table", "labels"])
def test_an_empty_post_is_refused(editor, route):
    assert editor.post(f"/clusters/alpha/latest/{route}/").status_code == 422
