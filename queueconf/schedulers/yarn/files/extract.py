"""Takes from a document's groups of keys the scheduler's own and the site's. All else may be passwords."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from queueconf.core.inputs import InputError
from queueconf.core.spec import Site
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import daemons
from queueconf.schedulers.yarn.files.search import ROOT_QUEUES, Group, Target


class Extracted(NamedTuple):
    values: dict[str, str]
    # Keys given with no value. The vendors write those as an empty <value>, which defines nothing.
    emptied: frozenset[str]
    site: Site | None


def extract(groups: Sequence[Group], file: str) -> Extracted:
    groups = [group for group in groups if group.target is not Target.ELSEWHERE]
    holders = [group for group in groups if group.target is not Target.SITE and any(map(_is_own, group.values))]
    holders = holders or [group for group in groups if ROOT_QUEUES in group.values]
    sets = [_texts(group, _is_own, file) for group in holders]
    own = sets[0] if sets else {}
    for group, other in zip(holders, sets, strict=True):
        if other != own:
            raise InputError(
                f"This holds different sets of scheduler keys, under {_place(holders[0])} and under {_place(group)}. "
                "Remove all but the one that you mean.",
                file=file,
            )
    values = {key: text for key, text in own.items() if text}
    beside = {key: text for group in holders for key, text in group.values.items() if text and isinstance(text, str)}
    # Only the scheduler's file is exported, so the variables that were defined in it must stay in it.
    used = daemons.variables_used(values.values(), beside)
    values |= {key: text for key, text in beside.items() if key in used}
    of_site = daemons.site_from({key: text for key, text in beside.items() if key not in own}, (), ()).set
    site = site_in(groups, list(values.values()), file, taken=holders, moved=used - of_site.keys())
    return Extracted(values, frozenset(own.keys() - values.keys()), site if site.set or site.final else None)


def site_in(
    groups: Sequence[Group],
    scheduler_texts: Sequence[str],
    file: str,
    taken: Sequence[Group] = (),
    moved: Collection[str] = (),
) -> Site:
    """In the `taken` groups, the scheduler's own keys and the variables that `moved` with them are not the site's."""
    values: dict[str, str] = {}
    first_in: dict[str, Group] = {}
    finals: list[str] = []
    taken_ids = set(map(id, taken))
    for group in groups:
        if group.target is Target.ELSEWHERE:
            continue
        skipped = {*filter(_is_own, group.values), *moved} if id(group) in taken_ids else set()
        finals += [key for key in group.finals if key not in skipped]
        texts = {key: text for key, text in group.values.items() if isinstance(text, str)}
        for key, text in (texts | _texts(group, daemons.matters, file)).items():
            if key in skipped or not text:
                continue
            if values.setdefault(key, text) != text and daemons.matters(key):
                cause = f"{key} differs under {_place(first_in[key])} and under {_place(group)}. Remove one of them."
                raise InputError(cause, file=file)
            first_in.setdefault(key, group)
    return daemons.site_from(values, dict.fromkeys(finals), scheduler_texts)


def _is_own(key: str) -> bool:
    return key.startswith(keys.PREFIX)


def _texts(group: Group, wanted: Callable[[str], bool], file: str) -> dict[str, str]:
    texts = {}
    for key, value in group.values.items():
        if wanted(key):
            if not isinstance(value, str | None):
                cause = f"The value of {key} is a list or a reference, such as !Ref. Write it out as quoted text."
                raise InputError(cause, file=file)
            texts[key] = value or ""
    return texts


def _place(group: Group) -> str:
    return f"“{group.place}”" if group.place else "the top level"
