"""Holds the flat keys as the ResourceManager sees them, with capacity-scheduler.xml laid over yarn-site.xml.

It also expands ${variables}, and knows the file and line of each key.
"""

import re
import weakref
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from copy import copy
from enum import Enum, auto
from functools import cached_property

from queueconf.core.compose import Composition
from queueconf.core.results.provenance import Assumption, Candidate, CandidateStatus, Origin
from queueconf.core.spec.model import Site, Spec
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.hadoop_xml.definitions import Definitions, current_definitions
from queueconf.schedulers.yarn.resolve import resource_types
from queueconf.schedulers.yarn.resolve.key_index import KeyIndex
from queueconf.schedulers.yarn.resolve.layout import Layout
from queueconf.schedulers.yarn.resolve.reach import Reach, reach_between
from queueconf.schedulers.yarn.resolve.saved_results import SavedResults
from queueconf.schedulers.yarn.values.types import BadValue

MAX_SUBSTITUTIONS = 20
MAX_EXPANDED_LENGTH = 2_000_000
VARIABLE = re.compile(r"\$\{([^}$ ]+)\}")

_WEIGHT_VECTOR = re.compile(r"=[\d.]+w\s*\]")
# The fields of a spec from which its keys, and their origins, follow.
_KEY_FIELDS = ("queues", "settings", "other", "site", "presets", "layers", "files", "renamed")
NO_SITE = Assumption("site", f"No whole {keys.SITE_FILE} was given, so Hadoop's defaults are assumed for missing keys.")
NO_RESOURCE_TYPES = Assumption(
    "resource-types",
    f"No {keys.RESOURCE_TYPES_FILE} was given, so it is assumed to list only the resources that queues need. "
    "The default calculator does not start with any. Give it with the site, empty if there is none.",
)
NO_ENVIRONMENT = Assumption(
    "environment",
    "A value uses a ${variable} that no file defines. The ResourceManager's environment is assumed not to either.",
)


class VariableScope(Enum):
    """Which ${variables} YARN expands in a value. It reads some templates apart from the configuration."""

    ALL = auto()
    ENVIRONMENT = auto()
    NONE = auto()


class Config:
    """A spec's keys: `site` has those of the site files, `own` those of capacity-scheduler.xml, and `raw` both.

    It never changes, so all trees of the spec share it, and through it the `results` of checking them.
    """

    def __init__(self, spec: Spec, similar: Sequence["Config"] = (), *, at_start: "Config | None" = None) -> None:
        """Takes over from the `similar` ones whatever still holds. With `at_start`, it reads as a refresh does."""
        self.spec = spec
        self._at_start = at_start
        nearest = min(similar, key=lambda other: abs(len(other.spec.queues) - len(spec.queues)), default=None)
        self.composition: Composition = Composition(spec, nearest.composition if nearest else None)
        self.site = self.composition.plain.site or Site()
        # The keys that are missing here because a refresh, unlike a start, does not read core-site.xml.
        self.core_site_keys: frozenset[str] = frozenset(self.from_core_site() if at_start else ())
        if self.core_site_keys:
            self.site = _without_core_site(self.site, self.core_site_keys)
        self.own = keys.native_values(self.composition.plain)
        self.raw = self.site.set | self.own if self.site.set or self.site.final else self.own
        for key in self.site.final:
            self.raw.pop(key, None)
            if key in self.site.set:
                self.raw[key] = self.site.set[key]
        self._similar_index: KeyIndex | None = nearest.index if nearest else None
        self._results = SavedResults()
        # They are compared with this one only if it is checked. Weak, or each draft would keep all before it alive.
        self._to_compare = [weakref.ref(other) for other in similar]

    @property
    def results(self) -> SavedResults:
        waiting, self._to_compare = self._to_compare, []
        for other in filter(None, (reference() for reference in waiting)):
            self._results.share_with(other._results, self.reach_from(other))
        return self._results

    @classmethod
    def of(cls, spec: Spec, similar: Sequence["Config"] = ()) -> "Config":
        """Returns the spec's keys, which may be those of one of `similar`."""
        for other in similar:
            if other.spec is spec:
                return other
        for other in similar:
            has_same_keys = all(getattr(other.spec, name) is getattr(spec, name) for name in _KEY_FIELDS)
            if has_same_keys and other.spec.version == spec.version:
                return other._on_other_cluster(spec)
        return cls(spec, similar)

    def for_spec(self, spec: Spec) -> "Config":
        """Returns the keys of a spec that is much like this one's."""
        return Config.of(spec, [self.at_start])

    def reach_from(self, other: "Config") -> Reach:
        """Returns the queues, of either tree, that may differ between the two."""
        own, others = self._results, other._results
        if own is others:
            return Reach()
        known = own.reaches.get(others) or others.reaches.get(own)
        return known or own.reaches.setdefault(others, reach_between(other, self))

    def _on_other_cluster(self, spec: Spec) -> "Config":
        """Returns the same keys, for a spec that has other nodes, or another snapshot, scenarios or waivers."""
        results = self.results if spec.nodes == self.spec.nodes else SavedResults()
        twin = copy(self)
        twin.spec, twin.composition = spec, Composition(spec, self.composition)
        twin._results, twin._to_compare = results, []
        return twin

    @property
    def at_start(self) -> "Config":
        """The same spec as a start reads it, which unlike a refresh includes core-site.xml."""
        return self._at_start or self

    def on_refresh(self) -> "Config":
        return Config(self.spec, at_start=self) if not self._at_start and self.from_core_site() else self

    @cached_property
    def layout(self) -> Layout:
        lists = {key: raw for key, raw in self.raw.items() if key.endswith(".queues")}
        if not self.with_variables.keys().isdisjoint(lists):
            return Layout(self.text_or_empty)
        similar = self._similar_index
        return similar.layout if similar and similar.layout.lists == lists else Layout(lists.get, lists)

    @cached_property
    def index(self) -> KeyIndex:
        index = KeyIndex(list(self.raw), self.layout, self.spec.version)
        return self._similar_index if self._similar_index and self._similar_index == index else index

    def text_or_empty(self, key: str) -> str:
        """Returns a key's expanded value, or "" if it is not set or cannot be expanded."""
        try:
            return self.text(key) or ""
        except BadValue:
            return ""

    def from_core_site(self) -> list[str]:
        return [key for key in self.site.set if self.site.sources.get(key) == keys.CORE_FILE]

    def site_file_of(self, key: str) -> str:
        return self.site.sources.get(key, keys.SITE_FILE)

    @cached_property
    def imported(self) -> Definitions:
        """The definitions in the XML files that the spec was imported from."""
        return current_definitions(self.spec)

    def text(self, key: str) -> str | None:
        """Returns a key's value with its variables expanded, or None if it is not set."""
        raw = self.raw.get(key)
        return raw if raw is None or "${" not in raw else self.expand(raw)

    def expand(self, raw: str, scope: VariableScope = VariableScope.ALL) -> str:
        """Substitutes ${variables} as Hadoop does, which stops at the first one that is not defined."""
        if scope is VariableScope.NONE:
            return raw
        text = raw
        for _ in range(MAX_SUBSTITUTIONS):
            match = VARIABLE.search(text)
            if match is None or (scope is VariableScope.ENVIRONMENT and not match[1].startswith("env.")):
                return text
            if (value := self._variable(match[1])) is None:
                return text
            if match[0] in value:
                return raw
            text = text[: match.start()] + value + text[match.end() :]
            if len(text) > MAX_EXPANDED_LENGTH:
                break
        raise BadValue(f"This needs {MAX_SUBSTITUTIONS} or more ${{…}} substitutions, so Hadoop gives up on it.")

    def _variable(self, name: str) -> str | None:
        """Returns a variable's value. The user supplies an environment variable as a key named env.NAME."""
        if with_default := re.fullmatch(r"(env\..*?)(:?)-(.*)", name, re.S):
            given = self.raw.get(with_default[1])
            return with_default[3] if given is None or (with_default[2] and not given) else given
        return self.raw.get(name)

    def unknown_variables(self, raw: str) -> list[str]:
        """Returns the undefined variables that a value uses, directly or through other variables."""
        found: list[str] = []
        waiting = [raw]
        while waiting:
            for name in map(_without_default, VARIABLE.findall(waiting.pop())):
                if name not in found:
                    found.append(name)
                    waiting.append(self.raw.get(name, ""))
        return [name for name in found if name not in self.raw and name not in self.core_site_keys]

    @cached_property
    def with_variables(self) -> dict[str, str]:
        """The keys whose value has a ${variable}."""
        return {key: raw for key, raw in self.raw.items() if "${" in raw}

    @cached_property
    def variables(self) -> set[str]:
        """The names that those values use. An environment variable is here with its default, and without."""
        names = {name for raw in self.with_variables.values() for name in VARIABLE.findall(raw)}
        return names | set(map(_without_default, names))

    @cached_property
    def unresolved(self) -> dict[str, str]:
        """Maps each key to a variable in its value that no file defines and that has no default."""
        found = {}
        for key, raw in self.with_variables.items():
            with suppress(BadValue):
                match = VARIABLE.search(self.expand(raw)) if key.startswith("yarn.") else None
                if match and self._variable(match[1]) is None and match[1] not in self.core_site_keys:
                    found[key] = match[1]
        return found

    @cached_property
    def _with_amounts(self) -> dict[str, str]:
        return {key: text for key, text in self.own.items() if "=" in text}

    @cached_property
    def _custom_resources(self) -> dict[str, dict[str, str]]:
        return {}

    def custom_resources_in(self, ending: str) -> dict[str, str]:
        """Maps each custom resource that a key with this ending names to the first such key."""
        if ending not in self._custom_resources:
            self._custom_resources[ending] = resource_types.custom_resources_in(self._with_amounts, ending)
        return self._custom_resources[ending]

    @cached_property
    def has_weight_vector(self) -> bool:
        return any(map(_WEIGHT_VECTOR.search, self._with_amounts.values()))

    def knows(self, key: str) -> bool:
        """Whether we know what the site sets this key to. A whole yarn-site.xml also shows that a key is not set."""
        return self.site.whole or key in self.site.set or key in self.site.final

    @property
    def knows_resource_types(self) -> bool:
        """Whether we know the resource types. They may be in resource-types.xml, so yarn-site.xml is not enough."""
        return keys.RESOURCE_TYPES in self.site.set or (self.site.whole and self.site.with_resource_types)

    def why_assumed_off(self, key: str) -> str:
        if variable := self.unresolved.get(key):
            return f"{key} is assumed off, since no given file defines ${{{variable}}}"
        return f"{key} is assumed off, since no whole {keys.SITE_FILE} was given"

    def from_site(self, key: str) -> bool:
        """Whether the value in force comes from a site file, and not from capacity-scheduler.xml."""
        return key in self.site.set and (key in self.site.final or key not in self.own)

    def origin(self, key: str, *, site: bool = False) -> Origin:
        """Returns where the value in force is written, or where it would be written if the key is not set."""
        if site or self.from_site(key):
            address = keys.site_address(key)
            return Origin(address, key, self.site_file_of(key), recipe=self.composition.recipe(address))
        return self._own_origin(key)

    def _own_origin(self, key: str) -> Origin:
        address = keys.address_of(key, self.spec)
        definition = self.imported.winners.get(key) if key in self.own else None
        recipe = self.composition.recipe(address)
        if definition and keys.same_text(key, definition.text, self.own[key]) and not any(recipe):
            return Origin(address, key, definition.file, definition.line)
        return Origin(address, key, recipe=recipe)

    def may_shadow(self, key: str) -> bool:
        """A quick test of whether `shadowed` could yield anything."""
        in_presets = key in self.own and key.endswith(self._preset_endings)
        return in_presets or key in self.site.set or key in self.site.final or key in self.imported.by_key

    @cached_property
    def _preset_endings(self) -> tuple[str, ...]:
        return tuple({name for values in self.spec.presets.values() for name in values})

    def shadowed(self, key: str) -> Iterator[Candidate]:
        """Yields the other definitions of a key, which have no effect, each with the reason."""
        if key in self.own and key in self.site.final:
            why = f"{self.site_file_of(key)} makes this key final"
            yield Candidate(keys.MAIN_FILE, self.own[key], CandidateStatus.LOSES, why, self._own_origin(key))
        if self.spec.presets:
            yield from self._overridden_presets(key)
        # Unsetting an imported key removes every definition of it from the export, so those are not listed.
        if key in self.own or key not in self.imported.winners:
            for definition in self.imported.losers(key):
                final = self.imported.finals.get(key)
                if definition.text is None:
                    why = "an empty <value> defines nothing"
                elif final and self.imported.by_key[key].index(final) < self.imported.by_key[key].index(definition):
                    why = f"the definition on line {final.line} is final"
                else:
                    why = "a later definition replaces it"
                origin = Origin(keys.address_of(key, self.spec), key, definition.file, definition.line)
                yield Candidate("another definition", definition.text or "", CandidateStatus.LOSES, why, origin)
        if key in self.site.set and not self.from_site(key):
            why = f"{keys.MAIN_FILE} is read after it"
            origin = self.origin(key, site=True)
            yield Candidate(origin.file, self.site.set[key], CandidateStatus.LOSES, why, origin)

    def _overridden_presets(self, key: str) -> Iterator[Candidate]:
        address = keys.address_of(key, self.spec)
        offers = self.composition.texts_for(address)
        for text, recipe in offers[1:]:
            later = offers[0].recipe.preset
            why = f"the preset {later} is listed after it" if later else "the queue's own value beats its presets"
            yield Candidate(address.queue, text, CandidateStatus.LOSES, why, Origin(address, key, recipe=recipe))


def _without_default(variable: str) -> str:
    return re.sub(r"^(env\..*?):?-.*", r"\1", variable, flags=re.S)


def _without_core_site(site: Site, lost: Container[str]) -> Site:
    """Drops the values from core-site.xml. Where another site file has the key too, its value takes over."""
    values = {key: text for key, text in site.set.items() if key not in lost}
    values |= {key: text for key, others in site.shadowed.items() if key in lost for text in others.values()}
    return site.model_copy(update={"set": values, "final": tuple(key for key in site.final if key not in lost)})
