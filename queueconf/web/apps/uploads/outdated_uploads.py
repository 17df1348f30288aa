"""Keeps an uploaded file that is older than it seems from undoing what was published."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from queueconf.core.changes.diff import key_differences
from queueconf.core.changes.readable_diff import spec_differences
from queueconf.core.compose import Composition
from queueconf.core.edits import Edit, apply_edits, phrases
from queueconf.core.spec.model import Section, Spec
from queueconf.core.text.words import format_list
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.models import Revision
from queueconf.web.common.refusals import Refused

# Each can cost the reading of a whole spec.
REVISIONS_SEARCHED = 10
REVISIONS_COMPARED = 100


class BaseNeeded(Refused):
    """What an upload means depends on the revision that it started from."""


def refuse_if_it_may_undo(latest: Revision, edits: Sequence[Edit]) -> None:
    """A file cannot show whether its author changed a thing back, or never saw it change.

    So without a base, it may differ from the latest revision only in what every revision has alike.
    """
    current, uploaded = Composition(latest.content.spec), Composition(apply_edits(latest.content.spec, edits))
    touched = _touched(current, uploaded)
    if not touched:
        return
    doubt = ""
    distances = {latest.number: _distance(current.plain, uploaded.plain)}
    for (newer, after), (older, before) in pairwise(_history(latest)):
        distances[older.number] = _distance(before.plain, uploaded.plain)
        published = {} if doubt else _touched(before, after)
        if both := [each for each in touched if each in published]:
            # A change that nobody named is called after what it edits.
            title = "" if newer.title.startswith(tuple(both)) else f" “{newer.title}”,"
            doubt = f"This may undo {newer},{title} which also changed {format_list(both)}."
    if not doubt and latest.number <= REVISIONS_COMPARED:
        return
    doubt = doubt or "There are too many revisions to tell whether this would undo one."
    advice = "Say which revision the file started as a copy of."
    # Of two that are as close, the older is the safer base. The latest is never suggested, since it is the unsafe one.
    closest = min(sorted(distances), key=distances.__getitem__)
    if closest < latest.number:
        advice += f" Its values are closest to those of revision {closest}."
    raise BaseNeeded(f"{doubt} {advice}")


def _distance(one: Spec, other: Spec) -> int:
    keys = [each for each in key_differences(one, other) if each.address.section is not Section.SITE]
    return len(keys) + len(one.queues.keys() ^ other.queues.keys())


def _history(latest: Revision) -> Iterator[tuple[Revision, Composition]]:
    """Newest first. Not through each one's content, which would push what is in use out of the cache."""
    revisions = latest.cluster.revisions.filter(number__lte=latest.number).order_by("-number")
    for each in revisions[:REVISIONS_COMPARED]:
        # Reading the field through the revision would keep its text for as long as the query's results.
        yield each, Composition(Spec.from_json(revisions.values_list("spec_json", flat=True).get(pk=each.pk)))


def _touched(before: Composition, after: Composition) -> dict[str, None]:
    """What differs, as it is written or as the scheduler gets it. Two queues can be added without touching."""
    old, new = before.spec, after.spec
    had, has = old.children(), new.children()
    found = [path for path in old.queues | new.queues if (path in old.queues) != (path in new.queues)]
    for parent in had.keys() & has.keys():
        common = set(had[parent]) & set(has[parent])
        if [name for name in had[parent] if name in common] != [name for name in has[parent] if name in common]:
            found.append(f"the order of {phrases.children_of(parent)}")
    # A reading of the cluster is nobody's copy.
    ignored = {phrases.LIVE, phrases.USAGE, *map(phrases.children_of, had | has)}
    for pair in ((before.plain, after.plain), (old, new)):
        found += [each.subject for each in spec_differences(*pair) if each.subject not in ignored]
    if old.files != new.files:
        found.append(phrases.LAYOUT)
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
    now = {each.address: each.after for each in key_differences(draft.base.content.spec, draft.content.spec)}
    for (newer, after), (_, before) in islice(pairwise(_history(draft.base)), REVISIONS_SEARCHED):
        published = (each for each in key_differences(before.spec, after.spec) if each.address in now)
        if undone := [phrases.key_named(each.address) for each in published if each.before == now[each.address]]:
            yield (
                f"This puts {format_list(undone)} back to how it was before {newer}. If the file is an older "
                "copy, discard this draft and upload it again with the revision that it started from."
            )
            return
