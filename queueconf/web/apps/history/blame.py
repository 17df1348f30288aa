"""Which change last set a text.

The edits only tell which changes may have. For each of those, newest first, the spec before it decides, so a change
that set a text and then set it back is passed over, and the specs of all other revisions are never read. Within
a change that several people edited, its steps tell in the same way who set the text.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import accumulate
from typing import NamedTuple

from django.db.models import Count, Value
from django.db.models.functions import Coalesce

from queueconf.core.edits import apply_edits, edits_from_json
from queueconf.core.spec.model import Spec
from queueconf.core.spec.paths import PathStyle
from queueconf.evaluation.cache import Cache
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.models import Cluster, Revision
from queueconf.web.apps.history.places import Place, Reach, text_at


class Attribution(NamedTuple):
    # None for a change that is not published.
    revision: int | None
    # None for the first revision.
    change: int | None
    title: str
    # Who set the text, be that the change's author or a colleague.
    author: str
    at: datetime

    @property
    def revision_at(self) -> str:
        return Revision(number=self.revision).at if self.revision else ""


class _Write(NamedTuple):
    place: Place
    # Of the revision or the step that set its text.
    number: int
    # What the place was called then.
    name: Place


_ledgers: Cache[dict[int, Reach]] = Cache(capacity=20_000, weigh=lambda reaches: max(200, len(reaches)))
_answers: Cache[dict[Place, Attribution]] = Cache(capacity=50_000, weigh=lambda credits: max(100, len(credits)))


def blame_in_revision(revision: Revision, places: Collection[Place]) -> dict[Place, Attribution]:
    """For places that hold a text there."""
    if not places:
        return {}
    key = revision.pk, revision.published_at, frozenset(places)
    return _answers.get(key, lambda: _credits(revision.cluster, list(_walk_back(revision, places))))


def blame_in_change(change: Change, places: Collection[Place]) -> dict[Place, Attribution]:
    if change.revision:
        return blame_in_revision(change.revision, places)
    spec, base = change.content.spec, change.base.content.spec
    reach = Reach(change.edits, spec.paths)
    kept = {
        place: was for place in places if (was := reach.before(place)) and text_at(base, was) == text_at(spec, place)
    }
    earlier = blame_in_revision(change.base, set(kept.values()))
    setters = _setters(change, [place for place in places if place not in kept])
    own = {
        place: Attribution(None, change.number, change.title, name, change.updated_at)
        for place, name in setters.items()
    }
    return own | {place: earlier[was] for place, was in kept.items()}


def _setters(change: Change, places: Collection[Place]) -> dict[Place, str]:
    """For places whose text the change left different."""
    authors = [change.author_of_step(index) for index in range(len(change.step_sizes))]
    if len(set(authors)) < 2 or not places:
        return dict.fromkeys(places, authors[0] if authors else str(change.author))
    steps = change.steps
    specs = list(accumulate(steps, apply_edits, initial=_stored_spec(change.cluster, change.base.number)))
    reaches = ((index, Reach(steps[index], specs[0].paths)) for index in reversed(range(1, len(steps))))
    found = _last_writes(specs[-1], places, reaches, specs.__getitem__, 0)
    return {place: authors[index] for place, index, _ in found}


def _walk_back(revision: Revision, places: Collection[Place]) -> Iterator[_Write]:
    cluster, spec = revision.cluster, revision.content.spec
    ledger = _ledger(cluster, spec.paths)
    reaches = ((number, ledger[number]) for number in range(revision.number, 1, -1))
    return _last_writes(spec, places, reaches, lambda number: _stored_spec(cluster, number - 1), 1)


def _last_writes(
    spec: Spec,
    places: Collection[Place],
    newest_first: Iterable[tuple[int, Reach]],
    spec_before: Callable[[int], Spec],
    first: int,
) -> Iterator[_Write]:
    """Goes back through revisions or steps. What none of them set is credited to `first`."""
    # What each place that is still to be credited was called at that time.
    called = {place: place for place in places}
    for number, reach in newest_first:
        if suspects := {place: name for place, name in called.items() if reach.covers(name)}:
            before = spec_before(number)
            for place, name in suspects.items():
                if (was := reach.before(name)) and text_at(before, was) == text_at(spec, place):
                    called[place] = was
                else:
                    del called[place]
                    yield _Write(place, number, name)
    yield from (_Write(place, first, name) for place, name in called.items())


def _stored_spec(cluster: Cluster, number: int) -> Spec:
    """Not through Revision.content, which would resolve it and crowd out the contents that pages are using."""
    return Spec.from_json(cluster.revisions.values_list("spec_json", flat=True).get(number=number))


def _ledger(cluster: Cluster, paths: PathStyle) -> dict[int, Reach]:
    """By revision. It reads no column that follows a spec in its row, since SQLite would read through the spec."""
    latest = cluster.revisions.latest("number")
    rows = cluster.changes.filter(revision__isnull=False).values_list("revision__number", "edits_json")
    return _ledgers.get(
        (latest.pk, latest.published_at),
        lambda: {number: Reach(edits_from_json(text), paths) for number, text in rows.iterator(chunk_size=100)},
    )


def _credits(cluster: Cluster, writes: Sequence[_Write]) -> dict[Place, Attribution]:
    author = Coalesce("change__author__username", "published_by__username", Value(""))
    revisions = cluster.revisions.filter(number__in={each.number for each in writes})
    columns = "number", "change__number", "title", author, "published_at"
    credits: dict[Place, Attribution] = {}
    for *fields, editors in revisions.values_list(*columns, Count("change__editors")):
        credit = Attribution(*fields)
        own = [each for each in writes if each.number == credit.revision]
        setters = {}
        if editors > 1:
            setters = _setters(cluster.changes.get(number=credit.change or 0), [each.name for each in own])
        credits |= {each.place: credit._replace(author=setters.get(each.name, credit.author)) for each in own}
    return credits
