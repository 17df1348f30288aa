"""Which side of a value that differs is no fact, because it rests on something that was not supplied."""

from dataclasses import replace
from functools import cached_property

from queueconf.core.changes.diff import same_value
from queueconf.core.protocols.editors.comparer import ComparedValue
from queueconf.core.results.provenance import CandidateStatus, Resolved, Source, format_percent
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check.uncertainty import why_unsure
from queueconf.schedulers.yarn.editors.comparison.gain_or_loss import split_label
from queueconf.schedulers.yarn.resolve.config import NO_ENVIRONMENT, NO_SITE, VARIABLE
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.sizing import YarnSizing
from queueconf.schedulers.yarn.resolve.tree import YarnTree

UNKNOWN = "unknown"
_GUARANTEE = "guaranteed-resources"
_NO_SIZE = "the cluster's size was not given"
_SIZING = YarnSizing()


class MissingInputs:
    """What one tree lacks."""

    def __init__(self, tree: YarnTree) -> None:
        self._tree = tree

    @cached_property
    def everywhere(self) -> str:
        """Asked of a path that no queue has, so that no one queue's variable counts."""
        return why_unsure(self._tree, "nowhere", "capacity-sum")

    def of_share(self, queue: YarnQueue | None) -> str:
        """A clause, or "". A percentage in legacy mode is the only share that the siblings cannot move."""
        for each in queue.lineage() if queue and self._variables else ():
            holders = [each.path]
            if each.parent and (each.configured_share("").weight is not None or not self._tree.is_legacy):
                holders += [path for path in self._variables if path.rpartition(".")[0] == each.parent.path]
            if name := next(filter(None, map(self._variables.get, holders)), ""):
                return f"${{{name}}} is unknown"
        return self.everywhere

    @cached_property
    def _variables(self) -> dict[str, str]:
        """By queue, an unknown variable in its capacity or in its list of children."""
        unresolved = self._tree.config.unresolved.items()
        wanted = [(key, name) for key, name in unresolved if key.endswith((".capacity", ".queues"))]
        return {keys.address_of(key, self._tree.spec).queue: name for key, name in wanted}


class Uncertainty:
    def __init__(self, old: YarnTree, new: YarnTree) -> None:
        self._gaps = MissingInputs(old), MissingInputs(new)

    def comes_or_goes(self, old: YarnQueue, new: YarnQueue) -> bool:
        """Whether the queue's share is known on just one side. Its figures may then be the same by chance."""
        return bool(old.parent) and bool(self._gaps[0].of_share(old)) != bool(self._gaps[1].of_share(new))

    def sides(self, old: YarnQueue | None, new: YarnQueue | None, name: str, values: ComparedValue) -> ComparedValue:
        label, bare = split_label(name)
        before, after = known = _without_assumed_size(old, new, name, values)
        is_guarantee = bare == _GUARANTEE
        size_decides = is_guarantee and _size_decides(old, new, label)
        comes_or_goes = is_guarantee and old is not None and new is not None and self.comes_or_goes(old, new)
        if size_decides or comes_or_goes:
            before, after = _as_written(old, name, values.before), _as_written(new, name, values.after)
        if not comes_or_goes and _is_surely_the_same(before, after):
            return ComparedValue(*known)

        was, now = _why_unknown(self._gaps[0], old, before), _why_unknown(self._gaps[1], new, after)
        if was or now:
            # Where both lack the same, the files' own figures still say more than "unknown" twice.
            mark = _assumed if was == now == self._gaps[0].everywhere else _unknown
            return ComparedValue(mark(before) if was else before, mark(after) if now else after, now or was)
        if _is_anothers(before) or _is_anothers(after):
            return ComparedValue(before, after, "another authorizer decides who may")
        if before and after and _site_defaults(before) != _site_defaults(after):
            ends = (_assumed(each) if NO_SITE in each.assumed else each for each in (before, after))
            return ComparedValue(next(ends), next(ends), f"no whole {keys.SITE_FILE} was given")
        return ComparedValue(before, after, _NO_SIZE if size_decides else "")


def _without_assumed_size(
    old: YarnQueue | None, new: YarnQueue | None, name: str, values: ComparedValue
) -> tuple[Resolved | None, Resolved | None]:
    """A figure that follows from an assumed cluster size is left out, and with it what it would be compared to."""
    before = _SIZING.value(old, name, values.before) if old and values.before else None
    after = _SIZING.value(new, name, values.after) if new and values.after else None
    if (values.before and not before) or (values.after and not after):
        kept = [each if each and each.source is not Source.DERIVED else None for each in (before, after)]
        return kept[0], kept[1]
    return before, after


def _size_decides(old: YarnQueue | None, new: YarnQueue | None, label: str) -> bool:
    """Whether the guarantees have no form in common: neither fractions nor amounts."""
    shares = [_SIZING.share(queue, label) for queue in (old, new) if queue]
    return any(each.fraction is None for each in shares) and any(each.amounts is None for each in shares)


def _as_written(queue: YarnQueue | None, name: str, guarantee: Resolved | None) -> Resolved | None:
    if not (queue and guarantee):
        return None
    label = split_label(name)[0]
    part = f"{format_percent(queue.share(label).fraction)} of the {'label' if label else 'cluster'}"
    return _SIZING.value(queue, name, guarantee) or replace(guarantee, value=part)


def _is_surely_the_same(before: Resolved | None, after: Resolved | None) -> bool:
    """Two values may only come out the same, where one of them is a stand-in or an assumed default."""
    if not (before and after):
        return before is after
    if before.source.is_own != after.source.is_own and NO_SITE in before.assumed ^ after.assumed:
        return False
    stand_alike = _stood_in_for(before) == _stood_in_for(after) and _is_anothers(before) == _is_anothers(after)
    return stand_alike and same_value(before, after)


def _why_unknown(gaps: MissingInputs, queue: YarnQueue | None, resolved: Resolved | None) -> str:
    if resolved and (name := _unreadable_variable(resolved)):
        return f"{name} is unknown"
    return gaps.of_share(queue) if resolved and _follows_shares(resolved) else gaps.everywhere


def _follows_shares(resolved: Resolved) -> bool:
    return any(each.name.endswith(("capacity", "-resources")) for each in resolved.inputs)


def _stood_in_for(resolved: Resolved | None) -> str | None:
    """The text that the value only stands in for."""
    candidates = resolved.candidates if resolved and NO_ENVIRONMENT in resolved.assumed else ()
    return next((each.text for each in candidates if each.status is CandidateStatus.INVALID), None)


def _unreadable_variable(resolved: Resolved) -> str:
    """One for which the value, or a value that it follows from, only has a stand-in."""
    if NO_ENVIRONMENT not in resolved.assumed:
        return ""
    if match := VARIABLE.search(_stood_in_for(resolved) or ""):
        return match[0]
    return next(filter(None, (_unreadable_variable(each.resolved) for each in resolved.inputs)), "")


def _site_defaults(resolved: Resolved, name: str = "") -> set[str]:
    """The names of the assumed defaults that it follows from. What both sides assume alike moves neither."""
    if NO_SITE not in resolved.assumed:
        return set()
    return {found for each in resolved.inputs for found in _site_defaults(each.resolved, each.name)} or {name}


def _is_anothers(resolved: Resolved | None) -> bool:
    """Whether an authorizer such as Ranger's decides in place of this ACL."""
    return resolved is not None and any(each.name == keys.AUTHORIZER for each in resolved.inputs)


def _assumed(resolved: Resolved | None) -> Resolved | None:
    if resolved is None or "assumed" in resolved.text or resolved.source.is_own:
        return resolved
    return replace(resolved, spelling=f"{resolved.text} (assumed)")


def _unknown(resolved: Resolved | None) -> Resolved | None:
    if resolved is None:
        return None
    if text := _stood_in_for(resolved):
        return replace(resolved, value=text, spelling="")
    return resolved if resolved.source.is_own else replace(resolved, value=UNKNOWN, spelling="")
