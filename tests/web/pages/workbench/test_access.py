"""A queue's effective access reads the same wherever it is shown."""

import pytest

from queueconf.core.edits import SetValue
from queueconf.core.spec.model import Address, Section
from tests.web.html import link_to, text_of, with_class
from tests.web.samples import setting

DRAFT = "/clusters/alpha/changes/1/"
SUBMIT, ADMINISTER, ETL = "acl_submit_applications", "acl_administer_queue", "root.prod.etl"
CLOSED_ROOT = [*setting(" ", "root", SUBMIT), *setting(" ", "root", ADMINISTER)]


def site(name, value):
    return SetValue(at=Address(section=Section.SITE, name=name), value=value)


ON = site("yarn.acl.enable", "true")


@pytest.mark.parametrize(
    ("edits", "text", "ancestor", "tile"),
    [
        ([ON], "everyone", "root", "Everyone through root"),
        ([ON, *CLOSED_ROOT], "group ops", "root.prod", "1 group ops"),
        ([ON, *CLOSED_ROOT, *setting("u1", ETL, ADMINISTER)], "user u1; group ops", "root.prod", "1 user, 1 group"),
        (CLOSED_ROOT, "everyone (ACLs are assumed off; otherwise group ops)", "root.prod", "while ACLs are off"),
        (
            [ON, *CLOSED_ROOT, site("yarn.authorization-provider", "org.apache.ranger.Authorizer")],
            "cannot tell (the ACLs admit group ops)",
            "root.prod",
            "Cannot tell",
        ),
    ],
)
def test_row_chain_tile_table_and_csv(cast, editor, edits, text, ancestor, tile):
    cast.draft(edits)
    page = editor.get(DRAFT + "queues/", {"queue": ETL, "open": SUBMIT})
    assert text_of(page, "//tr[contains(@class, 'open')][th]/td[1]").startswith(text)
    assert f"through {ancestor}" in text_of(page, "//tr[contains(@class, 'open')][th]/td[2]")
    assert ancestor in text_of(page, with_class("chain") + "//tr[@class='adds']/th").split()
    assert tile in text_of(page, with_class("tiles"))
    table = editor.get(DRAFT + "table/", {"columns": SUBMIT})
    cells = text_of(table, f"//tbody/tr[.//input[@value='{ETL}']]")
    assert (text in cells, f"through {ancestor}" in cells) == (True, True)
    assert f"{ETL},leaf,{text},through {ancestor}" in editor.get(link_to(table, "Download CSV")).text.replace('"', "")
