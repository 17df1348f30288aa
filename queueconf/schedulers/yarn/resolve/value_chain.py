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

    where: str
    key: str
    source: Source
    text: str | None = None
    # Why YARN passes over it even when it is set.
    blocked: str = ""
    # Why it loses to an earlier place.
    weaker: str = ""
    variables: VariableScope = VariableScope.ALL
    type: ValueType | None = None


class ValueChain:
    """Collects the candidates for one value, strongest first. The first usable one wins."""

    def __init__(self, config: Config, kind: ValueType, parse_context: ParseContext) -> None:
        self._config = config
        self._kind = kind
        self._reading = parse_context
        self._candidates: list[Candidate] = []
        self._winner: Resolved | None = None
        self._winner_where = ""
        self._assumed: set[Assumption] = set()
        self._is_unknown = False

    @property
    def decided(self) -> bool:
        return self._winner is not None

    def look(self, place: CandidateKey, *, site_only: bool = False) -> None:
        """Adds one key as a candidate, followed by its duplicate definitions."""
        config = self._config
        raw = place.text or (config.site.set if site_only else config.raw).get(place.key)
        origin = None if place.text or raw is None else config.origin(place.key, site=site_only)
        if raw is None:
            self._candidates.append(Candidate(place.where, None, CandidateStatus.UNSET))
        elif place.blocked:
            self._candidates.append(Candidate(place.where, raw, CandidateStatus.LOSES, place.blocked, origin))
        else:
            self._candidates.append(Candidate(place.where, raw, *self._weigh(place, raw, site_only, origin), origin))
        if not place.text and not site_only and config.may_shadow(place.key):
            self._candidates += config.shadowed(place.key)

    def look_at_first(self, places: Iterable[CandidateKey]) -> None:
        """Adds keys that YARN copies into one. The first that is set hides the rest, even if YARN then ignores it."""
        hidden = ""
        for place in places:
            self.look(place._replace(blocked=place.blocked or place.weaker or hidden) if hidden else place)
            if not (hidden or place.blocked) and (place.text or place.key in self._config.raw):
                hidden = f"{place.where} comes first"

    def _weigh(
        self, place: CandidateKey, raw: str, site_only: bool, origin: Origin | None
    ) -> tuple[CandidateStatus, str]:
        """Parses a key that is set, and returns whether it wins and why."""
        if origin and origin.recipe.error:
            return CandidateStatus.INVALID, origin.recipe.error
        has_variables = "${" in raw
        if has_variables and not self.decided and self._config.unknown_variables(raw):
            self._assumed.add(NO_ENVIRONMENT)
        try:
            text = self._config.expand(raw, place.variables) if has_variables else raw
            value = (place.type or self._kind).parse(text, self._reading)
        except BadValue as error:
            if has_variables and (variable := self._config.unresolved.get(place.key)):
                self._is_unknown = True
                return CandidateStatus.INVALID, f"${{{variable}}} is unknown"
            return CandidateStatus.INVALID, str(error)
        except IgnoredValue as reason:
            return CandidateStatus.LOSES, str(reason)
        if self.decided:
            return CandidateStatus.LOSES, place.weaker or f"{self._winner_where} comes first"
        if site_only or self._config.from_site(place.key):
            self._win(place.where, Resolved(value, Source.SITE, self._config.site_file_of(place.key)))
        elif origin and origin.recipe.preset and place.source is Source.OWN:
            self._win(place.where, Resolved(value, Source.PRESET, origin.recipe.preset))
        else:
            self._win(
                place.where,
                Resolved(
                    value, place.source, place.where.removeprefix("template ") * (place.source is Source.TEMPLATE)
                ),
            )
        return CandidateStatus.WINS, f"expands to {text}" if text != raw else ""

    def inherit(self, parent_path: str, inherited: Resolved, blocked: str = "") -> None:
        """Adds the parent's value and its candidates. `blocked` says why it cannot be inherited, if it cannot."""
        if self.decided or blocked:
            why = "overridden by a nearer setting" if self.decided else blocked
            self._candidates += [
                each._replace(status=CandidateStatus.LOSES, why=why) if each.status is CandidateStatus.WINS else each
                for each in inherited.candidates
            ]
            return
        self._candidates += inherited.candidates
        if inherited.source not in (Source.INHERITED, Source.DEFAULT, Source.SITE):
            inherited = replace(inherited, source=Source.INHERITED, note=parent_path)
        self._win(parent_path, inherited)

    def offer(self, where: str, resolved: Resolved) -> None:
        """Adds a value that no key holds: a default, or the result of a formula."""
        if self.decided:
            self._candidates.append(
                Candidate(where, resolved.text, CandidateStatus.LOSES, f"{self._winner_where} comes first")
            )
        else:
            self._candidates.append(Candidate(where, resolved.text, CandidateStatus.WINS, resolved.note))
            self._win(where, resolved)

    def default(self, value: object, *assumed: Assumption) -> Resolved:
        """Adds YARN's default as the last candidate, and returns the result."""
        self.offer("YARN default", Resolved(value, Source.DEFAULT, assumed=frozenset(assumed)))
        return self.result()

    def result(self) -> Resolved:
        won = self._winner
        assert won
        is_standing_in = False
        fault = "the value above cannot be told" if self._is_unknown else "YARN would refuse the value above"
        for index, each in enumerate(self._candidates):
            if each.status is CandidateStatus.WINS and is_standing_in:
                self._candidates[index] = each._replace(why=f"stands in here; {fault}")
            is_standing_in |= each.status is CandidateStatus.INVALID
        assumed = won.assumed | self._assumed if self._assumed else won.assumed
        return Resolved(won.value, won.source, won.note, (*self._candidates,), won.inputs, assumed)

    def _win(self, where: str, resolved: Resolved) -> None:
        self._winner, self._winner_where = resolved, where


def derived_value(
    value: object, formula: str, *inputs: FormulaInput, assumed: frozenset[Assumption] = frozenset()
) -> Resolved:
    """Returns a value that a formula gives. It rests on all the assumptions of its inputs."""
    assumed = assumed.union(*(each.resolved.assumed for each in inputs))
    return Resolved(value, Source.DERIVED, formula, inputs=inputs, assumed=assumed)


def overrule(looked_up: Resolved, by: Resolved) -> Resolved:
    """Returns `by`, which is in force whatever the keys say. The keys stay in its chain as losers."""
    if looked_up.value == by.value and looked_up.source.is_own:
        return replace(looked_up, inputs=by.inputs)
    losers = [
        each._replace(status=CandidateStatus.LOSES, why=by.note) if each.status is CandidateStatus.WINS else each
        for each in looked_up.candidates
    ]
    return replace(by, candidates=(*by.candidates, *losers))
