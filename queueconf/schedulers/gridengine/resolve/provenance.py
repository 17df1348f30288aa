"""Builds a resolved value with its provenance: the host, its host groups, the queue, its presets and the default."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from queueconf.core.results.provenance import (
    Assumption,
    Candidate,
    CandidateStatus,
    FormulaInput,
    Origin,
    Resolved,
    Source,
)
from queueconf.core.text.words import format_list
from queueconf.schedulers.gridengine.keys import HOSTLIST, NONE, Key, is_group, is_none, key_of, queue_address
from queueconf.schedulers.gridengine.qconf_text import ImportedObject, imported_objects
from queueconf.schedulers.gridengine.resolve.config import DEFAULT_ENTRIES, CellConfig
from queueconf.schedulers.gridengine.resolve.entries import Entry


class ProvenanceBuilder:
    def __init__(self, config: CellConfig) -> None:
        self._config = config

    def resolve(self, path: str, attribute: str, member: str = "") -> Resolved:
        """Resolves an attribute for a host or a group of the queue at `path`, or without one for the queue."""
        resolved = _with_qconf_spelling(self._resolve(path, attribute, member))
        entries = self._config.entries(path)[attribute]
        if not member or (not is_group(member) and member in entries.overrides):
            return resolved
        return replace(resolved, assumed=self.group_assumptions(entries.groups))

    def group_assumptions(self, paths: Iterable[str]) -> frozenset[Assumption]:
        """Returns the assumption that a value needs if these queues or groups include a group of unknown hosts."""
        groups = list(dict.fromkeys(group for path in paths for group in self._config.assumed_groups(path)))
        if not groups:
            return frozenset()
        text = f"The hosts of {format_list(groups)} are not known, and are left out."
        return frozenset([Assumption("groups", text)])

    def unchecked(self, path: str, name: str) -> Resolved:
        origin, text = self.origin(path, name), self._config.composition.plain.queues[path].set[name]
        preset = origin.recipe.preset
        candidate = Candidate(
            f"preset {preset}" if preset else f"queue {path}", text, CandidateStatus.WINS, origin=origin
        )
        return Resolved(text, Source.PRESET if preset else Source.OWN, preset, (candidate,))

    def _resolve(self, path: str, attribute: str, member: str) -> Resolved:
        config = self._config
        winner, value = config.winning_entry(path, attribute, member), config.value(path, attribute, member)
        conflicting_groups = config.conflicting_groups(path, attribute, member)
        candidates = tuple(self._candidates(path, winner, member, conflicting_groups))
        if conflicting_groups:
            note = f"{' and '.join(conflicting_groups)} each set it, so the queue's default applies"
            return Resolved(value, Source.AMBIGUOUS, note, candidates, self.hostlists(conflicting_groups, member))
        if winner is DEFAULT_ENTRIES[attribute]:
            return Resolved(value, Source.DEFAULT, "", candidates)
        target = config.groups.canonical(winner.target) if winner.target is not None else ""
        if target != member:
            inputs = self.hostlists([target], member) if target else ()
            return Resolved(value, Source.INHERITED, target or path, candidates, inputs)
        preset = self.origin(path, winner.name).recipe.preset
        return Resolved(value, Source.PRESET if preset else Source.OWN, preset, candidates)

    def override(self, path: str, entry: Entry) -> Resolved:
        """Resolves an override as the queue holds it, whichever hosts it reaches."""
        candidates = tuple(self._key_candidates(path, entry, path, CandidateStatus.WINS))
        preset = self.origin(path, entry.name).recipe.preset
        value = entry.text if entry.refusal else entry.value
        return _with_qconf_spelling(Resolved(value, Source.PRESET if preset else Source.OWN, preset, candidates))

    def hostlists(self, paths: list[str], member: str = "") -> tuple[FormulaInput, ...]:
        """Returns the hostlists that put `member` into these queues or groups, or without one all of theirs."""
        found = dict.fromkeys(group for path in paths for group in self._config.groups.leading_to(path, member))
        return tuple(FormulaInput(group, HOSTLIST, self.resolve(group, HOSTLIST)) for group in found if group != member)

    def origin(self, path: str, name: str) -> Origin:
        address = queue_address(path, name)
        offers, original = self._config.composition.texts_for(address), self._originals.get(path)
        if not offers:
            return Origin(address, key_of(address))
        if original and name in original.lines and original.values[name] == offers[0].text:
            return Origin(address, key_of(address), original.file, original.lines[name], offers[0].recipe)
        return Origin(address, key_of(address), recipe=offers[0].recipe)

    def _candidates(self, path: str, winner: Entry, member: str, conflicting_groups: list[str]) -> Iterator[Candidate]:
        """Yields a candidate for each place that qmaster looks in, in its order."""

        def status_of(entry: Entry) -> CandidateStatus:
            return CandidateStatus.WINS if entry is winner else CandidateStatus.LOSES

        attribute = winner.attribute.name
        entries = self._config.entries(path)[attribute]
        targets = [member, *self._config.overriding_groups(path, attribute, member)] if member else []
        for target in dict.fromkeys(targets):
            where = f"{'host group' if is_group(target) else 'host'} {target}"
            entry = entries.overrides.get(target)
            if not entry:
                yield Candidate(where, None, CandidateStatus.UNSET)
                continue
            others = [group for group in conflicting_groups if group != target]
            why = f"ambiguous with {', '.join(others)}" if others else "the host's own value comes first"
            yield from self._key_candidates(path, entry, where, status_of(entry), why)
            if replaced := entries.replaced.get(target):
                why = f"written within {attribute}, which {Key(attribute, target)} replaces"
                yield Candidate(where, replaced.text, CandidateStatus.LOSES, why, self.origin(path, replaced.name))
        where = path if is_group(path) else f"queue {path}"
        if entries.default:
            why = "an override comes first"
            yield from self._key_candidates(path, entries.default, where, status_of(entries.default), why)
        else:
            yield Candidate(where, None, CandidateStatus.UNSET)
        yield Candidate("default", winner.attribute.default, status_of(DEFAULT_ENTRIES[attribute]))

    def _key_candidates(
        self, path: str, entry: Entry, where: str, status: CandidateStatus, why: str = ""
    ) -> Iterator[Candidate]:
        """Yields a candidate for the text in force for one key, and then one for each preset's text that it hides."""
        origin = self.origin(path, entry.name)
        if entry.refusal:
            status, why = CandidateStatus.INVALID, str(entry.refusal)
        for number, offer in enumerate(self._config.composition.texts_for(origin.address)):
            place = f"preset {offer.recipe.preset}" if offer.recipe.preset else where
            if offer.recipe.preset and entry.target:
                place += f", for {entry.target}"
            if number == 0:
                yield Candidate(place, entry.text, status, "" if status is CandidateStatus.WINS else why, origin)
            else:
                hidden = Origin(origin.address, origin.key, recipe=offer.recipe)
                yield Candidate(place, offer.text, CandidateStatus.LOSES, "overridden on the queue", hidden)

    @cached_property
    def _originals(self) -> dict[str, ImportedObject]:
        return imported_objects(self._config.spec)


def _with_qconf_spelling(resolved: Resolved) -> Resolved:
    """Spells a value as qconf does. A text that qmaster refuses is shown itself, not the one that stands in for it."""
    first = next(
        place for place in resolved.candidates if place.status in (CandidateStatus.WINS, CandidateStatus.INVALID)
    )
    if first.status is CandidateStatus.INVALID and resolved.source is not Source.AMBIGUOUS:
        return replace(resolved, source=Source.INVALID, note="", inputs=(), spelling=first.text or "empty")
    if isinstance(resolved.value, bool):
        return replace(resolved, spelling=str(resolved.value).upper())
    return replace(resolved, spelling=NONE) if is_none(resolved.text) else resolved
