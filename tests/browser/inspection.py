"""What every page must pass."""

from axe_playwright_python.sync_playwright import Axe

from tests.browser.steps import settle

NARROW = {"width": 1024, "height": 768}
_THEMES = {"light": {}, "dark": {"runOnly": ["color-contrast", "link-in-text-block"]}}
_TOO_WIDE = "all => all.filter(each => each.scrollWidth > each.clientWidth).map(each => each.id || each.tagName)"


def faults_of(page):
    """What axe finds in both themes, and whatever scrolls sideways."""
    settle(page)
    faults = []
    for theme, options in _THEMES.items():
        page.emulate_media(color_scheme=theme)
        for violation in Axe().run(page, options=options | {"resultTypes": ["violations"]}).response["violations"]:
            faults.append((page.url, theme, violation["id"], violation["nodes"][0]["html"]))
    return faults + [(page.url, "too wide", name) for name in page.eval_on_selector_all("html, main, .pane", _TOO_WIDE)]
