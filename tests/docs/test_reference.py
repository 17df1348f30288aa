import pytest

from queueconf.schedulers.yarn.check.codes import CODES
from queueconf.schedulers.yarn.resolve.properties import PROPERTIES
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE
from tests.docs.reference import DOCS, cell, pages


@pytest.mark.parametrize("path", pages(), ids=lambda path: path.name)
def test_the_page_is_current(path):
    assert path.read_text(encoding="utf-8") == pages()[path], "Run `make reference`."


def test_every_row_and_code_is_on_its_page():
    properties, findings = (pages()[DOCS / name] for name in ("yarn-properties.md", "yarn-findings.md"))
    assert [row.name for row in (*PROPERTIES, *SCHEDULER_WIDE.values()) if f"| `{row.name}`" not in properties] == []
    assert [code for code in CODES if f"| `{code}` |" not in findings] == []


def test_markup_is_escaped_outside_code_only():
    assert cell("* or <user> | `*`") == "\\* or &lt;user> \\| `*`"
