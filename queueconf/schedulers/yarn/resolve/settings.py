"""Resolves the scheduler-wide and site properties, which scheduler_wide.py lists."""

from collections.abc import Sequence
from dataclasses import replace

from queueconf.core.protocols.tree import Field
from queueconf.core.resources.amounts import MEMORY, VCORES
from queueconf.core.results.provenance import Resolved, Source
from queueconf.core.spec.model import Address
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.resolve import calculator, lookup, value_chain
from queueconf.schedulers.yarn.resolve.config import NO_SITE, Config
from queueconf.schedulers.yarn.resolve.property_row import Property, field_for
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE
from queueconf.schedulers.yarn.values import types
from queueconf.schedulers.yarn.values.types import ParseContext

# Site keys that change what happens to jobs in ways that queueconf does not model.
_UNMODELLED = {
    keys.AUTHORIZER: "Another authorizer, such as Ranger, may admit other users than the ACLs do",
    keys.PREPROCESSOR: "The submission preprocessor may change a job's queue and label",
    keys.ENFORCED_LABELS: "Enforced partitions may change the label of a job's containers",
}


class Settings:
    """The scheduler-wide values. After a refresh, those that need a restart keep their value from `at_start`."""

    site_keys = frozenset(name for name, row in SCHEDULER_WIDE.items() if row.group == keys.SITE_FILE)

    def __init__(self, config: Config, at_start: "Settings | None" = None) -> None:
        self._at_start = at_start
        self._config = config
        self._values: dict[str, Resolved] = {}
        self._allocations: dict[tuple[str, str, bool], Resolved] = {}

    def fields(self) -> Sequence[Field]:
        return [
            field_for(row, row.name) for row in SCHEDULER_WIDE.values() if self._config.spec.version in row.versions
        ]

    def value(self, name: str) -> Resolved:
        if name not in self._values:
            row = SCHEDULER_WIDE[name]
            resolved = self.resolve(row)
            if self._at_start and row.needs_restart and (old := self._at_start.value(name).value) != resolved.value:
                kept = Resolved(old, Source.DERIVED, "a refresh keeps the value from the start")
                resolved = value_chain.overrule(resolved, kept)
            self._values[name] = resolved
        return self._values[name]

    def as_scheduler_sees(self, name: str) -> Resolved:
        """Resolves a site key as the scheduler does, which lets capacity-scheduler.xml override it."""
        return self.resolve(replace(SCHEDULER_WIDE[name], site_only=False))

    def in_site(self, name: str) -> Resolved:
        """Resolves a key as the rest of the ResourceManager does, which sees only the site files."""
        return self.resolve(replace(SCHEDULER_WIDE[name], site_only=True))

    def allocation(self, resource: str, end: str, *, site_only: bool = False) -> Resolved:
        """Resolves the "minimum" or "maximum". A resource type's own key beats the older -mb and -vcores keys."""
        if (asked := (resource, end, site_only)) not in self._allocations:
            self._allocations[asked] = self._resolve_allocation(*asked)
        return self._allocations[asked]

    def _resolve_allocation(self, resource: str, end: str, site_only: bool) -> Resolved:
        older = {MEMORY: f"yarn.scheduler.{end}-allocation-mb", VCORES: f"yarn.scheduler.{end}-allocation-vcores"}
        row = replace(
            SCHEDULER_WIDE[older.get(resource, older[VCORES])],
            name=keys.resource_type_key(resource, f"{end}-allocation"),
            type=types.LONG,
            default="-1" if resource in older else {"minimum": "0", "maximum": str(java.LONG_MAX)}[end],
        )
        newer = self.resolve(replace(row, site_only=True) if site_only else row)
        if resource not in older or newer.value != -1:
            return newer
        return self.in_site(older[resource]) if site_only else self.value(older[resource])

    def unmodelled_keys(self) -> dict[str, str]:
        """Maps each site key that is in use, and that queueconf does not model, to a sentence on what it does."""
        return {
            key: effect
            for key, effect in _UNMODELLED.items()
            if self.value(key).value and self.value(key).value != SCHEDULER_WIDE[key].default
        }

    def address(self, name: str) -> Address:
        return self._config.origin(keys.key_for(name), site=self._is_read_from_site(SCHEDULER_WIDE[name])).address

    def _is_read_from_site(self, row: Property) -> bool:
        return row.site_only or (row.group == keys.SITE_FILE and keys.key_for(row.name) not in self._config.own)

    def resolve(self, row: Property) -> Resolved:
        config, key = self._config, keys.key_for(row.name)
        chain = value_chain.ValueChain(config, row.type, ParseContext())
        if row.site_only and key in config.own:
            blocked = f"the ResourceManager reads this key from {keys.SITE_FILE} only"
            chain.look(value_chain.CandidateKey(keys.MAIN_FILE, key, Source.GLOBAL, blocked=blocked))
        in_site = self._is_read_from_site(row)
        where = config.site_file_of(key) if in_site else "scheduler-wide"
        lacking = "" if config.spec.version in row.versions else f"Hadoop {config.spec.version} does not have this key"
        chain.look(value_chain.CandidateKey(where, key, Source.OWN, blocked=lacking), site_only=in_site)
        assumed = [NO_SITE] if row.group == keys.SITE_FILE and not config.knows(key) else []
        resolved = chain.default(lookup.parsed_default(row, row.default, ParseContext()), *assumed)
        if resolved.value == calculator.DEFAULT:
            return replace(resolved, note="this calculator counts only memory, and not cores")
        return resolved
