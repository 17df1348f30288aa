"""Resolves the scheduler-wide table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from queueconf.core.protocols.tree import Field
from queueconf.core.results.provenance import Resolved, Source
from queueconf.core.spec.model import Address
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve import calculator
from queueconf.schedulers.yarn.resolve.config import NO_SITE, Config
from queueconf.schedulers.yarn.resolve.lookup import parsed_default
from queueconf.schedulers.yarn.resolve.property_row import Property, field_for
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE, SITE
from queueconf.schedulers.yarn.resolve.value_chain import CandidateKey, ValueChain, overrule
from queueconf.schedulers.yarn.values.types import ParseContext


def key_for(name: str) -> str:
    return name if name.startswith("yarn.") else keys.PREFIX + name


class Settings:
    site_keys = frozenset(name for name, row in SCHEDULER_WIDE.items() if row.group == SITE)

    def __init__(self, config: Config, at_start: "Settings | None" = None) -> None:
        self._at_start = at_start
        self._config = config
        self._values: dict[str, Resolved] = {}

    def fields(self) -> Sequence[Field]:
        return [
            field_for(row, row.name) for row in SCHEDULER_WIDE.values() if self._config.spec.version in row.versions
        ]

    def value(self, name: str) -> Resolved:
        if name not in self._values:
            row = SCHEDULER_WIDE[name]
            self._values[name] = self.resolve(row)
            if (
                self._at_start
                and row.needs_restart
                and (old := self._at_start.value(name)).value != self._values[name].value
            ):
                kept = Resolved(old.value, Source.DERIVED, "a refresh keeps the value from the start")
                self._values[name] = overrule(self._values[name], kept)
        return self._values[name]

    def as_scheduler_sees(self, name: str) -> Resolved:
        """A few site keys are read once more by the scheduler, which has capacity-scheduler.xml on top."""
        return self.resolve(replace(SCHEDULER_WIDE[name], site_only=False))

    def site_value(self, name: str) -> Any:
        return self.in_site(name).value

    def in_site(self, name: str) -> Resolved:
        """The other way round: what the ResourceManager itself sees of a key that the scheduler reads too."""
        return self.resolve(replace(SCHEDULER_WIDE[name], site_only=True))

    def address(self, name: str) -> Address:
        row, key = SCHEDULER_WIDE[name], key_for(name)
        return self._config.origin(
            key, site=row.site_only or (row.group == SITE and key not in self._config.own)
        ).address

    def resolve(self, row: Property) -> Resolved:
        config, key = self._config, key_for(row.name)
        chain = ValueChain(config, row.type, ParseContext())
        if row.site_only and key in config.own:
            blocked = f"the ResourceManager reads this key from {SITE} only"
            chain.look(CandidateKey(keys.MAIN_FILE, key, Source.GLOBAL, blocked=blocked))
        in_site = row.site_only or (row.group == SITE and key not in config.own)
        lacking = f"Hadoop {config.spec.version} does not have this key" * (config.spec.version not in row.versions)
        chain.look(
            CandidateKey(config.site_file_of(key) if in_site else "scheduler-wide", key, Source.OWN, blocked=lacking),
            site_only=in_site,
        )
        assumed = [NO_SITE] if row.group == SITE and not config.knows(key) else []
        resolved = chain.default(parsed_default(row, row.default, ParseContext()), *assumed)
        if resolved.value == calculator.DEFAULT:
            return replace(resolved, note="this calculator counts only memory, and not cores")
        return resolved
