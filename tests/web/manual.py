"""The manual's examples, for tests that run them."""

import re
import shlex

from tests.paths import CHECKOUT


def example_under(page, heading, language):
    section = (CHECKOUT / "docs" / page).read_text().split(f"# {heading}\n")[1]
    return re.search(rf"```{language}\n(.*?)```", section, re.DOTALL)[1]


def variables_under(page, heading):
    lines = (shlex.split(line, comments=True) for line in example_under(page, heading, "sh").splitlines())
    return dict(words[1].split("=", 1) for words in lines if words[0] == "export")
