"""Resolves one value by trying the keys that YARN tries, in order, and records why each one won or lost."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from queueconf.core.results.provenance import (
    Assumption,
    Candidate,
    CandidateStatus,
    FormulaInput,
    Origin,
    Resolved,
    Source,
)
from queueconf.schedulers.yarn.resolve.config import NO_ENVIRONMENT, Config, VariableScope
from queueconf.schedulers.yarn.values.types import BadValue, IgnoredValue, ParseContext, ValueType


class CandidateKey(NamedTuple):
    """A key that may hold a queue's own value. With `text`, it is a value that YARN fills in itself."""

    # Where the key is, in words for the page, such as "template on root.a".
    where: str
    key: str
    source: Source
    text: str | None = None
    # Why YARN passes over it even when it is set.
    blocked: str = ""
    # Why it loses to an earlier candidate, if there is more to say than that.
    weaker: str = ""
    variables: VariableScope = VariableScope.ALL
    type: ValueType | None = None


class ValueChain:
    """Collects the candidates for one value, strongest first. The first usable one wins."""

    def __init__(self, config: Config, value_type: ValueType, context: ParseContext) -> None:
        self._config = config
        self._value_type = value_type
        self._context = context
        self._candidates: list[Candidate] = []
        self._winner: Resolved | None = None
        self._winner_where = ""
        self._assumed: set[Assumption] = set()
        self._is_unknown = False

    @property
    def decided(self) -> bool:
        return self._winner is not None

    def look(self, option: CandidateKey, *, site_only: bool = False) -> None:
        """Adds one key as a candidate, followed by its duplicate definitions."""
        config = self._config
        raw = option.text or (config.site.set if site_only else config.raw).get(option.key)
        origin = None if option.text or raw is None else config.origin(option.key, site=site_only)
        if raw is None:
            self._candidates.append(Candidate(option.where, None, CandidateStatus.UNSET))
        elif option.blocked:
            self._candidates.append(Candidate(option.where, raw, CandidateStatus.LOSES, option.blocked, origin))
        else:
            self._candidates.append(Candidate(option.where, raw, *self._weigh(option, raw, site_only, origin), origin))
        if not option.text and not site_only and config.may_shadow(option.key):
            self._candidates += config.shadowed(option.key)

    def look_at_first(self, options: Iterable[CandidateKey]) -> None:
        """Adds keys that YARN copies into one. The first that is set hides the rest, even if YARN then ignores it."""
        hidden = ""
        for option in options:
            self.look(option._replace(blocked=option.blocked or option.weaker or hidden) if hidden else option)
            if not (hidden or option.blocked) and (option.text or option.key in self._config.raw):
                hidden = f"{option.where} comes first"

    def _weigh(
        self, option: CandidateKey, raw: str, site_only: bool, origin: Origin | None
    ) -> tuple[CandidateStatus, str]:
        """Parses a key that is set, and returns whether it wins and why."""
        if origin and origin.recipe.error:
            return CandidateStatus.INVALID, origin.recipe.error
        has_variables = "${" in raw
        if has_variables and not self.decided and self._config.unknown_variables(raw):
            self._assumed.add(NO_ENVIRONMENT)
        try:
            text = self._config.expand(raw, option.variables) if has_variables else raw
            value = (option.type or self._value_type).parse(text, self._context)
        except BadValue as error:
            if has_variables and (variable := self._config.unresolved.get(option.key)):
                self._is_unknown = True
                return CandidateStatus.INVALID, f"${{{variable}}} is unknown"
            return CandidateStatus.INVALID, str(error)
        except IgnoredValue as reason:
            return CandidateStatus.LOSES, str(reason)
        if self.decided:
            return CandidateStatus.LOSES, option.weaker or f"{self._winner_where} comes first"
        source, note = option.source, ""
        if site_only or self._config.from_site(option.key):
            source, note = Source.SITE, self._config.site_file_of(option.key)
        elif origin and origin.recipe.preset and source is Source.OWN:
            source, note = Source.PRESET, origin.recipe.preset
        elif source is Source.TEMPLATE:
            note = option.where.removeprefix("template ")
        self._winner, self._winner_where = Resolved(value, source, note), option.where
        return CandidateStatus.WINS, f"expands to {text}" if text != raw else ""

    def inherit(self, parent_path: str, inherited: Resolved, blocked: str = "") -> None:
        """Adds the parent's value and its candidates. `blocked` says why it cannot be inherited, if it cannot."""
        if self.decided or blocked:
            why = "overridden by a nearer setting" if self.decided else blocked
            self._candidates += _as_losers(inherited, why)
            return
        self._candidates += inherited.candidates
        if inherited.source not in (Source.INHERITED, Source.DEFAULT, Source.SITE):
            inherited = replace(inherited, source=Source.INHERITED, note=parent_path)
        self._winner, self._winner_where = inherited, parent_path

    def offer(self, where: str, resolved: Resolved) -> None:
        """Adds a value that no key holds: a default, or the result of a formula."""
        if self.decided:
            self._candidates.append(
                Candidate(where, resolved.text, CandidateStatus.LOSES, f"{self._winner_where} comes first")
            )
        else:
            self._candidates.append(Candidate(where, resolved.text, CandidateStatus.WINS, resolved.note))
            self._winner, self._winner_where = resolved, where

    def default(self, value: object, *assumed: Assumption) -> Resolved:
        """Adds YARN's default as the last candidate, and returns the result."""
        self.offer("YARN default", Resolved(value, Source.DEFAULT, assumed=frozenset(assumed)))
        return self.result()

    def result(self) -> Resolved:
        won = self._winner
        assert won
        follows_invalid = False
        fault = "the value above cannot be told" if self._is_unknown else "YARN would refuse the value above"
        for index, candidate in enumerate(self._candidates):
            if candidate.status is CandidateStatus.WINS and follows_invalid:
                self._candidates[index] = candidate._replace(why=f"stands in here; {fault}")
            follows_invalid |= candidate.status is CandidateStatus.INVALID
        assumed = won.assumed | self._assumed if self._assumed else won.assumed
        return Resolved(won.value, won.source, won.note, (*self._candidates,), won.inputs, assumed)


def derived_value(
    value: object, formula: str, *inputs: FormulaInput, assumed: frozenset[Assumption] = frozenset()
) -> Resolved:
    """Returns a value that a formula gives. It rests on all the assumptions of its inputs."""
    assumed = assumed.union(*(source.resolved.assumed for source in inputs))
    return Resolved(value, Source.DERIVED, formula, inputs=inputs, assumed=assumed)


def overrule(looked_up: Resolved, by: Resolved) -> Resolved:
    """Returns `by`, which is in force whatever the keys say. The keys stay in its chain as losers."""
    if looked_up.value == by.value and looked_up.source.is_own:
        return replace(looked_up, inputs=by.inputs)
    return replace(by, candidates=(*by.candidates, *_as_losers(looked_up, by.note)))


def _as_losers(resolved: Resolved, why: str) -> list[Candidate]:
    """Returns a value's candidates, with the winner turned into a loser."""
    return [
        candidate._replace(status=CandidateStatus.LOSES, why=why)
        if candidate.status is CandidateStatus.WINS
        else candidate
        for candidate in resolved.candidates
    ]
