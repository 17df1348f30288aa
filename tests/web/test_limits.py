from queueconf.core.spec.model import MAX_EVENTS
from queueconf.core.text.inputs import (
    CSV_LIMIT,
    JSON_LIMIT,
    LINE_LIMIT,
    MAX_DEPTH,
    MAX_FILE_BYTES,
    MAX_PATH_LENGTH,
    MAX_QUEUES,
    MAX_VALUE_LENGTH,
    XML_LIMIT,
)
from queueconf.schedulers.yarn.files.size_limits import MAX_SHARES, MAX_SUBSTITUTED
from queueconf.web.pages.preview.simulator.url_encoding import LONGEST_ENCODING
from tests.paths import DOCS


def test_the_documented_limits_are_the_real_ones(settings):
    docs = DOCS
    page = "".join((docs / name).read_text(encoding="utf-8") for name in ("running.md", "importing.md"))
    for words in (
        f"| One file, or the `queues.yaml` in a bundle | {MAX_FILE_BYTES >> 20} MB |",
        f"| One request | {settings.MAX_REQUEST_BYTES >> 20} MB |",
        f"client_max_body_size {settings.MAX_REQUEST_BYTES >> 20}m;",
        f"| {MAX_QUEUES:,}, in {MAX_DEPTH} levels, with paths of {MAX_PATH_LENGTH:,} characters",
        f"| One value | {MAX_VALUE_LENGTH:,} characters; {MAX_SUBSTITUTED:,} for all",
        f"its partitions | {MAX_SHARES:,} |",
        *(f" {each.most:,} {each.name}" for each in (XML_LIMIT, JSON_LIMIT, CSV_LIMIT, LINE_LIMIT)),
        f"| {MAX_EVENTS} steps, or what fits in {LONGEST_ENCODING:,} characters",
    ):
        assert words in page
