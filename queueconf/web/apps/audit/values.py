"""Lists the values that an action set, for the audit log.

It compares the content before and after the action, and does not read the edits, so that no kind of edit is missed.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from queueconf.core.changes.diff import key_differences
from queueconf.core.changes.readable_diff import (
    SpecDifference,
    key_change,
    move_change,
    spec_differences,
    with_new_paths,
)
from queueconf.core.compose import Composition
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import Section, Spec
from queueconf.core.text.secret_text import is_secret, secret_spans
from queueconf.schedulers.registry import scheduler_for

HIDDEN = "(hidden: it may be a secret)"


class LoggedValue(NamedTuple):
    """The fields of a `Value` row, before it is stored."""

    subject: str
    key: str
    before: str | None
    after: str | None
    is_derived: bool = False


def values_between(
    old: Composition | None, new: Composition, moved: Mapping[str, str] | None = None
) -> list[LoggedValue]:
    """Returns the values that were written, then the keys that changed through presets and variables.

    `old` is None for an import. `moved` gives the new path of each queue that moved, whose values do not count as set.
    """
    scheduler, spec = scheduler_for(new.spec), new.spec
    old = old or Composition(Spec(format=1, scheduler=spec.scheduler, version=spec.version).with_paths(spec.paths))
    moved = moved or {}
    written = [*map(move_change, moved, moved.values()), *spec_differences(with_new_paths(old.spec, moved), spec)]
    known = set(written)
    in_effect = map(key_change, key_differences(with_new_paths(old.plain, moved), new.plain))
    derived = [difference for difference in in_effect if difference not in known]
    return [*to_logged_values(scheduler, written), *to_logged_values(scheduler, derived, is_derived=True)]


def to_logged_values(
    scheduler: Scheduler, differences: Iterable[SpecDifference], *, is_derived: bool = False
) -> Iterator[LoggedValue]:
    # Thousands of queues have few distinct values.
    storable = cache(_storable)
    for difference in differences:
        name, is_file = _name_for_secret_check(difference), difference.field == "files"
        before, after = (storable(name, text, is_file) for text in (difference.before, difference.after))
        yield LoggedValue(difference.subject, _scheduler_key(scheduler, difference), before, after, is_derived)


def _scheduler_key(scheduler: Scheduler, difference: SpecDifference) -> str:
    if difference.address:
        return scheduler.key(difference.address)
    if difference.field == "children":
        return scheduler.children_key(difference.queue)
    return ""


def _storable(name: str, text: str | None, is_file: bool) -> str | None:
    """Hides a secret. New input has none, but an old revision may have one, and a rollback sets it again."""
    if text is None:
        return None
    has_secret = any(secret_spans(text, is_prose=True)) if is_file else is_secret(name, text)
    # YAML can spell a null character, which PostgreSQL cannot store.
    return HIDDEN if has_secret else text.replace("\0", "\\0")


def _name_for_secret_check(difference: SpecDifference) -> str:
    """Returns the key's or variable's own name, without that of a queue, a label or a user, which may be "secret"."""
    if (address := difference.address) is None:
        return difference.name
    return address.name if address.section in (Section.SITE, Section.OTHER) else address.name.rpartition(".")[2]
