from queueconf.core.spec.model import MAX_EVENTS
from queueconf.core.text.inputs import (
    JSON_PIECES,
    LINES,
    LONGEST_PATH,
    LONGEST_VALUE,
    MAX_DEPTH,
    MAX_FILE_BYTES,
    MAX_QUEUES,
    TABLE_PIECES,
    XML_PIECES,
)
from queueconf.schedulers.yarn.files.limits import MAX_SHARES, MAX_SUBSTITUTED
from queueconf.web.pages.preview.simulator.sequence import LONGEST_WORD
from tests.paths import DOCS


def test_the_documented_limits_are_the_real_ones(settings):
    docs = DOCS
    page = "".join((docs / name).read_text(encoding="utf-8") for name in ("running.md", "importing.md"))
    for words in (
        f"| One file, or the `queues.yaml` in a bundle | {MAX_FILE_BYTES >> 20} MB |",
        f"| One request | {settings.MAX_REQUEST_BYTES >> 20} MB |",
        f"client_max_body_size {settings.MAX_REQUEST_BYTES >> 20}m;",
        f"| {MAX_QUEUES:,}, in {MAX_DEPTH} levels, with paths of {LONGEST_PATH:,} characters",
        f"| One value | {LONGEST_VALUE:,} characters; {MAX_SUBSTITUTED:,} for all",
        f"its partitions | {MAX_SHARES:,} |",
        *(f" {each.most:,} {each.name}" for each in (XML_PIECES, JSON_PIECES, TABLE_PIECES, LINES)),
        f"| {MAX_EVENTS} steps, or what fits in {LONGEST_WORD:,} characters",
    ):
        assert words in page
