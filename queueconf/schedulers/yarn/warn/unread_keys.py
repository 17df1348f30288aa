"""Warns of keys that YARN never reads, for a typo or because their queue does not exist, and guesses what was meant."""

from collections.abc import Iterator, Mapping

from queueconf.core.text.words import format_count, format_list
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
from queueconf.schedulers.yarn.warn.common.base import DraftWarning, OwnedKeys, TreeFacts, for_each_owner

_PROPERTY_WORDS = {*QUEUE_PROPERTIES.words, *GLOBAL_PROPERTIES.words, keys.V1_TEMPLATE}


def unread_scheduler_keys(facts: TreeFacts) -> Iterator[DraftWarning]:
    strays: dict[str, list[ParsedKey]] = {}
    refused = {error.key for error in cluster.check_label_keys(facts.tree)}
    # The queues that a list names, though YARN does not read the list or splits it otherwise.
    orphans = set(wrong_separators.paths_missing_commas(facts))
    suspects = _suspect_keys(facts)
    for key in (key for key in suspects if isinstance(key, str) and key not in refused):
        meant = _guess_key(facts, key) or _meant_queues_key(facts, key)
        if meant and (parent := _list_owner(facts, meant)):
            orphans.update(f"{parent}.{name}" for name in keys.child_names(facts.raw[key]))
        yield from _unread_key_warning(facts, key, meant)
    for entry in suspects:
        if isinstance(entry, str) or _first_missing(facts, entry.path) in orphans:
            continue
        # Even where a dynamic queue could have this path, nobody names one `templte`.
        if meant := _guess_key(facts, entry.key, listed_only=True):
            yield from _unread_key_warning(facts, entry.key, meant)
        elif _could_be_read(facts, entry):
            continue
        elif _is_plain_path(entry.path):
            strays.setdefault(_first_missing(facts, entry.path), []).append(entry)
        else:
            yield from _unread_key_warning(facts, entry.key, None)
    # With no list at all, every queue is unlisted, and the error says so.
    if strays and (facts.tree.root.child_names or facts.tree.root.creates_queues):
        yield from _missing_queues(facts, strays)


@for_each_owner
def _suspect_keys(facts: TreeFacts, owned: OwnedKeys) -> Iterator[str | ParsedKey]:
    """Yields the keys that end in no real property, and then those of a queue that is not static."""
    yield from owned.unparsed
    yield from (entry for entry in owned.entries if entry.path and entry.path not in facts.queues)


def _meant_queues_key(facts: TreeFacts, key: str) -> str | None:
    """Returns the missing `queues` key, if this key's value lists just the queues that have a capacity there."""
    _, path, _ = keys.locate_key(key, facts.queues)
    names, meant = keys.child_names(facts.raw[key]), keys.queue_key(path, "queues")
    has_capacities = all(keys.queue_key(f"{path}.{name}", "capacity") in facts.raw for name in names)
    return meant if path and names and meant not in facts.raw and has_capacities else None


def _list_owner(facts: TreeFacts, key: str) -> str:
    """Returns the path of the static queue whose list of children this key is, or ""."""
    _, path, name = keys.locate_key(key, facts.queues)
    return path if name == "queues" else ""


def keys_without_prefix(facts: TreeFacts) -> Iterator[DraftWarning]:
    """Any part of Hadoop may read a key outside the prefix, so only a queue's key that lost its prefix is reported."""
    for key in facts.tree.spec.other:
        head, found, rest = key.partition(keys.ROOT + ".")
        meant = keys.PREFIX + found + rest
        if not found or key in facts.variables or key not in facts.raw:
            continue
        if _could_be_read(facts, parse_key(meant, facts.queues)) and (
            not head or spelling.is_near_miss(head, keys.PREFIX)
        ):
            message = f"YARN never reads {key}, since a queue's keys start with {keys.PREFIX}{keys.ROOT}."
            fix = fixes.rename_keys(facts.tree, "Correct the prefix", {key: meant})
            yield DraftWarning("incomplete-path", message, facts.static_path(found + rest), key, fix, head)


def _could_be_read(facts: TreeFacts, entry: ParsedKey | None) -> bool:
    """Whether the key's queue can exist. Whether a template applies to any queue is left to unused_templates.py."""
    if entry is None:
        return False
    is_template_path = entry.path.partition(".")[0] in (keys.ROOT, "*") and not _is_plain_path(entry.path)
    return not entry.path or facts.may_exist(entry.path) or bool(entry.template and is_template_path)


def _is_plain_path(path: str) -> bool:
    return not any(part in ("", "*") or ("-" in part and part in _PROPERTY_WORDS) for part in path.split("."))


def _guess_key(facts: TreeFacts, key: str, *, listed_only: bool = False) -> str | None:
    """Returns the real key that this one is a typo of, or None. `listed_only` rules out dynamic queues' keys."""
    _, path, name = keys.locate_key(key, facts.queues)
    for spelt in spelling.corrections(name, on_queue=bool(path)):
        entry = parse_key(key.removesuffix(name) + spelt, facts.queues)
        if entry is None or entry.key == key or not _could_be_read(facts, entry):
            continue
        if not listed_only or entry.path == path or (entry.template and entry.template not in key):
            return entry.key
    return None


def _unread_key_warning(facts: TreeFacts, key: str, meant: str | None) -> Iterator[DraftWarning]:
    tree = facts.tree
    _, path, name = keys.locate_key(key, facts.queues)
    if _is_plug_in_option(facts, key):
        return
    message, fix, cause = f"YARN never reads {name}.", None, name
    if not meant and path and GLOBAL_PROPERTIES.rows(name):
        message = f"YARN never reads {name} on a queue. It is scheduler-wide: {keys.PREFIX}{name}."
        if path == keys.ROOT:
            fix = fixes.rename_keys(tree, "Make it scheduler-wide", {key: keys.PREFIX + name})
    elif not path and find_queue_property(name)[1]:
        message = f"{name} has no scheduler-wide form, so no queue gets {quoted(facts.raw[key])}. Set it on queues."
    elif meant:
        real = keys.locate_key(meant, facts.queues)[2]
        message += f" The real name is {real}{_describe_actual_value(facts, key, meant)}."
        fix = fixes.rename_keys(tree, f"Rename to {real}", {key: meant})
        if _list_owner(facts, meant) and meant not in facts.raw:
            names = keys.child_names(facts.raw[key])
            message += f" Until then {format_list(names)} {'does' if len(names) == 1 else 'do'} not exist."
            fix = fixes.set_children(tree, f"Rename to {real}", path, names, remove=key)
    elif "*" in name.split("."):
        message += " A * in a path works only before a v2 template."
    else:
        fix, cause = fixes.change_keys(tree, "Remove it", remove=[key]), ""
    yield DraftWarning("unread-key", message, path, key, fix, cause)


def _is_plug_in_option(facts: TreeFacts, key: str) -> bool:
    """An ordering policy gets every key below its own, and a site's class may read any of them."""
    head, found, _ = key.rpartition(".ordering-policy.")
    return bool(found) and is_custom_class(facts.tree.text(head + found[:-1]).strip())


def _describe_actual_value(facts: TreeFacts, key: str, meant: str) -> str:
    entry, wanted = parse_key(meant, facts.queues), quoted(facts.raw[key])
    if meant in facts.raw:
        return f", which is set to {quoted(facts.raw[meant])}"
    queue = facts.queues.get(entry.path) if entry and not entry.template and not entry.label else None
    if entry and queue and any(queue.is_in_scope(row.on) for row in facts.tree.rows.get(entry.name, ())):
        actual = queue.value(entry.name)
        if not actual.assumed and actual.text != facts.raw[key] and not entry.name.startswith("acl_"):
            return f"; as it is, {queue.path} has {actual.text}, not {wanted}"
    return ""


def _first_missing(facts: TreeFacts, path: str) -> str:
    """Returns the highest path on the way to `path` that is no static queue."""
    above = facts.static_path(path)
    return ".".join(path.split(".")[: above.count(".") + 2 if above else 1])


def _missing_queues(facts: TreeFacts, strays: Mapping[str, list[ParsedKey]]) -> Iterator[DraftWarning]:
    """`strays` has, for each missing queue whose parent exists, the keys at and below it."""
    guesser = _QueueGuesser(facts)
    read_lists = {keys.queue_key(path, "queues") for path in facts.queues}
    unread_lists = (text for key, text in facts.raw.items() if key.endswith(".queues") and key not in read_lists)
    awaited = {name for text in unread_lists for name in keys.child_names(text)}
    for path, entries in strays.items():
        warning = _missing_queue_warning(facts, path, entries, guesser.queue_meant(path, entries))
        # Its keys will be needed once the list that names it has the right key.
        is_awaited = warning.code == "unlisted-queue" and path.rpartition(".")[2] in awaited
        yield warning._replace(fix=None) if is_awaited else warning


class _QueueGuesser:
    """Guesses which static queue a path that does not exist was meant to be."""

    def __init__(self, facts: TreeFacts) -> None:
        self._facts = facts
        self._children: dict[str, spelling.SimilarNames] = {}

    def queue_meant(self, path: str, entries: list[ParsedKey]) -> tuple[str, str] | None:
        """Returns a warning code and the likely queue. Keys that it has already are an old queue's, and not a typo."""
        facts = self._facts
        above, _, name = path.rpartition(".")
        same_name = facts.tree.config.layout.paths_by_name.get(name, ())
        if not above and f"{keys.ROOT}.{name}" in facts.queues:
            return "incomplete-path", f"{keys.ROOT}.{name}"
        if len(same_name) == 1 and same_name[0].startswith(f"{above}." if above else ""):
            guess = "incomplete-path", same_name[0]
        else:
            if above not in self._children:
                names = facts.queues[above].child_names if above else [keys.ROOT]
                self._children[above] = spelling.SimilarNames(names)
            if (near := self._children[above].near(name)) is None:
                return None
            guess = "misspelt-queue", f"{above}.{near}" if above else near
        clashes = any(_moved_key(entry, path, guess[1]) in facts.raw for entry in entries)
        return None if above and clashes else guess


def _moved_key(entry: ParsedKey, old: str, new: str) -> str:
    return keys.PREFIX + new + entry.key.removeprefix(keys.PREFIX + old)


def _missing_queue_warning(
    facts: TreeFacts, path: str, entries: list[ParsedKey], guess: tuple[str, str] | None
) -> DraftWarning:
    tree, first = facts.tree, entries[0].key
    names = format_list([entry.key.removeprefix(keys.queue_key(path, "")) for entry in entries])
    lost = f"YARN never reads its {names}"
    if guess:
        code, meant = guess
        message = f"There is no queue {path}, so {lost}, and {meant} goes without."
        if code == "incomplete-path":
            message += f" A key needs the whole path, from {keys.ROOT}."
        fix = fixes.rename_keys(
            tree, f"Move to {meant}", {entry.key: _moved_key(entry, path, meant) for entry in entries}
        )
        return DraftWarning(code, message, meant, first, fix, "")
    if "." not in path:
        name = first.removeprefix(keys.PREFIX)
        more = f", nor {format_count(len(entries) - 1, 'other key')} under {path}" if len(entries) > 1 else ""
        message = f"YARN never reads {name}{more}. A queue's path starts with {keys.ROOT}, and none is named {path}."
        code, above = "unread-key", ""
    else:
        above = path.rpartition(".")[0]
        message = f"{path} is not in {above}.queues, so it does not exist: {lost}, and jobs sent there are rejected."
        code = "unlisted-queue"
    fix = fixes.change_keys(tree, "Remove its keys", remove=[entry.key for entry in entries])
    return DraftWarning(code, message, above, first, fix, above)
