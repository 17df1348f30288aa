"""Warns of real keys in a place where YARN does not read them: the wrong kind of queue, file or version."""

from collections.abc import Iterator

from queueconf.core.results.provenance import format_value
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.check import fixes
from queueconf.schedulers.yarn.resolve.key_parser import ParsedKey
from queueconf.schedulers.yarn.resolve.lookup import parsed_default
from queueconf.schedulers.yarn.resolve.property_row import Property, QueueKind, QueueScope
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE
from queueconf.schedulers.yarn.values.types import is_custom_class, quoted
from queueconf.schedulers.yarn.warn.common.base import (
    DraftWarning,
    OwnedKeys,
    TreeFacts,
    for_each_owner,
    for_each_queue,
    static_subtree,
)


@for_each_owner
def keys_of_other_versions(facts: TreeFacts, owned: OwnedKeys) -> Iterator[DraftWarning]:
    version = facts.tree.spec.version
    for entry in owned.entries:
        if entry.row_in(version) is None:
            what = "v2 templates" if entry.template.startswith(keys.V2) else entry.rows[0].name
            what = what if entry.path else f"a scheduler-wide {what}"
            message = (
                f"Hadoop {version} does not have {what}, so {quoted(facts.raw[entry.key])} has no effect. "
                f"It is read by {' and '.join(entry.versions)}."
            )
            cause = keys.V2 if keys.V2 in entry.key else what
            yield DraftWarning("not-in-this-version", message, facts.static_path(entry.path), entry.key, cause=cause)


def site_only_keys(facts: TreeFacts) -> Iterator[DraftWarning]:
    tree = facts.tree
    for key, text in tree.spec.other.items():
        if (row := SCHEDULER_WIDE.get(key)) and row.site_only and key.startswith("yarn."):
            actual = tree.settings.value(key)
            if key in facts.variables or (not actual.assumed and facts.parsed(key, row) == actual.value):
                continue
            instead = "" if actual.assumed else f", and so uses {actual.text}, not {quoted(text)}"
            message = f"The ResourceManager takes {key} from {keys.SITE_FILE} only{instead}. Move it there."
            yield DraftWarning("site-only-key", message, key=key)


@for_each_queue
def keys_on_wrong_kind_of_queue(facts: TreeFacts, queue: YarnQueue) -> Iterator[DraftWarning]:
    version = facts.tree.spec.version
    for entry in facts.keys_of(queue.path).in_use:
        if entry.path != queue.path or entry.template or entry.rows[0].on is QueueScope.ALL:
            continue
        rows = [row for row in entry.rows if version in row.versions]
        if any(_is_read_on(queue, row) for row in rows) or _needs_no_warning(facts, entry, rows[0]):
            continue
        if rows[0].on is QueueScope.LEAVES:
            yield from _leaf_key_on_parent(facts, queue, entry)
        else:
            message = (
                f"YARN reads {entry.name} only on {rows[0].on}, "
                f"so {quoted(facts.raw[entry.key])} does nothing for {queue.path}."
            )
            if rows[0].on is QueueScope.V2_CHILDREN:
                message += f" For the queues that it creates, set it under {keys.V2}template."
            fix = None if queue.creates_queues else fixes.change_keys(facts.tree, "Remove it", remove=[entry.key])
            yield DraftWarning("wrong-kind-of-queue", message, queue.path, entry.key, fix, entry.name)


def _is_read_on(queue: YarnQueue, row: Property) -> bool:
    if row.on is QueueScope.FAIR_LEAVES and queue.is_leaf and is_custom_class(queue.get("ordering-policy")):
        return True
    # A plan hands some of a leaf's keys to its reservations.
    return queue.is_in_scope(row.on) or (row.on is QueueScope.LEAVES and queue.kind is QueueKind.PLAN)


def _needs_no_warning(facts: TreeFacts, entry: ParsedKey, row: Property) -> bool:
    """True for a default, which generated files spell out everywhere, and for a value that is an error already."""
    value = facts.parsed(entry.key, row, entry.label)
    if value is None:
        return bool(row.parsed_on and facts.queues[entry.path].is_in_scope(row.parsed_on)) or (
            java.trim(facts.raw[entry.key]) == "-1"
        )
    if keys.PREFIX + row.name in facts.raw:
        return bool(value == facts.parsed(keys.PREFIX + row.name, row))
    return bool(value == parsed_default(row, row.default, facts.tree.parse_context))


def _leaf_key_on_parent(facts: TreeFacts, parent: YarnQueue, entry: ParsedKey) -> Iterator[DraftWarning]:
    below = list(static_subtree(parent))
    leaves = [queue for queue in below if queue.is_leaf and queue.key(entry.name) not in facts.raw]
    creates = any(queue.creates_queues for queue in below)
    if not leaves and not creates:
        return
    text = facts.raw[entry.key]
    message = f"YARN reads {entry.name} only on leaves, and they do not inherit {quoted(text)} from {parent.path}."
    fix = None
    if leaves:
        message += f" That leaves out {format_list([leaf.path for leaf in leaves])}."
        if entry.name in facts.tree.rows and not (first := leaves[0].value(entry.name)).assumed:
            message += f" {'It' if len(leaves) == 1 else 'The first'} has {format_value(first.value)}."
    if creates:
        message += " Dynamic leaves take it from a template."
    elif entry.name != "maximum-applications" and not entry.label:
        # A parent's application count is not moved, since a copy on each leaf would allow more in total.
        put = {leaf.key(entry.name): text for leaf in leaves}
        renamed = {entry.key: leaves[0].key(entry.name)} if leaves else {}
        fix = fixes.change_keys(facts.tree, "Move it to the leaves", put=put, remove=[entry.key], renamed=renamed)
    yield DraftWarning("wrong-kind-of-queue", message, parent.path, entry.key, fix, entry.name)
