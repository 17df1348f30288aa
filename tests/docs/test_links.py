"""Checks that every relative link in the README and the manual leads to a file, and to a heading in it."""

import re

import pytest

from tests.docs.reference import DOCS

README = DOCS.parent / "README.md"
PAGES = [README, *sorted(DOCS.rglob("*.md"))]


def read_prose(page):
    """Returns the page's text without its code blocks, where a # starts a comment and not a heading."""
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def find_anchors(page):
    """Returns the anchors that GitHub gives the page's headings."""
    headings = re.findall(r"^#+ (.*)", read_prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def find_relative_links(page):
    without_code = re.sub(r"`[^`]*`", "", read_prose(page))
    return [link for link in re.findall(r"\]\(([^)]+)\)", without_code) if "://" not in link]


def find_broken_links(page):
    broken = []
    for link in find_relative_links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / (path or page.name)
        if not target.exists() or (anchor and anchor not in find_anchors(target)):
            broken.append(link)
    return broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_resolves(page):
    assert find_broken_links(page) == []


def test_the_readme_links_to_every_page():
    linked = {README.parent / link for link in find_relative_links(README)}
    assert set(DOCS.rglob("*.md")) - linked == set()


def test_a_missing_file_or_heading_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A user's queues, v2\n\n```sh\n# comment\n```\n\n"
        "[a](#a-users-queues-v2) [b](page.md) [`c`](gone.md) [d](page.md#gone) [e](#comment) `[f](code.md)`\n"
    )
    assert find_broken_links(page) == ["gone.md", "page.md#gone", "#comment"]


@pytest.mark.parametrize("page", sorted((DOCS / "development").glob("*.md")), ids=lambda page: page.name)
def test_every_source_path_exists(page):
    roots = [README.parent / root for root in (".", "queueconf", "queueconf/schedulers", "tests/oracle/yarn")]
    paths = re.findall(r"`((?!build/)\w[\w-]*/[\w./-]*)`", read_prose(page))
    assert paths
    assert [path for path in paths if not any((root / path).exists() for root in roots)] == []
