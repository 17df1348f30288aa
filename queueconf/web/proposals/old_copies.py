"""Keeps an uploaded file that is older than it seems from undoing what was published."""

from collections.abc import Iterator, Sequence

from queueconf.core import wording
from queueconf.core.authored import authored_differences
from queueconf.core.compose import Composition
from queueconf.core.diff import differences
from queueconf.core.edits import Edit, SetValue, UnsetValue, apply_edits
from queueconf.core.spec import Spec
from queueconf.core.wording import subject
from queueconf.core.words import listing
from queueconf.web.changes.models import Change
from queueconf.web.clusters.models import Revision
from queueconf.web.refusals import Refused

# Each can cost the reading of a whole spec.
REVISIONS_SEARCHED = 10
REVISIONS_CLEARED = 100


class BaseNeeded(Refused):
    """What an upload means depends on the revision that it started from."""


def refuse_if_it_may_undo(latest: Revision, edits: Sequence[Edit]) -> None:
    """A file cannot show whether its author changed a thing back, or never saw it change.

    So without a base, it may differ from the latest revision only in what every revision has alike.
    """
    newer, spec = latest, latest.content.spec
    if not (touched := _touched(spec, apply_edits(spec, edits))):
        return
    advice = f"Say which revision the file started as a copy of. If that is the latest, say {latest}."
    for older in latest.cluster.revisions.filter(number__lt=latest.number).order_by("-number")[:REVISIONS_CLEARED]:
        # Not through its content, which would push what is in use out of the cache.
        before = Spec.from_json(older.spec_json)
        published = _touched(before, spec)
        if both := [each for each in touched if each in published]:
            raise BaseNeeded(f"This may undo {newer}, “{newer.title}”: both change {listing(both)}. {advice}")
        newer, spec = older, before
    if newer.number > 1:
        raise BaseNeeded(f"There are too many revisions to tell whether this would undo one. {advice}")


def _touched(old: Spec, new: Spec) -> dict[str, None]:
    """What differs, as it is written or as the scheduler gets it. Two queues can be added without touching."""
    had, has = old.children(), new.children()
    found = [path for path in old.queues | new.queues if (path in old.queues) != (path in new.queues)]
    for parent in had.keys() & has.keys():
        common = set(had[parent]) & set(has[parent])
        if [name for name in had[parent] if name in common] != [name for name in has[parent] if name in common]:
            found.append(f"the order of {wording.children_of(parent)}")
    # A reading of the cluster is nobody's copy.
    ignored = {wording.LIVE, wording.USAGE, *map(wording.children_of, had | has)}
    for pair in ((Composition(old).plain, Composition(new).plain), (old, new)):
        found += [each.subject for each in authored_differences(*pair) if each.subject not in ignored]
    if old.files != new.files:
        found.append(wording.LAYOUT)
    return dict.fromkeys(found)


def signs_of_an_old_copy(draft: Change) -> Iterator[str]:
    """For a file that seems older than the revision that it was said to start from."""
    copies = draft.cluster.revisions.filter(digest=draft.digest, number__lt=draft.base.number)
    if same := copies.order_by("number").last():
        yield (
            f"This is {same} again, so it takes back all that was published since. If the file is an older copy, "
            "discard this draft."
        )
        return
    now = {each.address: each.after for each in differences(draft.base.content.spec, draft.content.spec)}
    earlier = draft.cluster.changes.filter(revision__number__lte=draft.base.number).order_by("-revision__number")
    for change in earlier[:REVISIONS_SEARCHED]:
        edited = dict.fromkeys(each.at for each in change.edits if isinstance(each, SetValue | UnsetValue))
        if undone := [subject(at) for at in edited if at in now and change.base.content.spec.text_at(at) == now[at]]:
            yield (
                f"This puts {listing(undone)} back to how it was before {change.revision}. If the file is an older "
                "copy, discard this draft and upload it again with the revision that it started from."
            )
            return
