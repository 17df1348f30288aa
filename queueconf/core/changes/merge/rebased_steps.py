"""Rewrites a change's steps so that they lead from the latest revision to the merged spec.

The change's own steps are kept where they still get there. Otherwise they are replaced by one derived step.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain

from queueconf.core import edits
from queueconf.core.changes.diff import content_edits, edits_with_moves
from queueconf.core.changes.merge.cluster_settings import repoint_scenario, repoint_waiver
from queueconf.core.changes.merge.queues import QueueMerge
from queueconf.core.changes.merge.tree_merge import TreeMerge
from queueconf.core.edits import Edit, apply_edits, phrases
from queueconf.core.edits.moves import QueueMoves
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import Address, Section, Spec
from queueconf.core.spec.paths import PathStyle
from queueconf.core.text.inputs import InputError

# Each step, with the indexes of the change's own steps that it stands for.
Steps = list[tuple[list[Edit], Sequence[int]]]


class StepRebaser:
    """Replays a change's steps on the latest revision, under the names that things have there."""

    def __init__(
        self,
        scheduler: Scheduler,
        latest: Spec,
        merged: Spec,
        queues: QueueMerge,
        presets: TreeMerge,
        layers: TreeMerge,
    ) -> None:
        self._scheduler, self._style = scheduler, latest.paths
        self._latest, self._merged, self._queues, self._presets, self._layers = latest, merged, queues, presets, layers
        # Where each queue of the latest revision has to end up.
        self._new_paths = {
            path: queues.paths[identity]
            for path, identity in queues.identities.theirs.items()
            if identity in queues.paths
        }

    def steps(self, own: Sequence[Sequence[Edit]]) -> tuple[Steps, Spec]:
        """Returns the rebased form of the change's `own` steps, and the spec that they lead to."""
        if all(path == now for path, now in self._new_paths.items()) and not content_edits(self._latest, self._merged):
            return [], self._latest
        lost: set[str] = set()
        # The second try leaves out the edits that lost a conflict.
        for _ in range(2):
            steps, spec = self._replay(own, lost)
            moves = QueueMoves(chain(*(step for step, _ in steps)), self._style)
            rest = content_edits(spec, self._merged)
            if any(moves.surviving_path(path) != now for path, now in self._new_paths.items()):
                break
            if not (wrong := self._edits_that_restore_theirs(spec, rest)):
                last, sources = steps.pop() if steps else ([], range(len(own)))
                return [*steps, ([*last, *rest], sources)], apply_edits(spec, rest)
            lost |= {_edit_target(edit, self._style) for edit in wrong}
        step = self._rename_edits()
        step += edits_with_moves(apply_edits(self._latest, step), self._merged, self._new_paths)
        return [(step, range(len(own)))], apply_edits(self._latest, step)

    def _edits_that_restore_theirs(self, spec: Spec, rest: Iterable[Edit]) -> list[Edit]:
        """Picks out the edits that put back something that was published, after the replayed steps overwrote it.

        They must join no step, since undoing them alone would overwrite it again.
        """
        kept, children, published = set(self._new_paths.values()), spec.children(), self._latest.children()
        is_relayered = [layer.name for layer in self._merged.layers] != [layer.name for layer in self._latest.layers]

        def is_harmless(edit: Edit) -> bool:
            match edit:
                case edits.SetValue() | edits.UnsetValue():
                    return edit.at.section is Section.QUEUE and edit.at.queue not in kept
                case edits.SetChildren():
                    is_reordering = sorted(edit.children) == sorted(children.get(edit.queue, ()))
                    return is_reordering and list(edit.children) != published.get(edit.queue)
                case edits.SetLayout():
                    return edit.files is None
                case edits.PlaceLayer():
                    return is_relayered
                # The remaining cases only make a scenario or a waiver follow a move.
                case edits.SetScenario():
                    return spec.scenario(edit.scenario.name) == self._latest.scenario(edit.scenario.name)
                case edits.Waive():
                    return edit.waiver not in self._latest.waivers
            return isinstance(edit, edits.Unwaive)

        return [edit for edit in rest if not is_harmless(edit)]

    def _replay(self, own: Sequence[Sequence[Edit]], lost: set[str]) -> tuple[Steps, Spec]:
        """Applies each edit that still applies, unless its target is in `lost`. Drops steps that change nothing."""
        spec = self._latest
        steps: Steps = []
        made, replayed = QueueMoves((), self._style), QueueMoves((), self._style)
        for index, step in enumerate(own):
            before, kept = spec, []
            for original in step:
                with suppress(InputError):
                    edit = self._translate(original, spec, made, replayed)
                    if not (lost and _edit_target(edit, self._style) in lost):
                        spec = edit.apply(spec)
                        kept.append(edit)
                        replayed.add(edit)
                made.add(original)
            if spec != before or list(spec.queues) != list(before.queues):
                steps.append((kept, [index]))
        return steps, spec

    def _translate(self, edit: Edit, spec: Spec, made: QueueMoves, replayed: QueueMoves) -> Edit:
        """Rewrites an edit with the names that its queue, preset or layer has now.

        Raises InputError if it no longer applies. `made` follows the change's earlier edits as they were made, and
        `replayed` follows them as they were replayed.
        """
        tree = self._queues.tree
        base, theirs, ours = tree.versions

        def path(old: str) -> str:
            if (identity := made.before(old)) not in base.items or made.after(identity) != old:
                return new_path(old)
            if (there := theirs.path(identity)) is None:
                raise InputError(f"{old} was removed.")
            return replayed.after(there)

        def new_path(old: str) -> str:
            parent, name = self._style.split(old)
            return self._style.join(path(parent), name) if parent else old

        def address(old: Address) -> Address:
            return old.model_copy(update={"queue": path(old.queue)}) if old.queue else old

        def mention(old: str) -> str:
            with suppress(InputError):
                return path(old)
            return old

        if isinstance(edit, edits.MoveQueue | edits.RemoveQueue):
            identity = made.before(edit.queue)
            if identity in theirs.items and ours.place(identity) != tree.places.get(identity):
                raise InputError(f"The other side decides where {edit.queue} is.")
        match edit:
            case edits.SetValue():
                return edit.model_copy(update={"at": address(edit.at)})
            case edits.UnsetValue():
                return edits.UnsetValue(at=address(edit.at), renamed_to=edit.renamed_to and address(edit.renamed_to))
            case edits.MoveQueue() | edits.CopyQueue():
                return edit.model_copy(update={"queue": path(edit.queue), "to": new_path(edit.to)})
            case edits.AddQueue():
                return edits.AddQueue(queue=new_path(edit.queue))
            case edits.RemoveQueue() | edits.PlaceQueue():
                return edit.model_copy(update={"queue": path(edit.queue)})
            case edits.SetChildren():
                return self._rebase_children(path(edit.queue), edit.children, spec, replayed)
            case edits.UsePresets():
                listed = tuple(_latest_name(self._presets, preset) for preset in edit.presets)
                return edits.UsePresets(queue=path(edit.queue), presets=listed)
            case edits.SetPresetValue() | edits.RemovePreset() | edits.RenamePreset():
                return edit.model_copy(update={"preset": _latest_name(self._presets, edit.preset)})
            case edits.SetVariable() | edits.UnsetVariable() | edits.RemoveLayer() | edits.PlaceLayer():
                return edit.model_copy(update={"layer": _latest_name(self._layers, edit.layer)})
            case edits.Waive() | edits.Unwaive():
                return edit.model_copy(update={"waiver": repoint_waiver(self._scheduler, edit.waiver, mention)})
            case edits.SetScenario():
                return edits.SetScenario(scenario=repoint_scenario(edit.scenario, mention))
        return edit

    def _rebase_children(self, parent: str, names: tuple[str, ...], spec: Spec, replayed: QueueMoves) -> Edit:
        """Rewrites a SetChildren edit to keep the children published since, and not bring back those that left."""
        base, theirs, _ = self._queues.tree.versions
        identity = self._queues.identities.theirs.get(replayed.before(parent), "")
        was, now = set(base.child_names(identity)), set(theirs.child_names(identity))
        arrived = [name for name in spec.children().get(parent, ()) if name in now and name not in was]
        listed = dict.fromkeys([*(name for name in names if name in now or name not in was), *arrived])
        wanted = {name: rank for rank, name in enumerate(self._merged.children().get(parent, ()))}
        ordered = sorted(listed, key=wanted.__getitem__) if arrived and listed.keys() <= wanted.keys() else listed
        return edits.SetChildren(queue=parent, children=tuple(ordered))

    def _rename_edits(self) -> list[Edit]:
        def pairs(tree: TreeMerge) -> list[tuple[str, str]]:
            now = {identity: item.path for identity, item in tree.versions.theirs.items.items()}
            taken = set(now.values())
            return [
                (now[identity], name)
                for identity, (_, name) in tree.places.items()
                if identity in now and name not in taken
            ]

        return [
            *(edits.RenamePreset(preset=old, to=new) for old, new in pairs(self._presets)),
            *(edits.RenameLayer(layer=old, to=new) for old, new in pairs(self._layers)),
        ]


def _latest_name(tree: TreeMerge, name: str) -> str:
    return tree.versions.theirs.path(name) or name


def _edit_target(edit: Edit, style: PathStyle) -> str:
    """Names what an edit changes, so that it can be matched with other edits of the same thing."""
    if isinstance(edit, edits.PlaceQueue):
        return phrases.children_of(style.parent(edit.queue))
    return phrases.LAYERS if isinstance(edit, edits.PlaceLayer) else phrases.subject_of(edit)
