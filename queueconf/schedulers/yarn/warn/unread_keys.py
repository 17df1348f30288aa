"""Keys that nothing reads, and what they were meant to be."""

from collections.abc import Iterator

from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import cluster, fixes, spelling
from queueconf.schedulers.yarn.resolve.key_parser import (
    GLOBAL_PROPERTIES,
    QUEUE_PROPERTIES,
    ParsedKey,
    find_queue_property,
    parse_key,
)
from queueconf.schedulers.yarn.values.types import is_custom_class, quoted
from queueconf.schedulers.yarn.warn import wrong_separators
from queueconf.schedulers.yarn.warn.common.draft_warning import DraftWarning
from queueconf.schedulers.yarn.warn.common.tree_facts import TreeFacts
from queueconf.schedulers.yarn.warn.keys_of_missing_queues import missing_queues

_STRUCTURE = {*QUEUE_PROPERTIES.words, *GLOBAL_PROPERTIES.words, keys.V1_TEMPLATE}


def unread_scheduler_keys(survey: TreeFacts) -> Iterator[DraftWarning]:
    strays: dict[str, list[ParsedKey]] = {}
    refused = {each.key for each in cluster.check_label_keys(survey.tree)}
    # The queues that a list names, though YARN does not read the list or splits it otherwise.
    orphans = set(wrong_separators.paths_missing_commas(survey))
    for key in (key for key in survey.unknown if key not in refused):
        meant = _meant(survey, key) or _list_by_another_name(survey, key)
        if meant and (parent := _list_owner(survey, meant)):
            orphans.update(f"{parent}.{name}" for name in keys.child_names(survey.raw[key]))
        yield from _unknown(survey, key, meant)
    for entry in survey.entries:
        if not entry.path or entry.path in survey.queues or _first_missing(survey, entry.path) in orphans:
            continue
        # Even where a dynamic queue could have this path, nobody names one `templte`.
        if meant := _meant(survey, entry.key, listed_only=True):
            yield from _unknown(survey, entry.key, meant)
        elif _is_real(survey, entry):
            continue
        elif _is_path(entry.path):
            strays.setdefault(_first_missing(survey, entry.path), []).append(entry)
        else:
            yield from _unknown(survey, entry.key, None)
    # With no list at all, every queue is unlisted, and the error says so.
    if survey.tree.root.child_names or survey.tree.root.creates_queues:
        yield from missing_queues(survey, strays)


def _list_by_another_name(survey: TreeFacts, key: str) -> str | None:
    """The `queues` key that is missing, where this one names just such queues as have capacities and no list."""
    _, path, _ = keys.locate_key(key, survey.queues)
    names, meant = keys.child_names(survey.raw[key]), keys.queue_key(path, "queues")
    if path and names and meant not in survey.raw:
        return meant if all(keys.queue_key(f"{path}.{name}", "capacity") in survey.raw for name in names) else None
    return None


def _list_owner(survey: TreeFacts, key: str) -> str:
    """The listed queue whose list of children this key is, if it is one."""
    _, path, name = keys.locate_key(key, survey.queues)
    return path if name == "queues" else ""


def keys_without_prefix(survey: TreeFacts) -> Iterator[DraftWarning]:
    """Any part of Hadoop may read a key outside the prefix, so only a queue's key that lost its prefix is judged."""
    for key in survey.tree.spec.other:
        head, found, rest = key.partition(keys.ROOT + ".")
        meant = keys.PREFIX + found + rest
        if not found or key in survey.variables or key not in survey.raw:
            continue
        if _is_real(survey, parse_key(meant, survey.queues)) and (not head or spelling.is_near_miss(head, keys.PREFIX)):
            message = f"YARN never reads {key}, since a queue's keys start with {keys.PREFIX}{keys.ROOT}."
            fix = fixes.rename_keys(survey.tree, "Correct the prefix", {key: meant})
            yield DraftWarning("incomplete-path", message, survey.queue_of(found + rest), key, fix, head)


def _is_real(survey: TreeFacts, entry: ParsedKey | None) -> bool:
    """Whether a template reaches any queue is judged with the templates."""
    if entry is None:
        return False
    return not entry.path or survey.may_exist(entry.path) or bool(entry.template and _is_template_path(entry.path))


def _is_template_path(path: str) -> bool:
    return path.partition(".")[0] in (keys.ROOT, "*") and not _is_path(path)


def _is_path(path: str) -> bool:
    parts = path.split(".")
    return not any(part in ("", "*") or ("-" in part and part in _STRUCTURE) for part in parts)


def _meant(survey: TreeFacts, key: str, *, listed_only: bool = False) -> str | None:
    _, path, name = keys.locate_key(key, survey.queues)
    for spelt in spelling.corrections(name, on_queue=bool(path)):
        entry = parse_key(key.removesuffix(name) + spelt, survey.queues)
        if entry is None or entry.key == key or not _is_real(survey, entry):
            continue
        if not listed_only or entry.path == path or (entry.template and entry.template not in key):
            return entry.key
    return None


def _unknown(survey: TreeFacts, key: str, meant: str | None) -> Iterator[DraftWarning]:
    tree = survey.tree
    _, path, name = keys.locate_key(key, survey.queues)
    if _is_plug_in_option(survey, key):
        return
    message, fix, cause = f"YARN never reads {name}.", None, name
    if not meant and path and GLOBAL_PROPERTIES.rows(name):
        message = f"YARN never reads {name} on a queue. It is scheduler-wide: {keys.PREFIX}{name}."
        if path == keys.ROOT:
            fix = fixes.rename_keys(tree, "Make it scheduler-wide", {key: keys.PREFIX + name})
    elif not path and find_queue_property(name)[1]:
        message = f"{name} has no scheduler-wide form, so no queue gets {quoted(survey.raw[key])}. Set it on queues."
    elif meant:
        real = keys.locate_key(meant, survey.queues)[2]
        message += f" The real name is {real}{_meanwhile(survey, key, meant)}."
        fix = fixes.rename_keys(tree, f"Rename to {real}", {key: meant})
        if _list_owner(survey, meant) and meant not in survey.raw:
            names = keys.child_names(survey.raw[key])
            message += f" Until then {format_list(names)} {'does' if len(names) == 1 else 'do'} not exist."
            fix = fixes.set_children(tree, f"Rename to {real}", path, names, remove=key)
    elif "*" in name.split("."):
        message += " A * in a path works only before a v2 template."
    else:
        fix, cause = fixes.change_keys(tree, "Remove it", remove=[key]), ""
    yield DraftWarning("unread-key", message, path, key, fix, cause)


def _is_plug_in_option(survey: TreeFacts, key: str) -> bool:
    """An ordering policy gets every key below its own, and a site's class may read any of them."""
    head, found, _ = key.rpartition(".ordering-policy.")
    return bool(found) and is_custom_class(survey.tree.text(head + found[:-1]).strip())


def _meanwhile(survey: TreeFacts, key: str, meant: str) -> str:
    entry, wanted = parse_key(meant, survey.queues), quoted(survey.raw[key])
    if meant in survey.raw:
        return f", which is set to {quoted(survey.raw[meant])}"
    queue = survey.queues.get(entry.path) if entry and not entry.template and not entry.label else None
    if entry and queue and any(queue.is_in_scope(row.on) for row in survey.tree.rows.get(entry.name, ())):
        actual = queue.value(entry.name)
        if not actual.assumed and actual.text != survey.raw[key] and not entry.name.startswith("acl_"):
            return f"; as it is, {queue.path} has {actual.text}, not {wanted}"
    return ""


def _first_missing(survey: TreeFacts, path: str) -> str:
    above = survey.queue_of(path)
    return ".".join(path.split(".")[: above.count(".") + 2 if above else 1])
