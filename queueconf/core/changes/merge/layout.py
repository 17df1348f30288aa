"""Merges the comments and layout of the property files, such as capacity-scheduler.xml, line by line."""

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

_MAX_SHOWN_CHARS = 4000


def with_merged_layout(
    resolver: ConflictResolver, scheduler: Scheduler, branches: ThreeWay[Branch], queues: QueueMerge, merged: Spec
) -> Spec:
    """Completes `merged`, in which everything but the property files is already merged."""

    def laid_out_as(branch: Branch, identities: dict[str, str]) -> Spec:
        new_paths = {path: queues.paths[identity] for path, identity in identities.items() if identity in queues.paths}
        return with_layout_of(scheduler, merged, branch.spec, new_paths)

    specs = ThreeWay(*map(laid_out_as, branches, queues.identities))
    files = branches.map(lambda branch: property_files(scheduler, branch.spec))
    if (side := files.winner) and files.get(side.other) == files.base:
        return _with_renamed_keys(specs, side, branches.get(side).spec)
    # All three exports now have the same keys and values, so only comments and layout can differ.
    exports = specs.map(scheduler.write)
    if side := exports.winner:
        return specs.get(side)
    return _merge_lines(resolver, scheduler, specs, exports)


def _with_renamed_keys(specs: ThreeWay[Spec], side: Side, unmerged: Spec) -> Spec:
    """Returns one side's spec, in whose files the keys that the other side renamed keep their places too.

    The other side has the base's files, which may spell a key otherwise than this side's do. `unmerged` is this side as
    it was, which tells whether it still had the key.
    """
    spec, lookups = specs.get(side), specs.map(lambda version: version.renamed.lookup(version.paths))
    if specs.get(side.other).renamed.properties == specs.base.renamed.properties:
        return spec
    own, keys = lookups.get(side), dict(spec.renamed.properties)
    had, then = _key_names(unmerged), unmerged.renamed.lookup(unmerged.paths)
    for in_base in specs.base.renamed.properties | specs.get(side.other).renamed.properties:
        was, now = lookups.base.key_now(in_base), lookups.get(side.other).key_now(in_base)
        in_files = own.key_in_files(was)
        if was != now and own.key_now(in_files) == was and then.key_now(in_files) in had:
            keys[in_files] = now
    renamed = normalize_renames(spec.renamed.queues, keys, spec.paths)
    return spec.model_copy(update={"renamed": renamed})


def _key_names(spec: Spec) -> set[str]:
    nothing = spec.model_copy(update={"queues": {}, "settings": {}, "other": {}})
    return {key.address.full_name(spec.paths) for key in key_differences(nothing, spec)}


def _merge_lines(
    resolver: ConflictResolver, scheduler: Scheduler, specs: ThreeWay[Spec], exports: ThreeWay[dict[str, bytes]]
) -> Spec:
    hunks = {
        name: list(_hunks(ThreeWay(*(export.get(name, b"") for export in exports))))
        for name in exports.theirs | exports.ours
    }
    all_hunks = [hunk for found in hunks.values() for hunk in found]
    clashes = [hunk for hunk in all_hunks if not hunk.winner]
    side = _choose_side(resolver, clashes) if clashes else None
    texts = {
        name: b"".join(hunk.get(hunk.winner or side or Side.THEIRS) for hunk in found) for name, found in hunks.items()
    }
    texts = {name: data for name, data in texts.items() if data}
    with suppress(InputError):
        read = scheduler.read([InputFile(name, data, is_stored=True) for name, data in texts.items()])
        spec = with_layout_of(scheduler, specs.theirs, read, {})
        if scheduler.write(spec) == texts:
            return spec
    # The merged lines do not parse, or change a value, so one side's files are taken as they are.
    return specs.get(side or _choose_side(resolver, [hunk for hunk in all_hunks if len(set(hunk)) > 1]))


def _choose_side(resolver: ConflictResolver, hunks: Sequence[ThreeWay[bytes]]) -> Side:
    sides = (b"...\n".join(pieces).decode(errors="replace")[:_MAX_SHOWN_CHARS] for pieces in zip(*hunks, strict=True))
    return resolver.choose_side(["layout"], phrases.LAYOUT, ThreeWay(*(text or None for text in sides)))


def _hunks(texts: ThreeWay[bytes]) -> Iterator[ThreeWay[bytes]]:
    """Cuts the three texts at each line that both sides left alone."""
    lines = texts.map(lambda text: text.splitlines(keepends=True))
    in_theirs, in_ours = _kept_lines(lines.base, lines.theirs), _kept_lines(lines.base, lines.ours)
    cuts = [ThreeWay(at, there, in_ours[at]) for at, there in in_theirs.items() if at in in_ours]
    starts = ThreeWay(0, 0, 0)
    for cut in [*cuts, lines.map(len)]:
        if cut != starts:
            yield ThreeWay(
                *(b"".join(version[start:end]) for version, start, end in zip(lines, starts, cut, strict=True))
            )
        line = b"".join(lines.base[cut.base : cut.base + 1])
        yield ThreeWay(line, line, line)
        starts = cut.map(lambda at: at + 1)


def _kept_lines(old: Sequence[bytes], new: Sequence[bytes]) -> dict[int, int]:
    """Maps the index in `old` of each unchanged line to its index in `new`."""
    blocks = SequenceMatcher(None, old, new).get_matching_blocks()
    return {block.a + step: block.b + step for block in blocks for step in range(block.size)}
