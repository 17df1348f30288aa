"""Checks that no style sheet or script is left out of the pages."""

import re

from tests.paths import CHECKOUT
from tests.web.html import parsed

STATIC = CHECKOUT / "static"


def test_a_page_links_every_style_sheet_once(db, client):
    linked = parsed(client.get("/sign-in/")).xpath("//link[@rel='stylesheet']/@href")
    assert sorted(STATIC / url.removeprefix("/static/") for url in linked) == sorted(STATIC.glob("css/**/*.css"))


def test_every_script_is_reached_from_app_js():
    reached, waiting = set(), [STATIC / "app.js"]
    while waiting:
        script = waiting.pop()
        imported = {script.parent / path for path in re.findall(r'"\./(\S+\.js)";', script.read_text())}
        waiting += imported - reached
        reached |= imported
    assert reached == set(STATIC.glob("js/*.js"))
