"""Lists the values that an action set, by comparing the content before and after it, so no route can leave one out."""

from typing import NamedTuple

from queueconf.core.authored import Authored, authored_differences, of_key
from queueconf.core.compose import Composition
from queueconf.core.diff import differences
from queueconf.core.scheduler import Scheduler
from queueconf.core.secret_text import is_secret, masked
from queueconf.core.spec import Section, Spec
from queueconf.schedulers.registry import scheduler_for

HIDDEN = "(hidden: it may be a secret)"


class LoggedValue(NamedTuple):
    """The fields of a `Value`."""

    subject: str
    key: str
    before: str | None
    after: str | None
    is_derived: bool = False


def values_between(old: Composition | None, new: Composition) -> list[LoggedValue]:
    """What was written, then the keys that presets and variables set because of it. `old` is None for an import."""
    scheduler, spec = scheduler_for(new.spec), new.spec
    old = old or Composition(Spec(format=1, scheduler=spec.scheduler, version=spec.version, separator=spec.separator))
    written = authored_differences(old.spec, spec)
    known = set(written)
    derived = [each for each in map(of_key, differences(old.plain, new.plain)) if each not in known]
    return [
        *(as_value(scheduler, each) for each in written),
        *(as_value(scheduler, each, is_derived=True) for each in derived),
    ]


def as_value(scheduler: Scheduler, difference: Authored, *, is_derived: bool = False) -> LoggedValue:
    key = scheduler.key(difference.address) if difference.address else ""
    before, after = (_storable(difference, text) for text in (difference.before, difference.after))
    return LoggedValue(difference.subject, key, before, after, is_derived)


def _storable(difference: Authored, text: str | None) -> str | None:
    """New input is refused if it holds a secret, but an old revision may have one, and a rollback sets it again."""
    if text is None:
        return None
    return HIDDEN if is_secret(_name(difference), text) or masked(text) != text else text


def _name(difference: Authored) -> str:
    """Without the name of a queue, a label or a user, which may well be "secret"."""
    if (address := difference.address) is None:
        name, is_named, _ = difference.subject.partition(" in the ")
        return name if is_named else ""
    return address.name if address.section in (Section.SITE, Section.OTHER) else address.name.rpartition(".")[2]
