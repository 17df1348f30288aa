"""Checks that no style sheet or script is left out of the pages."""

import re

from tests.paths import CHECKOUT

STATIC = CHECKOUT / "static"


def test_app_css_imports_every_style_sheet_once():
    imported = re.findall(r'@import "(.+)";', (STATIC / "app.css").read_text())
    assert sorted(STATIC / path for path in imported) == sorted(STATIC.glob("css/**/*.css"))


def test_every_script_is_reached_from_app_js():
    reached, waiting = set(), [STATIC / "app.js"]
    while waiting:
        script = waiting.pop()
        imported = {script.parent / path for path in re.findall(r'"\./(\S+\.js)";', script.read_text())}
        waiting += imported - reached
        reached |= imported
    assert reached == set(STATIC.glob("js/*.js"))
