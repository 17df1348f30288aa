"""Sorts the keys found in a vendor's document into the scheduler's and the site's."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from queueconf.core.text.inputs import InputError
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import daemon_files
from queueconf.schedulers.yarn.files.key_search import DestinationFile, KeyGroup
from queueconf.schedulers.yarn.files.site_merging import SitePart


class ExtractedKeys(NamedTuple):
    # The keys for capacity-scheduler.xml.
    values: dict[str, str]
    # Keys given with no value. The vendors write those as an empty <value>, which defines nothing.
    emptied: frozenset[str]
    site: list[SitePart]


def extract_keys(groups: Sequence[KeyGroup], file: str) -> ExtractedKeys:
    """Returns the scheduler's keys, with the variables that they use, and the site's. The rest may be passwords."""
    groups = [group for group in groups if group.destination is not DestinationFile.ELSEWHERE]
    holders = [group for group in groups if not group.site_file and _own_keys(group)]
    holders = holders or [group for group in groups if keys.ROOT_QUEUES in group.values]
    sets = [_text_values(group, _own_keys(group), file) for group in holders]
    own = sets[0] if sets else {}
    for group, other in zip(holders, sets, strict=True):
        if other != own:
            raise InputError(
                f"This holds different sets of scheduler keys, under {_describe_place(holders[0])} "
                f"and under {_describe_place(group)}. Remove all but the one that you mean.",
                file=file,
            )
    values = {key: text for key, text in own.items() if text}
    beside = {key: text for group in holders for key, text in group.values.items() if text and isinstance(text, str)}
    # Only the scheduler's file is exported, so the variables that were defined in it must stay in it.
    if not any(group.site_file and group.whole for group in holders):
        daemon_files.refuse_secret_variables(beside)
    used = daemon_files.variables_used(values.values(), beside)
    values |= {key: text for key, text in beside.items() if key in used}
    of_site = {key: text for key, text in beside.items() if key not in own and daemon_files.affects_scheduler(key)}
    moved = used - of_site.keys() - daemon_files.variables_used(of_site.values(), beside)
    site = site_parts(groups, file, taken=holders, moved=moved)
    return ExtractedKeys(values, frozenset(own.keys() - values.keys()), site)


def site_parts(
    groups: Sequence[KeyGroup], file: str, taken: Sequence[KeyGroup] = (), moved: Collection[str] = ()
) -> list[SitePart]:
    """Turns groups of keys into parts of the site files.

    In the `taken` groups it skips the scheduler's own keys, and the variables that were `moved` along with them.
    """
    parts = []
    first: dict[tuple[str, str], tuple[str, KeyGroup]] = {}
    taken_ids = set(map(id, taken))
    for group in groups:
        name = group.site_file or keys.SITE_FILE
        skipped = {*_own_keys(group), *moved} if id(group) in taken_ids else set()
        texts = {key: text for key, text in group.values.items() if isinstance(text, str)}
        texts |= _text_values(group, filter(daemon_files.affects_scheduler, group.values), file)
        values = {key: text for key, text in texts.items() if text and key not in skipped}
        for key in filter(daemon_files.affects_scheduler, values):
            text, earlier = first.setdefault((name, key), (values[key], group))
            if text != values[key]:
                places = f"under {_describe_place(earlier)} and under {_describe_place(group)}"
                raise InputError(f"{key} differs {places}. Remove one of them.", file=file)
        parts.append(SitePart(name, values, tuple(key for key in group.finals if key not in skipped), group.whole))
    return parts


def _own_keys(group: KeyGroup) -> list[str]:
    """Returns the keys that go into capacity-scheduler.xml. A site key put there stays, even if YARN ignores it."""
    if group.destination is DestinationFile.SCHEDULER:
        return list(filter(daemon_files.affects_scheduler, group.values))
    return [key for key in group.values if key.startswith(keys.PREFIX)]


def _text_values(group: KeyGroup, wanted: Iterable[str], file: str) -> dict[str, str]:
    texts = {}
    for key in wanted:
        if not isinstance(value := group.values[key], str | None):
            raise InputError(
                f"The value of {key} is a list or a reference, such as !Ref. Write it out as quoted text.", file=file
            )
        texts[key] = value or ""
    return texts


def _describe_place(group: KeyGroup) -> str:
    return f"“{group.place}”" if group.place else "the top level"
