"""Other people's files, broken and foreign ones included, through the pages."""

import pytest

from tests.corpus import corpus_files
from tests.web.html import parsed, press, with_class


@pytest.mark.parametrize("file", corpus_files("yarn"))
def test_a_file_gives_working_pages_or_a_message(site_admin, file):
    def send(form, button):
        with file.open("rb") as upload:
            return press(site_admin, form, button, {"name": "beta", "uploads": upload})

    page = send(site_admin.get("/import/"), "Import")
    if parsed(page).xpath(with_class("offer")):
        page = send(page, "Merge it with the stock configuration")
    if page.status_code == 422:
        assert file.name in parsed(page).get_element_by_id("id_uploads_error").text_content()
        return
    pages = ["settings/", "upgrade/?to=3.3", "simulate/?job-user=u1&job-groups=staff", "download/bundle/"]
    problems = parsed(site_admin.get("/clusters/beta/latest/problems/"))
    links = [
        *(f"/clusters/beta/latest/{each}" for each in pages),
        *parsed(page).xpath("//a[@class='queue']/@href")[-3:],
        *problems.xpath(with_class("finding") + "//a/@href")[:5],
    ]
    assert {link: site_admin.get(link, follow=True).status_code for link in links} == dict.fromkeys(links, 200)
