"""Turns an uploaded configuration into edits of the spec that it came from, to be reviewed like any change."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from queueconf.core.changes.diff import content_edits, move_edits
from queueconf.core.changes.merge.cluster_settings import repoint_scenario, repoint_waiver
from queueconf.core.changes.move_detection import detect_moves, paths_after_moves, removed_and_added, validate_moves
from queueconf.core.changes.native_files import with_layout_of
from queueconf.core.changes.reimport import restore_presets
from queueconf.core.edits import Edit, apply_edits
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.results.reimported import ReimportedSpec
from queueconf.core.spec.model import Spec
from queueconf.core.spec.renames import RenameLookup
from queueconf.core.text.words import format_list


class UploadEdits(NamedTuple):
    """The edits that an upload amounts to, ready to store, with notes for the user."""

    edits: list[Edit]
    notes: list[str]
    # Likely moves that the user has not confirmed, so that the edits remove one subtree and add another.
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
    """Returns the edits that turn `base` into the uploaded configuration, `wanted`.

    `moves` gives the new path of each subtree that is known to have moved. `layout` holds the files to export with.
    `is_whole_spec` is for a queues.yaml, which unlike a scheduler's file says for itself where presets, waivers and
    scenarios belong.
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
            spec, notes = _repoint_waivers_and_scenarios(scheduler, spec, new_paths), [*notes, *more]
    spec = with_layout_of(scheduler, spec, moved, {})
    # The base's files stay if they come out the same, so that an edit of values is stored as just that.
    if layout and scheduler.write(with_layout := with_layout_of(scheduler, spec, layout, {})) != scheduler.write(spec):
        spec = with_layout
    unconfirmed = detect_moves(base, spec, moves)
    notes = [*notes, *_notes_on_replaced_queues(base, spec, moves, unconfirmed, scheduler.noun)]
    return UploadEdits(edits + content_edits(moved, spec), notes, unconfirmed)


def describe_moves(moves: Mapping[str, str]) -> list[str]:
    return [f"{path} → {now}" for path, now in moves.items()]


def _repoint_waivers_and_scenarios(scheduler: Scheduler, spec: Spec, new_paths: Mapping[str, str]) -> Spec:
    follow = RenameLookup(new_paths, {}, spec.paths).queue_now
    waivers = (repoint_waiver(scheduler, waiver, follow) for waiver in spec.waivers)
    return spec.model_copy(
        update={
            "waivers": tuple({waiver.subject: waiver for waiver in waivers}.values()),
            "scenarios": tuple(repoint_scenario(scenario, follow) for scenario in spec.scenarios),
        }
    )


def _notes_on_replaced_queues(
    base: Spec, spec: Spec, moves: Mapping[str, str], unconfirmed: dict[str, str], noun: str
) -> Iterator[str]:
    removed, added = removed_and_added(base, spec, moves)
    if unconfirmed:
        yield (
            "These match, but are not treated as moves, so owners do not follow: "
            f"{format_list(describe_moves(unconfirmed))}."
        )
    elif removed and added:
        yield (
            f"This removes {format_list(removed)} and adds {format_list(added)}, so owners and presets do not follow. "
            f"If a {noun} was renamed or moved, do that on the {noun.capitalize()}s page first."
        )
