"""Marks the old or new side of a changed value as unknown or assumed, where it depends on a missing input."""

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

_GUARANTEE = "guaranteed-resources"

_SIZING = YarnSizing()


class MissingInputs:
    """Tells which inputs that were not supplied one tree's values depend on."""

    def __init__(self, tree: YarnTree) -> None:
        self._tree = tree

    @cached_property
    def affecting_all(self) -> str:
        """The missing input that affects every queue, or "". The made-up path keeps any one queue's variables out."""
        return why_unsure(self._tree, "nowhere", "capacity-sum")

    def affecting_share(self, queue: YarnQueue | None) -> str:
        """Returns the missing input that the queue's share depends on, as a clause, or "".

        Siblings count too, except for a percentage in legacy mode, which they cannot move.
        """
        if not (queue and self._variables):
            return self.affecting_all
        for ancestor in queue.lineage():
            paths = [ancestor.path]
            if ancestor.parent and (ancestor.configured_share("").weight is not None or not self._tree.is_legacy):
                paths += [path for path in self._variables if path.rpartition(".")[0] == ancestor.parent.path]
            if name := next(filter(None, map(self._variables.get, paths)), ""):
                return f"${{{name}}} is unknown"
        return self.affecting_all

    @cached_property
    def _variables(self) -> dict[str, str]:
        """By queue path, an undefined variable in its capacity or in its list of children."""
        unresolved = self._tree.config.unresolved.items()
        wanted = [(key, name) for key, name in unresolved if key.endswith((".capacity", ".queues"))]
        return {keys.address_of(key, self._tree.spec).queue: name for key, name in wanted}


class Uncertainty:
    """Decides what can be shown of a value that differs between two trees."""

    def __init__(self, old: YarnTree, new: YarnTree) -> None:
        self._old, self._new = MissingInputs(old), MissingInputs(new)

    def is_share_known_on_one_side(self, old: YarnQueue, new: YarnQueue) -> bool:
        """Whether the share is known in just one of the trees. Its figures may then be equal only by chance."""
        return bool(old.parent) and bool(self._old.affecting_share(old)) != bool(self._new.affecting_share(new))

    def sides(self, old: YarnQueue | None, new: YarnQueue | None, name: str, values: ComparedValue) -> ComparedValue:
        label, bare = split_label(name)
        before, after = known = _without_assumed_size(old, new, name, values)
        size_decides = bare == _GUARANTEE and _needs_cluster_size(old, new, label)
        known_on_one_side = (
            bare == _GUARANTEE and old is not None and new is not None and self.is_share_known_on_one_side(old, new)
        )
        if size_decides or known_on_one_side:
            before = _guarantee_or_fraction(old, name, values.before)
            after = _guarantee_or_fraction(new, name, values.after)
        if not known_on_one_side and _is_surely_the_same(before, after):
            return ComparedValue(*known)

        was, now = _why_unknown(self._old, old, before), _why_unknown(self._new, new, after)
        if was or now:
            # If both trees lack the same input, their assumed figures say more than "unknown" twice.
            mark = _mark_assumed if was == now == self._old.affecting_all else _mark_unknown
            return ComparedValue(mark(before) if was else before, mark(after) if now else after, now or was)
        if _has_other_authorizer(before) or _has_other_authorizer(after):
            return ComparedValue(before, after, "another authorizer decides who may")
        if before and after and _site_defaults(before) != _site_defaults(after):
            before, after = (_mark_assumed(side) if NO_SITE in side.assumed else side for side in (before, after))
            return ComparedValue(before, after, f"no whole {keys.SITE_FILE} was given")
        return ComparedValue(before, after, "the cluster's size was not given" if size_decides else "")


def _without_assumed_size(
    old: YarnQueue | None, new: YarnQueue | None, name: str, values: ComparedValue
) -> tuple[Resolved | None, Resolved | None]:
    """Drops a figure that follows from an assumed cluster size, and the derived figure that it would be compared to."""
    before = _SIZING.value(old, name, values.before) if old and values.before else None
    after = _SIZING.value(new, name, values.after) if new and values.after else None
    if (values.before and not before) or (values.after and not after):
        before, after = (side if side and side.source is not Source.DERIVED else None for side in (before, after))
    return before, after


def _needs_cluster_size(old: YarnQueue | None, new: YarnQueue | None, label: str) -> bool:
    """Whether comparing the guarantees takes the cluster's size, since one is only a fraction and one only amounts."""
    shares = [_SIZING.share(queue, label) for queue in (old, new) if queue]
    return any(share.fraction is None for share in shares) and any(share.amounts is None for share in shares)


def _guarantee_or_fraction(queue: YarnQueue | None, name: str, guarantee: Resolved | None) -> Resolved | None:
    """Returns the guarantee in amounts if those are known, and else as a percentage of its partition."""
    if not (queue and guarantee):
        return None
    label = split_label(name)[0]
    part = f"{format_percent(queue.share(label).fraction)} of the {'label' if label else 'cluster'}"
    return _SIZING.value(queue, name, guarantee) or replace(guarantee, value=part)


def _is_surely_the_same(before: Resolved | None, after: Resolved | None) -> bool:
    """Equal values are not surely the same if only one is a fallback or an assumed default."""
    if not (before and after):
        return before is after
    if before.source.is_own != after.source.is_own and NO_SITE in before.assumed ^ after.assumed:
        return False
    if _has_other_authorizer(before) != _has_other_authorizer(after):
        return False
    return _unreadable_text(before) == _unreadable_text(after) and same_value(before, after)


def _why_unknown(missing: MissingInputs, queue: YarnQueue | None, resolved: Resolved | None) -> str:
    if resolved and (name := _unreadable_variable(resolved)):
        return f"{name} is unknown"
    follows_shares = resolved and any(source.name.endswith(("capacity", "-resources")) for source in resolved.inputs)
    return missing.affecting_share(queue) if follows_shares else missing.affecting_all


def _unreadable_text(resolved: Resolved | None) -> str | None:
    """Returns the configured text that could not be read, if the value is only a fallback for it."""
    candidates = resolved.candidates if resolved and NO_ENVIRONMENT in resolved.assumed else ()
    return next((candidate.text for candidate in candidates if candidate.status is CandidateStatus.INVALID), None)


def _unreadable_variable(resolved: Resolved) -> str:
    """Returns the undefined ${variable} that made this value, or one of its inputs, fall back, or ""."""
    if NO_ENVIRONMENT not in resolved.assumed:
        return ""
    if match := VARIABLE.search(_unreadable_text(resolved) or ""):
        return match[0]
    return next(filter(None, (_unreadable_variable(source.resolved) for source in resolved.inputs)), "")


def _site_defaults(resolved: Resolved, name: str = "") -> set[str]:
    """Names the assumed site defaults that the value follows from. One that both sides assume changes neither."""
    if NO_SITE not in resolved.assumed:
        return set()
    return {found for source in resolved.inputs for found in _site_defaults(source.resolved, source.name)} or {name}


def _has_other_authorizer(resolved: Resolved | None) -> bool:
    """Whether an authorizer such as Ranger's decides in place of this ACL."""
    return resolved is not None and any(source.name == keys.AUTHORIZER for source in resolved.inputs)


def _mark_assumed(resolved: Resolved | None) -> Resolved | None:
    if resolved is None or resolved.source.is_own:
        return resolved
    return replace(resolved, spelling=f"{resolved.text} (assumed)")


def _mark_unknown(resolved: Resolved | None) -> Resolved | None:
    if resolved is None:
        return None
    if text := _unreadable_text(resolved):
        return replace(resolved, value=text, spelling="")
    return resolved if resolved.source.is_own else replace(resolved, value="unknown", spelling="")
