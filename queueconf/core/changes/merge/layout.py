"""Merges the comments and layout of the files of keys, line by line."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher

from queueconf.core.changes.diff import key_differences
from queueconf.core.changes.merge.conflicts import ConflictResolver, Side, ThreeWay
from queueconf.core.changes.merge.presets_and_layers import Branch
from queueconf.core.changes.merge.queues import QueueMerge
from queueconf.core.changes.native_files import property_files, with_layout_of
from queueconf.core.edits import phrases
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import Spec
from queueconf.core.spec.renames import normalize_renames
from queueconf.core.text.inputs import InputError, InputFile

_LONGEST_SHOWN = 4000


def with_merged_layout(
    referee: ConflictResolver, scheduler: Scheduler, histories: ThreeWay[Branch], queues: QueueMerge, merged: Spec
) -> Spec:
    """`merged` has all but its files of keys."""

    def laid_out_as(history: Branch, identities: dict[str, str]) -> Spec:
        new_paths = {path: queues.paths[each] for path, each in identities.items() if each in queues.paths}
        return with_layout_of(scheduler, merged, history.spec, new_paths)

    specs = ThreeWay(*map(laid_out_as, histories, queues.identities))
    files = histories.map(lambda history: property_files(scheduler, history.spec))
    if (side := files.winner) and files.of(side.other) == files.base:
        return _with_renamed_keys(specs, side, histories.of(side).spec)
    # With the same keys on all sides, only what is not a value is left to differ.
    exports = specs.map(scheduler.write)
    if side := exports.winner:
        return specs.of(side)
    return _line_by_line(referee, scheduler, specs, exports)


def _with_renamed_keys(specs: ThreeWay[Spec], side: Side, unmerged: Spec) -> Spec:
    """One side's spec, in whose files the keys that the other side renamed keep their places too.

    The other side has the base's files, which may spell a key otherwise than this side's do. `unmerged` is this
    side as it was, which tells whether it still had the key.
    """
    spec, lookups = specs.of(side), specs.map(lambda each: each.renamed.lookup(each.paths))
    if specs.of(side.other).renamed.properties == specs.base.renamed.properties:
        return spec
    own, keys = lookups.of(side), dict(spec.renamed.properties)
    had, then = _key_names(unmerged), unmerged.renamed.lookup(unmerged.paths)
    for in_base in specs.base.renamed.properties | specs.of(side.other).renamed.properties:
        was, now = lookups.base.key_now(in_base), lookups.of(side.other).key_now(in_base)
        in_files = own.key_in_files(was)
        if was != now and own.key_now(in_files) == was and then.key_now(in_files) in had:
            keys[in_files] = now
    renamed = normalize_renames(spec.renamed.queues, keys, spec.paths)
    return spec.model_copy(update={"renamed": renamed})


def _key_names(spec: Spec) -> set[str]:
    nothing = spec.model_copy(update={"queues": {}, "settings": {}, "other": {}})
    return {each.address.full_name(spec.paths) for each in key_differences(nothing, spec)}


def _line_by_line(
    referee: ConflictResolver, scheduler: Scheduler, specs: ThreeWay[Spec], exports: ThreeWay[dict[str, bytes]]
) -> Spec:
    hunks = {
        name: list(_hunks(ThreeWay(*(each.get(name, b"") for each in exports))))
        for name in exports.theirs | exports.ours
    }
    every = [hunk for found in hunks.values() for hunk in found]
    clashes = [hunk for hunk in every if not hunk.winner]
    side = _ask(referee, clashes) if clashes else None
    texts = {name: b"".join(x.of(x.winner or side or Side.THEIRS) for x in found) for name, found in hunks.items()}
    texts = {name: data for name, data in texts.items() if data}
    with suppress(InputError):
        read = scheduler.read([InputFile(name, data, is_stored=True) for name, data in texts.items()])
        spec = with_layout_of(scheduler, specs.theirs, read, {})
        if scheduler.write(spec) == texts:
            return spec
    # The lines make no sound file with those keys, so one side's files are taken as they are.
    return specs.of(side or _ask(referee, [hunk for hunk in every if len(set(hunk)) > 1]))


def _ask(referee: ConflictResolver, hunks: Sequence[ThreeWay[bytes]]) -> Side:
    sides = (b"...\n".join(pieces).decode(errors="replace")[:_LONGEST_SHOWN] for pieces in zip(*hunks, strict=True))
    return referee.ask(["layout"], phrases.LAYOUT, ThreeWay(*(text or None for text in sides)))


def _hunks(texts: ThreeWay[bytes]) -> Iterator[ThreeWay[bytes]]:
    """Cuts the three texts at each line that both sides left alone."""
    lines = texts.map(lambda text: text.splitlines(keepends=True))
    in_theirs, in_ours = _kept_lines(lines.base, lines.theirs), _kept_lines(lines.base, lines.ours)
    cuts = [ThreeWay(at, there, in_ours[at]) for at, there in in_theirs.items() if at in in_ours]
    starts = ThreeWay(0, 0, 0)
    for cut in [*cuts, lines.map(len)]:
        if cut != starts:
            yield ThreeWay(*(b"".join(each[start:end]) for each, start, end in zip(lines, starts, cut, strict=True)))
        line = b"".join(lines.base[cut.base : cut.base + 1])
        yield ThreeWay(line, line, line)
        starts = cut.map(lambda at: at + 1)


def _kept_lines(old: Sequence[bytes], new: Sequence[bytes]) -> dict[int, int]:
    blocks = SequenceMatcher(None, old, new).get_matching_blocks()
    return {block.a + step: block.b + step for block in blocks for step in range(block.size)}
