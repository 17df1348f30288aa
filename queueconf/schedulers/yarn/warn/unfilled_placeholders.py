"""Placeholders and patterns that nothing fills in, so that YARN takes them letter for letter."""

import re
from collections.abc import Iterator

from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.rules import JSON_RULES, LEGACY_KEYS
from queueconf.schedulers.yarn.resolve.templates import ACL_NAMES
from queueconf.schedulers.yarn.values.acl import Acl
from queueconf.schedulers.yarn.values.types import quoted
from queueconf.schedulers.yarn.warn.common.draft_warning import DraftWarning
from queueconf.schedulers.yarn.warn.common.tree_facts import TreeFacts

# Of Jinja, ERB, Python, Maven and the shell.
_LEFT_OVER = re.compile(r"\{\{.{0,80}?\}\}|\{%.{0,80}?%\}|<%.{0,80}?%>|%\(\w+\)s|@[\w.]+@|(?<!\w)\$[A-Z][A-Z_0-9]+")
# The ways in which people write "the job's user", and the like.
PLACEHOLDER_PATTERN = re.compile(r"[%$]?\{[\w. -]{1,40}\}|<[\w -]{1,40}>|%[A-Za-z_][\w-]*%?|(?<!\w)\$[A-Za-z_]\w*")
_OF_THE_JOB = re.compile(r"user(\.?name)?|(primary_?|secondary_?)?group|queue", re.I)
_WITH_USERS = (*ACL_NAMES, "acl_application_max_priority", "yarn.admin.acl")


def find_template_tag(text: str) -> str:
    """A mark that another tool should have replaced, or nothing."""
    return found[0] if (found := _LEFT_OVER.search(text)) else ""


def mistaken_placeholders(survey: TreeFacts) -> Iterator[DraftWarning]:
    tree = survey.tree
    for name, entries in survey.by_name.items():
        for entry in entries:
            if not re.search(r"[{<%$@*]", survey.raw[entry.key]) or entry.key in (*LEGACY_KEYS, JSON_RULES):
                continue
            text = tree.text(entry.key)
            reading = _in_acl(text) if name in _WITH_USERS else ""
            if mark := find_template_tag(text):
                reading = f"Nothing fills in {mark}, so YARN takes it letter for letter."
            # A value that does not parse, or an expression that fails, is an error already.
            if reading and survey.value_of(entry) is not None and not tree.config.origin(entry.key).recipe.error:
                message = f"{name.removeprefix(keys.PREFIX)} is {quoted(text)}. {reading}"
                yield DraftWarning("mistaken-placeholder", message, survey.queue_of(entry.path), entry.key, cause=name)


def is_from_environment(mark: str) -> bool:
    """Hadoop does fill in a ${variable}, but once and from its own process, so never with anything of the job's."""
    return mark.startswith("${") and not _OF_THE_JOB.fullmatch(mark[2:-1])


def _in_acl(text: str) -> str:
    if marks := [mark for mark in PLACEHOLDER_PATTERN.findall(text) if not is_from_environment(mark)]:
        return f"YARN fills in no placeholder in an ACL, not even in a template, so {marks[0]} is not the job's owner."
    acl = Acl.parse(text)
    if not text.lstrip().startswith("[") and (odd := [name for name in (*acl.users, *acl.groups) if "*" in name]):
        return f"A * means everyone only when it stands alone, so YARN takes {quoted(odd[0])} as a plain name."
    return ""
