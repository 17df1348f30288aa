"""Lists and ACLs that YARN splits in other places than their author meant."""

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
from queueconf.schedulers.yarn.warn.common.draft_warning import DraftWarning
from queueconf.schedulers.yarn.warn.common.tree_facts import TreeFacts

_LISTS = (types.NAMES, types.EXACT_NAMES, types.LABEL_SET)
_RESERVATION_ACLS = ("acl_submit_reservations", "acl_list_reservations", "acl_administer_reservations")
_ACLS = ("acl_submit_applications", "acl_administer_queue", "yarn.admin.acl", *_RESERVATION_ACLS)
_ACL_FORM = "An ACL is users with commas between, one space, and groups with commas between."
_PLAIN_ACL = re.compile(r"\*|(?:[\w.-]+(?:,[\w.-]+)*)?(?: (?:[\w.-]+(?:,[\w.-]+)*)?)?")
_QUOTES = re.compile(r"""["'“”\u2018\u2019\[\]]""")
_BETWEEN_NAMES = re.compile(r"[ \t\r\n,;|]+")


def mistaken_separators(survey: TreeFacts) -> Iterator[DraftWarning]:
    for name, entries in survey.by_name.items():
        if name not in _ACLS and entries[0].rows[0].type not in _LISTS:
            continue
        for entry in entries:
            text = survey.tree.text(entry.key)
            slip = _in_acl(text) if name in _ACLS else _in_list(entry, text)
            if slip and not unfilled_placeholders.find_template_tag(text) and "${" not in text:
                reading, meant = slip
                fix = None if meant is None else fixes.correct_value(survey.tree, entry.key, meant)
                message = f"{name} is {quoted(text)}. {reading}"
                yield DraftWarning("mistaken-separator", message, survey.queue_of(entry.path), entry.key, fix, name)


def _in_list(entry: ParsedKey, text: str) -> tuple[str, str | None] | None:
    """What YARN makes of it, and the text that was meant."""
    names = java.tokens(text, ",") if entry.rows[0].type is types.EXACT_NAMES else java.trimmed_list(text)
    odd = [name for name in names if name.strip() and (_BETWEEN_NAMES.search(name) or _QUOTES.search(name))]
    is_ignored = entry.name == keys.LABELS and entry.path == keys.ROOT and not entry.template
    if not odd or is_ignored:
        return None
    meant = ",".join(filter(None, _BETWEEN_NAMES.split(_QUOTES.sub("", text)))) or " "
    return f"YARN splits it only at commas, and takes {quoted(odd[0])} as one name.", meant


def _in_acl(text: str) -> tuple[str, str | None] | None:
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
        reading = f"The first space ends the users, even after a comma, so YARN reads the rest as {groups}."
        return reading, meant if _PLAIN_ACL.fullmatch(meant) else None
    if acl.groups and users and not acl.users:
        return f"The first space ends the users, even in an indent, so YARN reads {acl} and no user.", None
    if odd := [name for name in acl.groups if _is_several_names(name)]:
        return f"YARN takes {quoted(odd[0])} as one group. {_ACL_FORM}", None
    return None


def _is_several_names(group: str) -> bool:
    """A directory's groups do have spaces, as in Domain Users, which some systems give in lower case."""
    return " " in group and group.islower() and not group.startswith("domain ") and "\\" not in group


def missing_commas_in_queue_lists(survey: TreeFacts) -> Iterator[DraftWarning]:
    for queue, glued in _glued_names(survey):
        first = next(iter(glued))
        message = f"YARN splits {queue.path}.queues only at commas, and takes {quoted(first)} as one queue."
        names = [part for name in queue.child_names for part in glued.get(name, [name])]
        fix = fixes.set_children(survey.tree, "Put commas between them", queue.path, names)
        yield DraftWarning("mistaken-separator", message, queue.path, queue.key("queues"), fix)


def paths_missing_commas(survey: TreeFacts) -> list[str]:
    """The paths that would exist if the lists had commas."""
    found = _glued_names(survey)
    return [f"{queue.path}.{part}" for queue, glued in found for parts in glued.values() for part in parts]


def _glued_names(survey: TreeFacts) -> Iterator[tuple[YarnQueue, dict[str, list[str]]]]:
    """A name may hold a space, so it counts as several only where keys are set for a part and not for the whole."""
    suspects = [queue for queue in survey.queues.values() if any(map(_BETWEEN_NAMES.search, queue.child_names))]
    with_keys = {each.path for each in survey.entries} if suspects else set()
    for queue in suspects:
        glued = {}
        for name in (each for each in queue.child_names if f"{queue.path}.{each}" not in with_keys):
            parts = list(filter(None, _BETWEEN_NAMES.split(name)))
            if any(f"{queue.path}.{part}" in with_keys for part in parts):
                glued[name] = parts
        if glued:
            yield queue, glued
