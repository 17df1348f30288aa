"""Other people's files, broken and foreign ones included, through the pages."""

import os
from pathlib import Path

import pytest

from tests.web.html import parsed, press, with_class

CORPUS = os.environ.get("QUEUECONF_CORPUS")
FILES = sorted(Path(CORPUS, "yarn").iterdir()) if CORPUS else []


@pytest.mark.skipif(not CORPUS, reason="QUEUECONF_CORPUS does not name a folder of configuration files")
@pytest.mark.parametrize("file", FILES, ids=[file.name for file in FILES])
def test_a_file_gives_working_pages_or_a_message(site_admin, file):
    with file.open("rb") as upload:
        page = press(site_admin, site_admin.get("/import/"), "Import", {"name": "beta", "uploads": upload})
    if page.status_code == 422:
        assert file.name in parsed(page).get_element_by_id("id_uploads_error").text_content()
        return
    pages = ["settings/", "simulate/?job-user=u1&job-groups=staff", "download/bundle/"]
    problems = parsed(site_admin.get("/clusters/beta/latest/problems/"))
    links = [
        *(f"/clusters/beta/latest/{each}" for each in pages),
        *parsed(page).xpath("//a[@class='queue']/@href")[-3:],
        *problems.xpath(with_class("finding") + "//a/@href")[:5],
    ]
    assert {link: site_admin.get(link, follow=True).status_code for link in links} == dict.fromkeys(links, 200)
