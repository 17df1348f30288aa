"""Turns a whole configuration into edits of the spec that it came from."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from queueconf.core.changes.derived_edits import content_edits, move_edits
from queueconf.core.changes.merge.cluster_settings import repoint_scenario, repoint_waiver
from queueconf.core.changes.move_detection import detect_moves, paths_after_moves, removed_and_added, validate_moves
from queueconf.core.changes.native_files import with_layout_of
from queueconf.core.changes.reimport import ReimportedSpec, restore_presets
from queueconf.core.edits import Edit, apply_edits
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import Spec
from queueconf.core.spec.renames import RenameLookup
from queueconf.core.text.words import format_list


class UploadEdits(NamedTuple):
    # In the form to store.
    edits: list[Edit]
    notes: list[str]
    # The subtrees that match, and that the edits remove and add all the same.
    possible_moves: dict[str, str]


def edits_for_upload(
    scheduler: Scheduler,
    base: Spec,
    wanted: ReimportedSpec,
    moves: Mapping[str, str],
    *,
    layout: Spec | None = None,
    is_whole_spec: bool = False,
) -> UploadEdits:
    """`moves` gives the new path of each subtree that is known to have moved. `layout` holds the files to export with.

    A whole spec, unlike a scheduler's file, says for itself where presets, waivers and scenarios belong.
    """
    spec, notes = wanted
    new_paths, edits, moved = {}, [], base
    if moves:
        validate_moves(base, spec, moves)
        new_paths = paths_after_moves(base, spec, moves)
        edits = move_edits(base, spec, new_paths)
        moved = apply_edits(base, edits)
        if not is_whole_spec:
            spec, more = restore_presets(moved, spec, [now for path, now in new_paths.items() if path != now])
            spec, notes = _with_mentions_moved(scheduler, spec, new_paths), [*notes, *more]
    spec = with_layout_of(scheduler, spec, moved, {})
    # The base's files stay if they come out the same, so that an edit of values is stored as just that.
    if layout and scheduler.write(brought := with_layout_of(scheduler, spec, layout, {})) != scheduler.write(spec):
        spec = brought
    left = detect_moves(base, spec, moves)
    notes = [*notes, *_replacements(base, spec, moves, left, scheduler.noun)]
    return UploadEdits(edits + content_edits(moved, spec), notes, left)


def describe_moves(moves: Mapping[str, str]) -> list[str]:
    return [f"{path} → {now}" for path, now in moves.items()]


def _with_mentions_moved(scheduler: Scheduler, spec: Spec, new_paths: Mapping[str, str]) -> Spec:
    follow = RenameLookup(new_paths, {}, spec.paths).queue_now
    waivers = (repoint_waiver(scheduler, each, follow) for each in spec.waivers)
    return spec.model_copy(
        update={
            "waivers": tuple({each.subject: each for each in waivers}.values()),
            "scenarios": tuple(repoint_scenario(each, follow) for each in spec.scenarios),
        }
    )


def _replacements(base: Spec, spec: Spec, moves: Mapping[str, str], left: dict[str, str], noun: str) -> Iterator[str]:
    removed, added = removed_and_added(base, spec, moves)
    if left:
        yield f"These match, but are not treated as moves, so owners do not follow: {format_list(describe_moves(left))}."
    elif removed and added:
        yield (
            f"This removes {format_list(removed)} and adds {format_list(added)}, so owners and presets do not follow. If a "
            f"{noun} was renamed or moved, do that on the {noun.capitalize()}s page first."
        )
