"""Turns a whole configuration into edits of the spec that it came from."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from queueconf.core.changes.kept_files import with_layout_of
from queueconf.core.changes.matching import destinations, matching_moves, unpaired, vet_moves
from queueconf.core.changes.merge.cluster import followed_scenario, followed_waiver
from queueconf.core.changes.reconcile import Reconciled, with_presets_of
from queueconf.core.changes.retracing import content_edits, moving_edits
from queueconf.core.edits import Edit, apply_edits
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import Spec
from queueconf.core.spec.renames import RenameLookup
from queueconf.core.text.words import listing


class Proposal(NamedTuple):
    # In the form to store.
    edits: list[Edit]
    notes: list[str]
    # The subtrees that match, and that the edits remove and add all the same.
    possible_moves: dict[str, str]


def proposal(
    scheduler: Scheduler,
    base: Spec,
    wanted: Reconciled,
    moves: Mapping[str, str],
    *,
    layout: Spec | None = None,
    is_whole_spec: bool = False,
) -> Proposal:
    """`moves` gives the new path of each subtree that is known to have moved. `layout` holds the files to export with.

    A whole spec, unlike a scheduler's file, says for itself where presets, waivers and scenarios belong.
    """
    spec, notes = wanted
    new_paths, edits, moved = {}, [], base
    if moves:
        vet_moves(base, spec, moves)
        new_paths = destinations(base, spec, moves)
        edits = moving_edits(base, spec, new_paths)
        moved = apply_edits(base, edits)
        if not is_whole_spec:
            spec, more = with_presets_of(moved, spec, [now for path, now in new_paths.items() if path != now])
            spec, notes = _with_mentions_moved(scheduler, spec, new_paths), [*notes, *more]
    spec = with_layout_of(scheduler, spec, moved, {})
    # The base's files stay if they come out the same, so that an edit of values is stored as just that.
    if layout and scheduler.write(brought := with_layout_of(scheduler, spec, layout, {})) != scheduler.write(spec):
        spec = brought
    left = matching_moves(base, spec, moves)
    notes = [*notes, *_replacements(base, spec, moves, left, scheduler.noun)]
    return Proposal(edits + content_edits(moved, spec), notes, left)


def in_words(moves: Mapping[str, str]) -> list[str]:
    return [f"{path} → {now}" for path, now in moves.items()]


def _with_mentions_moved(scheduler: Scheduler, spec: Spec, new_paths: Mapping[str, str]) -> Spec:
    follow = RenameLookup(new_paths, {}, spec.paths).queue_now
    waivers = (followed_waiver(scheduler, each, follow) for each in spec.waivers)
    return spec.model_copy(
        update={
            "waivers": tuple({each.subject: each for each in waivers}.values()),
            "scenarios": tuple(followed_scenario(each, follow) for each in spec.scenarios),
        }
    )


def _replacements(base: Spec, spec: Spec, moves: Mapping[str, str], left: dict[str, str], noun: str) -> Iterator[str]:
    removed, added = unpaired(base, spec, moves)
    if left:
        yield f"These match, but are not treated as moves, so owners do not follow: {listing(in_words(left))}."
    elif removed and added:
        yield (
            f"This removes {listing(removed)} and adds {listing(added)}, so owners and presets do not follow. If a "
            f"{noun} was renamed or moved, do that on the {noun.capitalize()}s page first."
        )
