"""Warns of lists and ACLs that YARN splits in other places than their author meant."""

import re
from collections.abc import Iterator

from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.check import fixes
from queueconf.schedulers.yarn.resolve.key_parser import ParsedKey
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.values import types
from queueconf.schedulers.yarn.values.acl import Acl
from queueconf.schedulers.yarn.values.types import quoted
from queueconf.schedulers.yarn.warn import unfilled_placeholders
from queueconf.schedulers.yarn.warn.common.base import DraftWarning, TreeFacts, for_each_key, for_each_queue

_LISTS = (types.NAMES, types.EXACT_NAMES, types.LABEL_SET)
_ACLS = (
    "acl_submit_applications",
    "acl_administer_queue",
    "yarn.admin.acl",
    "acl_submit_reservations",
    "acl_list_reservations",
    "acl_administer_reservations",
)
_ACL_FORM = "An ACL is users with commas between, one space, and groups with commas between."
_PLAIN_ACL = re.compile(r"\*|(?:[\w.-]+(?:,[\w.-]+)*)?(?: (?:[\w.-]+(?:,[\w.-]+)*)?)?")
_QUOTES = re.compile(r"""["'“”\u2018\u2019\[\]]""")
_BETWEEN_NAMES = re.compile(r"[ \t\r\n,;|]+")


@for_each_key()
def mistaken_separators(facts: TreeFacts, entry: ParsedKey) -> Iterator[DraftWarning]:
    name = entry.rows[0].name
    if name not in _ACLS and entry.rows[0].type not in _LISTS:
        return
    text = facts.tree.text(entry.key)
    mistake = _mistake_in_acl(text) if name in _ACLS else _mistake_in_list(entry, text)
    if mistake and not unfilled_placeholders.find_template_tag(text) and "${" not in text:
        explanation, meant = mistake
        fix = None if meant is None else fixes.correct_value(facts.tree, entry.key, meant)
        message = f"{name} is {quoted(text)}. {explanation}"
        yield DraftWarning("mistaken-separator", message, facts.static_path(entry.path), entry.key, fix, name)


def _mistake_in_list(entry: ParsedKey, text: str) -> tuple[str, str | None] | None:
    """Returns how YARN reads the list and the text that was meant, or None if the list is fine."""
    names = java.tokens(text, ",") if entry.rows[0].type is types.EXACT_NAMES else java.trimmed_list(text)
    odd = [name for name in names if name.strip() and (_BETWEEN_NAMES.search(name) or _QUOTES.search(name))]
    is_ignored = entry.name == keys.LABELS and entry.path == keys.ROOT and not entry.template
    if not odd or is_ignored:
        return None
    meant = ",".join(filter(None, _BETWEEN_NAMES.split(_QUOTES.sub("", text)))) or " "
    return f"YARN splits it only at commas, and takes {quoted(odd[0])} as one name.", meant


def _mistake_in_acl(text: str) -> tuple[str, str | None] | None:
    """Returns how YARN reads the ACL and, if it is clear, the text that was meant. None if the ACL is fine."""
    if _PLAIN_ACL.fullmatch(text) or (acl := Acl.parse(text)).everyone:
        return None
    users = text.partition(" ")[0]
    names = [*acl.users, *acl.groups]
    # A name such as o'brien has its quote inside.
    if odd := [name for name in names if _QUOTES.match(name) or _QUOTES.match(name[-1])]:
        meant = _QUOTES.sub("", text) if text.strip()[0] in "\"'" and text.count(text.strip()[0]) == 2 else None
        return f"YARN keeps quotes and brackets, and takes {quoted(odd[0])} as a name.", meant or None
    if odd := [name for name in names if re.search("[;|\t\n]", name)]:
        meant = re.sub("[;|]", ",", text) if _PLAIN_ACL.fullmatch(re.sub("[;|]", ",", text)) else None
        return f"YARN takes {quoted(odd[0])} as one name. {_ACL_FORM}", meant
    if odd := [name for name in names if re.match(r"(u|g|users?|groups?)[:=]", name, re.I)]:
        return f"YARN takes {quoted(odd[0])} as a name, prefix and all. {_ACL_FORM}", None
    if acl.groups and users.endswith(","):
        meant = re.sub(", +", ",", text)
        groups = f"the group{'s' if len(acl.groups) > 1 else ''} {format_list(acl.groups)}"
        explanation = f"The first space ends the users, even after a comma, so YARN reads the rest as {groups}."
        return explanation, meant if _PLAIN_ACL.fullmatch(meant) else None
    if acl.groups and users and not acl.users:
        return f"The first space ends the users, even in an indent, so YARN reads {acl} and no user.", None
    if odd := [name for name in acl.groups if _is_several_names(name)]:
        return f"YARN takes {quoted(odd[0])} as one group. {_ACL_FORM}", None
    return None


def _is_several_names(group: str) -> bool:
    """Whether a group's name looks like several. Real groups can have spaces, as in Domain Users or domain users."""
    return " " in group and group.islower() and not group.startswith("domain ") and "\\" not in group


def missing_commas_in_queue_lists(facts: TreeFacts) -> Iterator[DraftWarning]:
    for path, parts_by_name in _names_missing_commas(facts):
        queue, first = facts.queues[path], next(iter(parts_by_name))
        message = f"YARN splits {queue.path}.queues only at commas, and takes {quoted(first)} as one queue."
        names = [part for name in queue.child_names for part in parts_by_name.get(name, [name])]
        fix = fixes.set_children(facts.tree, "Put commas between them", queue.path, names)
        yield DraftWarning("mistaken-separator", message, queue.path, queue.key("queues"), fix)


def paths_missing_commas(facts: TreeFacts) -> list[str]:
    """Returns the paths that would exist if the lists of children had commas."""
    return [
        f"{path}.{part}"
        for path, parts_by_name in _names_missing_commas(facts)
        for parts in parts_by_name.values()
        for part in parts
    ]


@for_each_queue
def _names_missing_commas(facts: TreeFacts, queue: YarnQueue) -> Iterator[tuple[str, dict[str, list[str]]]]:
    """A name may hold a space, so it counts as several only if keys are set for a part of it and not for the whole."""

    def has_keys(name: str) -> bool:
        path = f"{queue.path}.{name}"
        return any(entry.path == path for entry in facts.keys_of(facts.static_path(path)).entries)

    parts_by_name = {}
    for name in filter(_BETWEEN_NAMES.search, queue.child_names):
        parts = list(filter(None, _BETWEEN_NAMES.split(name)))
        if not has_keys(name) and any(map(has_keys, parts)):
            parts_by_name[name] = parts
    if parts_by_name:
        yield queue.path, parts_by_name
