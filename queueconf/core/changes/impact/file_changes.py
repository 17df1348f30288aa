"""Finds what a change alters in the exported files apart from keys: verbatim files, and comments and layout."""

from collections.abc import Iterator
from difflib import unified_diff

from queueconf.core.changes.diff import changed_items
from queueconf.core.changes.impact.model import Effect, LayoutChange
from queueconf.core.changes.impact.pairing import QueuePairing
from queueconf.core.changes.native_files import property_files, verbatim_files, with_layout_of
from queueconf.core.protocols.capabilities import NeedsResets
from queueconf.core.protocols.editors.comparer import Direction
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import QueueSpec, Spec


def changed_files(scheduler: Scheduler, old: Spec, new: Spec) -> Iterator[Effect]:
    """Yields an effect for each verbatim file that differs, such as a file of placement rules."""
    if old.files[1:] != new.files[1:]:
        had, has = ({file.name: file.text for file in verbatim_files(scheduler, spec)} for spec in (old, new))
        for name, before, after in changed_items(had, has):
            yield Effect(name, before, after, (before, after), Direction.UNCLEAR, edited=True)


def changed_layout(scheduler: Scheduler, pairing: QueuePairing) -> Iterator[LayoutChange]:
    """Diffs the property files, both exported with the same keys, so that only comments and layout can differ."""
    old, new = pairing.old.composition.plain, pairing.new.composition.plain
    if isinstance(scheduler, NeedsResets):
        return  # Such a scheduler's files are written afresh. It keeps the old ones only to know what to reset.
    if old.files == new.files or property_files(scheduler, old) == property_files(scheduler, new):
        return
    new_paths = {path: now for path in old.queues if (now := pairing.new_path_of(path)) in new.queues}
    common = _with_common_keys(old, new, new_paths)
    before = exported_texts(scheduler, with_layout_of(scheduler, common, old, new_paths))
    after = exported_texts(scheduler, common)
    verbatim = {file.name for spec in (old, new) for file in verbatim_files(scheduler, spec)}
    for name in (name for name in after | before if name not in verbatim):
        had, has = _show_hidden_characters(before.get(name, ""), after.get(name, ""))
        # The first two lines name the files.
        if lines := list(unified_diff(had.split("\n"), has.split("\n"), n=2, lineterm=""))[2:]:
            yield LayoutChange(name, tuple("@" if line.startswith("@") else line for line in lines))


def _show_hidden_characters(before: str, after: str) -> tuple[str, str]:
    """Spells out a carriage return or byte order mark that only one side has, or the lines would look the same."""
    for character, name in (("\r", "[CR]"), ("\ufeff", "[BOM]")):
        if (character in before) != (character in after):
            before, after = before.replace(character, name), after.replace(character, name)
    return before, after


def _with_common_keys(old: Spec, new: Spec, new_paths: dict[str, str]) -> Spec:
    """Returns `new` without the queues and keys that it adds: where a new key stands is no change of layout."""

    def common(had: dict[str, str], has: dict[str, str]) -> dict[str, str]:
        return {name: text for name, text in has.items() if name in had}

    held = {now: common(old.queues[path].set, new.queues[now].set) for path, now in new_paths.items()}
    needed = {above for path in held for above in new.paths.upward(path)}
    queues = {path: QueueSpec(set=held.get(path, {})) for path in new.queues if path in needed}
    sections = {"settings": common(old.settings, new.settings), "other": common(old.other, new.other)}
    return new.model_copy(update={"queues": queues, **sections})


def exported_texts(scheduler: Scheduler, spec: Spec) -> dict[str, str]:
    encodings = {file.name: file.encoding for file in spec.files}
    return {name: data.decode(encodings.get(name, "utf-8"), "replace") for name, data in scheduler.write(spec).items()}
