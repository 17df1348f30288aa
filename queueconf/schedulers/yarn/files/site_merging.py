"""Merges yarn-site.xml, core-site.xml and resource-types.xml in the order that a starting ResourceManager does."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from queueconf.core.secrets.redaction import refuse_secret_text
from queueconf.core.spec.model import Site
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import daemon_files

# Hadoop loads all three, and then the first two again. The last value wins, unless an earlier one is final.
_LOAD_ORDER = (*keys.SITE_FILES, keys.CORE_FILE, keys.SITE_FILE)


@dataclass
class SitePart:
    """Some or all keys of one of the three site files. They may include passwords."""

    file: str
    values: dict[str, str] = field(default_factory=dict)
    finals: tuple[str, ...] = ()
    # They are all of the file's keys, and not only someone's overrides.
    whole: bool = False


def merge_site(site: Site | None, given: Sequence[SitePart], scheduler_texts: Iterable[str]) -> Site | None:
    """Returns `site` with the given parts merged in, keeping only the keys that are needed.

    A whole file replaces what `site` has from that file, and overrides go on top of it.
    """
    parts = _split_by_file(site or Site())
    replaced = {part.file for part in given if part.whole}
    parts |= {file: SitePart(file) for file in replaced}
    kept = {key for part in parts.values() for key in (*part.values, *part.finals)}
    for part in given:
        values = {key: escape_jinja(text) for key, text in part.values.items()}
        for key in filter(daemon_files.affects_scheduler, values):
            refuse_secret_text(key, values[key])
        parts[part.file].values |= values
        parts[part.file].finals += part.finals
    # A secret's key goes from every file, or another file's value would seem to be in force.
    kept = (kept | _needed_keys(parts, scheduler_texts)) - secret_keys(given)
    whole = keys.SITE_FILE in replaced or bool(site and site.whole)
    with_types = keys.RESOURCE_TYPES_FILE in replaced or bool(site and site.with_resource_types)
    if not (kept or whole):
        return None
    return _merge_in_load_order(parts, kept).model_copy(update={"whole": whole, "with_resource_types": with_types})


def secret_keys(parts: Iterable[SitePart]) -> set[str]:
    return {key for part in parts for key, text in part.values.items() if daemon_files.is_secret_key(key, text)}


def _split_by_file(site: Site) -> dict[str, SitePart]:
    parts = {file: SitePart(file) for file in keys.SITE_FILES}

    def part_for(file: str | None) -> SitePart:
        return parts.get(file or "", parts[keys.SITE_FILE])

    for key, text in site.set.items():
        for file, other in site.shadowed.get(key, {}).items():
            part_for(file).values[key] = other
        part_for(site.sources.get(key)).values[key] = text
    for key in site.final:
        part_for(site.sources.get(key)).finals += (key,)
    return parts


def _needed_keys(parts: Mapping[str, SitePart], scheduler_texts: Iterable[str]) -> set[str]:
    """Returns the keys that affect the scheduler, and those that are used as ${variables}."""
    # A refresh reads the files in another order, so every value of a key counts.
    texts: dict[str, str] = {}
    for part in parts.values():
        texts |= {key: f"{texts.get(key, '')} {part.values.get(key, '')}" for key in (*part.values, *part.finals)}
    needed = set(filter(daemon_files.affects_scheduler, texts))
    return needed | daemon_files.variables_used([*scheduler_texts, *(texts[key] for key in needed)], texts)


def _merge_in_load_order(parts: Mapping[str, SitePart], kept: set[str]) -> Site:
    values: dict[str, str] = {}
    sources: dict[str, str] = {}
    finals: dict[str, None] = {}
    for file in _LOAD_ORDER:
        for key, text in parts[file].values.items():
            if key in kept and key not in finals:
                values[key], sources[key] = text, file
        for key in parts[file].finals:
            if key in kept:
                finals[key] = None
                sources.setdefault(key, file)
    shadowed: dict[str, dict[str, str]] = {}
    for file, part in parts.items():
        for key, text in part.values.items():
            if key in values and file != sources[key]:
                shadowed.setdefault(key, {})[file] = text
    sources = {key: file for key, file in sources.items() if file != keys.SITE_FILE}
    return Site(set=values, final=tuple(finals), sources=sources, shadowed=shadowed)
