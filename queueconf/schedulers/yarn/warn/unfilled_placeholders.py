"""Warns of placeholders and wildcards that nothing fills in, so that YARN takes them literally."""

import re
from collections.abc import Iterator

from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.key_parser import ParsedKey
from queueconf.schedulers.yarn.resolve.rules import LEGACY_KEYS
from queueconf.schedulers.yarn.values.acl import Acl
from queueconf.schedulers.yarn.values.types import quoted
from queueconf.schedulers.yarn.warn.common.base import DraftWarning, TreeFacts, for_each_key

# The tags of Jinja, ERB, Python, Maven and the shell.
_TEMPLATE_TAG = re.compile(r"\{\{.{0,80}?\}\}|\{%.{0,80}?%\}|<%.{0,80}?%>|%\(\w+\)s|@[\w.]+@|(?<!\w)\$[A-Z][A-Z_0-9]+")
# The ways in which people write "the job's user", and the like.
PLACEHOLDER_PATTERN = re.compile(r"[%$]?\{[\w. -]{1,40}\}|<[\w -]{1,40}>|%[A-Za-z_][\w-]*%?|(?<!\w)\$[A-Za-z_]\w*")
_START_OF_A_PLACEHOLDER = re.compile(r"[{<%$@*]")
_JOB_ATTRIBUTE = re.compile(r"user(\.?name)?|(primary_?|secondary_?)?group|queue", re.I)
_PROPERTIES_NAMING_USERS = (*keys.ACL_NAMES, "acl_application_max_priority", "yarn.admin.acl")


def find_template_tag(text: str) -> str:
    """Returns the first tag that a templating tool should have replaced, or ""."""
    return found[0] if (found := _TEMPLATE_TAG.search(text)) else ""


@for_each_key()
def mistaken_placeholders(facts: TreeFacts, entry: ParsedKey) -> Iterator[DraftWarning]:
    if not _START_OF_A_PLACEHOLDER.search(facts.raw[entry.key]) or entry.key in (*LEGACY_KEYS, keys.JSON_RULES):
        return
    name, text = entry.rows[0].name, facts.tree.text(entry.key)
    explanation = _explain_acl(text) if name in _PROPERTIES_NAMING_USERS else ""
    if mark := find_template_tag(text):
        explanation = f"Nothing fills in {mark}, so YARN takes it letter for letter."
    # A value that does not parse, or an expression that fails, is an error already.
    if explanation and facts.value_of(entry) is not None and not facts.tree.config.origin(entry.key).recipe.error:
        message = f"{name.removeprefix(keys.PREFIX)} is {quoted(text)}. {explanation}"
        yield DraftWarning("mistaken-placeholder", message, facts.static_path(entry.path), entry.key, cause=name)


def is_from_environment(mark: str) -> bool:
    """Whether it is a ${variable} that Hadoop may fill in. It does so from its own process, never from the job."""
    return mark.startswith("${") and not _JOB_ATTRIBUTE.fullmatch(mark[2:-1])


def _explain_acl(text: str) -> str:
    if marks := [mark for mark in PLACEHOLDER_PATTERN.findall(text) if not is_from_environment(mark)]:
        return f"YARN fills in no placeholder in an ACL, not even in a template, so {marks[0]} is not the job's owner."
    acl = Acl.parse(text)
    if not text.lstrip().startswith("[") and (odd := [name for name in (*acl.users, *acl.groups) if "*" in name]):
        return f"A * means everyone only when it stands alone, so YARN takes {quoted(odd[0])} as a plain name."
    return ""
