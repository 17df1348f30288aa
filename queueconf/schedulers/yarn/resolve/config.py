"""Holds the flat keys as the ResourceManager sees them, with capacity-scheduler.xml laid over yarn-site.xml.

It also expands ${variables}, and knows the file and line of each key.
"""

import re
from collections.abc import Container, Iterator
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property

from queueconf.core.compose import Composition
from queueconf.core.results.provenance import Assumption, Candidate, CandidateStatus, Origin
from queueconf.core.spec.model import Site, Spec
from queueconf.schedulers.yarn import keys, releases
from queueconf.schedulers.yarn.hadoop_xml.definitions import Definitions, current_definitions
from queueconf.schedulers.yarn.values.types import BadValue

MAX_SUBSTITUTIONS = 20
MAX_EXPANDED_LENGTH = 2_000_000
VARIABLE = re.compile(r"\$\{([^}$ ]+)\}")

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
    """A spec's keys: `site` has those of the site files, `own` those of capacity-scheduler.xml, and `raw` both."""

    def __init__(self, spec: Spec, *, on_refresh: bool = False) -> None:
        self.spec = spec
        self.composition = Composition(spec)
        self.site = self.composition.plain.site or Site()
        # The keys that are missing here because a refresh, unlike a start, does not read core-site.xml.
        self.core_site_keys: frozenset[str] = frozenset(self.from_core_site() if on_refresh else ())
        if self.core_site_keys:
            self.site = _without_core_site(self.site, self.core_site_keys)
        self.own = keys.native_values(self.composition.plain)
        self.raw = self.site.set | self.own if self.site.set or self.site.final else self.own
        for key in self.site.final:
            self.raw.pop(key, None)
            if key in self.site.set:
                self.raw[key] = self.site.set[key]

    @cached_property
    def at_start(self) -> "Config":
        """The same spec as a start reads it, which unlike a refresh includes core-site.xml."""
        return Config(self.spec) if self.core_site_keys else self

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
            for name in VARIABLE.findall(waiting.pop()):
                name = re.sub(r"^(env\..*?):?-.*", r"\1", name, flags=re.S)
                if name not in found:
                    found.append(name)
                    waiting.append(self.raw.get(name, ""))
        return [name for name in found if name not in self.raw and name not in self.core_site_keys]

    @cached_property
    def unresolved(self) -> dict[str, str]:
        """Maps each key to a variable in its value that no file defines and that has no default."""
        found = {}
        for key, raw in self.raw.items():
            with suppress(BadValue):
                match = VARIABLE.search(self.expand(raw)) if "${" in raw and key.startswith("yarn.") else None
                if match and self._variable(match[1]) is None and match[1] not in self.core_site_keys:
                    found[key] = match[1]
        return found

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
        in_presets = bool(self.spec.presets) and key in self.own
        return in_presets or key in self.site.set or key in self.site.final or key in self.imported.by_key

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

    @cached_property
    def label_keys(self) -> list[str]:
        return [key for key in self.raw if f"{keys.LABELS}." in key and key.startswith(keys.PREFIX)]

    @cached_property
    def labels_by_path(self) -> dict[str, set[str]]:
        """Maps each queue path to the labels that any of its keys names, whether or not YARN reads that key."""
        labels: dict[str, set[str]] = {}
        for key in self.label_keys:
            path, _, rest = key.removeprefix(keys.PREFIX).partition(keys.LABELS + ".")
            if path and "." in rest:
                labels.setdefault(path[:-1], {""}).add(rest.partition(".")[0])
        return labels

    @cached_property
    def weighted_users_by_path(self) -> dict[str, list[str]]:
        users: dict[str, list[str]] = {}
        for key in self.raw:
            if key.endswith(".weight") and key.startswith(keys.PREFIX):
                path, _, user = key[len(keys.PREFIX) : -len(".weight")].partition(".user-settings.")
                if user and (releases.RELEASES[self.spec.version].weighs_any_user or re.fullmatch(r"\w+", user, re.A)):
                    users.setdefault(path, []).append(user)
        return users


def _without_core_site(site: Site, lost: Container[str]) -> Site:
    """Drops the values from core-site.xml. Where another site file has the key too, its value takes over."""
    values = {key: text for key, text in site.set.items() if key not in lost}
    values |= {key: text for key, others in site.shadowed.items() if key in lost for text in others.values()}
    return site.model_copy(update={"set": values, "final": tuple(key for key in site.final if key not in lost)})
