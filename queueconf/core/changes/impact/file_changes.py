"""What differs in the files, apart from their keys."""

from collections.abc import Iterator
from difflib import unified_diff

from queueconf.core.changes.impact.model import Effect, LayoutChange
from queueconf.core.changes.impact.pairing import QueuePairing
from queueconf.core.changes.native_files import property_files, verbatim_files, with_layout_of
from queueconf.core.protocols.capabilities import NeedsResets
from queueconf.core.protocols.editors.comparer import Direction
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import QueueSpec, Spec


def changed_files(scheduler: Scheduler, old: Spec, new: Spec) -> Iterator[Effect]:
    """Of those that are exported whole, such as a file of placement rules."""
    if old.files[1:] != new.files[1:]:
        had, has = ({each.name: each.text for each in verbatim_files(scheduler, spec)} for spec in (old, new))
        for name in had | has:
            if (texts := (had.get(name), has.get(name)))[0] != texts[1]:
                yield Effect(name, *texts, texts, Direction.UNCLEAR, edited=True)


def changed_layout(scheduler: Scheduler, pairing: QueuePairing) -> Iterator[LayoutChange]:
    """Keys are told elsewhere, so the files of both sides are given the same ones."""
    old, new = pairing.old.composition.plain, pairing.new.composition.plain
    if isinstance(scheduler, NeedsResets):
        return  # What it keeps is a list of what to reset, and its files are written afresh.
    if old.files == new.files or property_files(scheduler, old) == property_files(scheduler, new):
        return
    new_paths = {path: now for path in old.queues if (now := pairing.now_at(path)) in new.queues}
    common = _with_common_keys(old, new, new_paths)
    before = exported_texts(scheduler, with_layout_of(scheduler, common, old, new_paths))
    after = exported_texts(scheduler, common)
    whole = {file.name for spec in (old, new) for file in verbatim_files(scheduler, spec)}
    for name in (name for name in after | before if name not in whole):
        had, has = _made_visible(before.get(name, ""), after.get(name, ""))
        # The first two lines name the files.
        if lines := list(unified_diff(had.split("\n"), has.split("\n"), n=2, lineterm=""))[2:]:
            yield LayoutChange(name, tuple("@" if line.startswith("@") else line for line in lines))


def _made_visible(before: str, after: str) -> tuple[str, str]:
    """Lines that differ only in a character which a page does not show would look the same."""
    for character, name in (("\r", "[CR]"), ("\ufeff", "[BOM]")):
        if (character in before) != (character in after):
            before, after = before.replace(character, name), after.replace(character, name)
    return before, after


def _with_common_keys(old: Spec, new: Spec, new_paths: dict[str, str]) -> Spec:
    """`new`, without what it adds. Where a new key stands in its file is no change of layout."""

    def common(had: dict[str, str], has: dict[str, str]) -> dict[str, str]:
        return {name: text for name, text in has.items() if name in had}

    held = {now: common(old.queues[path].set, new.queues[now].set) for path, now in new_paths.items()}
    needed = {each for path in held for each in new.paths.upward(path)}
    queues = {path: QueueSpec(set=held.get(path, {})) for path in new.queues if path in needed}
    sections = {"settings": common(old.settings, new.settings), "other": common(old.other, new.other)}
    return new.model_copy(update={"queues": queues, **sections})


def exported_texts(scheduler: Scheduler, spec: Spec) -> dict[str, str]:
    encodings = {file.name: file.encoding for file in spec.files}
    return {name: data.decode(encodings.get(name, "utf-8"), "replace") for name, data in scheduler.write(spec).items()}
