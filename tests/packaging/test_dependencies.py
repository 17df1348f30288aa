"""A package that arrives only as another's dependency can go, or be too old, with any release of that one."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from tests.paths import CHECKOUT

PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]


def name_of(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def imports_of(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (each.name.partition(".")[0] for each in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_package_that_the_source_imports_is_declared():
    extras = [each for name, each in PROJECT["optional-dependencies"].items() if name not in ("test", "lint")]
    declared = {name_of(each) for group in (PROJECT["dependencies"], *extras) for each in group}
    imported = {name for file in (CHECKOUT / "queueconf").rglob("*.py") for name in imports_of(file)}
    installed = packages_distributions()
    outside = imported - {"queueconf", *sys.stdlib_module_names}
    assert "django" in outside
    assert [name for name in sorted(outside) if declared.isdisjoint(map(name_of, installed.get(name, [name])))] == []
