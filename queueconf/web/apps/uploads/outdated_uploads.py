"""Keeps an uploaded file that is a copy of an old revision from silently undoing what was published since."""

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

# How far back `outdated_upload_warnings` and `refuse_if_it_may_undo` look. Each revision costs parsing a whole spec.
REVISIONS_SEARCHED = 10
REVISIONS_COMPARED = 100


class BaseNeeded(Refused):
    """The user must say which revision the file started from, because its meaning depends on that."""


def refuse_if_it_may_undo(latest: Revision, edits: Sequence[Edit]) -> None:
    """Refuses an upload without a base if it changes something that a published revision changed too.

    A file cannot show whether its author changed that back, or never saw it change.
    """
    current, uploaded = Composition(latest.content.spec), Composition(apply_edits(latest.content.spec, edits))
    touched = _changed_subjects(current, uploaded)
    if not touched:
        return
    doubt = ""
    distances = {latest.number: _distance(current.plain, uploaded.plain)}
    for (newer, after), (older, before) in pairwise(_newest_first(latest)):
        distances[older.number] = _distance(before.plain, uploaded.plain)
        published = {} if doubt else _changed_subjects(before, after)
        if both := [subject for subject in touched if subject in published]:
            # A change that nobody named has a title made from what it edits, which would only repeat the list.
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
    """Counts the keys and queues in which two specs differ."""
    keys = [key for key in key_differences(one, other) if key.address.section is not Section.SITE]
    return len(keys) + len(one.queues.keys() ^ other.queues.keys())


def _newest_first(latest: Revision) -> Iterator[tuple[Revision, Composition]]:
    revisions = latest.cluster.revisions.filter(number__lte=latest.number).order_by("-number")
    for revision in revisions[:REVISIONS_COMPARED]:
        yield revision, Composition(latest.cluster.read_spec(revision.number))


def _changed_subjects(before: Composition, after: Composition) -> dict[str, None]:
    """Names what differs, either as written or as the scheduler gets it, in order.

    A list of children counts only if its order changed, so that adding two different queues is no overlap.
    """
    old, new = before.spec, after.spec
    old_children, new_children = old.children(), new.children()
    found = [path for path in old.queues | new.queues if (path in old.queues) != (path in new.queues)]
    for parent in old_children.keys() & new_children.keys():
        common = set(old_children[parent]) & set(new_children[parent])
        old_order = [name for name in old_children[parent] if name in common]
        if old_order != [name for name in new_children[parent] if name in common]:
            found.append(f"the order of {phrases.children_of(parent)}")
    # The snapshot and the usage are read from the cluster, so no upload takes them back.
    ignored = ("live", "usage", "children")
    for pair in ((before.plain, after.plain), (old, new)):
        found += [difference.subject for difference in spec_differences(*pair) if difference.field not in ignored]
    if old.files != new.files:
        found.append(phrases.LAYOUT)
    return dict.fromkeys(found)


def outdated_upload_warnings(draft: Change) -> Iterator[str]:
    """Yields a warning if the draft's file seems older than the revision that it was said to start from."""
    copies = draft.cluster.revisions.filter(digest=draft.digest, number__lt=draft.base.number)
    if same := copies.order_by("number").last():
        yield (
            f"This is {same} again, so it takes back all that was published since. If the file is an older copy, "
            "discard this draft."
        )
        return
    uploaded = {key.address: key.after for key in key_differences(draft.base.content.spec, draft.content.spec)}
    for (newer, after), (_, before) in islice(pairwise(_newest_first(draft.base)), REVISIONS_SEARCHED):
        published = [key for key in key_differences(before.spec, after.spec) if key.address in uploaded]
        if undone := [phrases.key_named(key.address) for key in published if key.before == uploaded[key.address]]:
            yield (
                f"This puts {format_list(undone)} back to how it was before {newer}. If the file is an older "
                "copy, discard this draft and upload it again with the revision that it started from."
            )
            return
