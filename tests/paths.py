"""Where the checkout's own files are."""

from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
DOCS = CHECKOUT / "docs"
RELEASES = CHECKOUT / "tests/releases"
FORMAT_1 = CHECKOUT / "tests/core/format-1"
