from pathlib import Path

from queueconf.core.inputs import MAX_DEPTH, MAX_FILE_BYTES, MAX_QUEUES
from queueconf.core.spec import MAX_EVENTS
from queueconf.web.simulator.sequence import LONGEST_WORD
from queueconf.web.workbench.forms import LONGEST_VALUE


def test_the_documented_limits_are_the_real_ones(settings):
    page = (Path(__file__).parents[2] / "docs" / "running.md").read_text(encoding="utf-8")
    for words in (
        f"| One file | {MAX_FILE_BYTES >> 20} MB |",
        f"| One request | {settings.MAX_REQUEST_BYTES >> 20} MB |",
        f"client_max_body_size {settings.MAX_REQUEST_BYTES >> 20}m;",
        f"| {MAX_QUEUES:,}, in {MAX_DEPTH} levels |",
        f"| {LONGEST_VALUE:,} characters |",
        f"| {MAX_EVENTS} steps, or what fits in {LONGEST_WORD:,} characters",
    ):
        assert words in page
