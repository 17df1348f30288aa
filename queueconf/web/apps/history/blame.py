"""Finds which change last set a value, as `git blame` does for a line.

A change's edits only show that it may have set the value. For each such change, newest first, the spec before it
decides. So a change that set a value and then set it back is passed over, and no other revision's spec is read. Within
a change that several people edited, its steps show in the same way who set the value.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import datetime
from itertools import accumulate
from typing import NamedTuple

from django.db.models import Count, Value
from django.db.models.functions import Coalesce

from queueconf.core.edits import apply_edits, edits_from_json
from queueconf.core.spec.model import Spec
from queueconf.core.spec.paths import PathStyle
from queueconf.evaluation import cache
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.models import Cluster, Revision
from queueconf.web.apps.history.places import EditFootprint, Place, text_at


class Attribution(NamedTuple):
    """The change and the person that last set a value."""

    # None for a change that is not published.
    revision: int | None
    # None for the first revision.
    change: int | None
    title: str
    # Who set the value, which need not be the change's author.
    author: str
    at: datetime

    @property
    def revision_at(self) -> str:
        """Returns the part of a page's URL that selects the revision, or "" if there is none."""
        return Revision(number=self.revision).at if self.revision else ""


class _Write(NamedTuple):
    place: Place
    # The number of the revision, or the index of the step, that set its value.
    number: int
    # What the place was called then, before any later renames.
    old_place: Place


def blame_in_revision(revision: Revision, places: Collection[Place]) -> dict[Place, Attribution]:
    """Returns who last set each place. Each must have a value in the revision."""
    if not places:
        return {}
    key = "attributions", revision.pk, revision.published_at, frozenset(places)
    return cache.get(key, lambda: _attribute(revision, places), lambda found: 1000 * len(found))


def blame_in_change(change: Change, places: Collection[Place]) -> dict[Place, Attribution]:
    """Returns who last set each place: the change itself, or a revision up to its base."""
    if change.revision:
        return blame_in_revision(change.revision, places)
    spec, base = change.content.spec, change.base.content.spec
    footprint = EditFootprint(change.edits, spec.paths)
    kept = {
        place: old_place
        for place in places
        if (old_place := footprint.name_before(place)) and text_at(base, old_place) == text_at(spec, place)
    }
    earlier = blame_in_revision(change.base, set(kept.values()))
    authors = _authors_by_place(change, [place for place in places if place not in kept])
    own = {
        place: Attribution(None, change.number, change.title, name, change.updated_at)
        for place, name in authors.items()
    }
    return own | {place: earlier[old_place] for place, old_place in kept.items()}


def _authors_by_place(change: Change, places: Collection[Place]) -> dict[Place, str]:
    """Returns which of the change's editors set each place. The change must have altered them all."""
    authors = [change.author_of_step(index) for index in range(len(change.step_sizes))]
    if len(set(authors)) < 2 or not places:
        return dict.fromkeys(places, authors[0] if authors else str(change.author))
    steps = change.steps
    specs = list(accumulate(steps, apply_edits, initial=change.cluster.read_spec(change.base.number)))
    footprints = ((index, EditFootprint(steps[index], specs[0].paths)) for index in reversed(range(1, len(steps))))
    found = _last_writes(specs[-1], places, footprints, specs.__getitem__, 0)
    return {place: authors[index] for place, index, _ in found}


def _last_writes(
    spec: Spec,
    places: Collection[Place],
    newest_first: Iterable[tuple[int, EditFootprint]],
    spec_before: Callable[[int], Spec],
    first: int,
) -> Iterator[_Write]:
    """Goes back through revisions or steps to the one that set each place. What none set is attributed to `first`."""
    # For each place that is not attributed yet, what it was called at the time that the loop has reached.
    names = {place: place for place in places}
    for number, footprint in newest_first:
        if suspects := {place: name for place, name in names.items() if footprint.may_have_set(name)}:
            before = spec_before(number)
            for place, name in suspects.items():
                if (old_place := footprint.name_before(name)) and text_at(before, old_place) == text_at(spec, place):
                    names[place] = old_place
                else:
                    del names[place]
                    yield _Write(place, number, name)
    yield from (_Write(place, first, name) for place, name in names.items())


def _footprints_by_revision(cluster: Cluster, paths: PathStyle) -> dict[int, EditFootprint]:
    """Returns each published change's footprint, by the number of its revision.

    The query reads no column that follows a spec in its row, since SQLite would read through the spec to reach it.
    """
    latest = cluster.revisions.latest("number")
    rows = cluster.changes.filter(revision__isnull=False).values_list("revision__number", "edits_json")
    return cache.get(
        ("footprints", latest.pk, latest.published_at),
        lambda: {number: EditFootprint(edits_from_json(text), paths) for number, text in rows.iterator(chunk_size=100)},
        lambda footprints: 3000 * len(footprints),
    )


def _attribute(revision: Revision, places: Collection[Place]) -> dict[Place, Attribution]:
    cluster, spec = revision.cluster, revision.content.spec
    footprints = _footprints_by_revision(cluster, spec.paths)
    newest_first = ((number, footprints[number]) for number in range(revision.number, 1, -1))
    writes = list(_last_writes(spec, places, newest_first, lambda number: cluster.read_spec(number - 1), 1))

    author = Coalesce("change__author__username", "published_by__username", Value(""))
    revisions = cluster.revisions.filter(number__in={write.number for write in writes})
    columns = "number", "change__number", "title", author, "published_at"
    attributions: dict[Place, Attribution] = {}
    for *fields, editors in revisions.values_list(*columns, Count("change__editors")):
        attribution = Attribution(*fields)
        old_places = {write.place: write.old_place for write in writes if write.number == attribution.revision}
        authors = {}
        if editors > 1:
            authors = _authors_by_place(cluster.changes.get(number=attribution.change or 0), old_places.values())
        for place, old_place in old_places.items():
            attributions[place] = attribution._replace(author=authors.get(old_place, attribution.author))
    return attributions
