"""Turns files that were edited elsewhere into edits of the spec that they came from."""

from collections.abc import Mapping, Sequence

from queueconf.core import bundle
from queueconf.core.changes.proposals import Proposal, proposal
from queueconf.core.changes.reconcile import Reconciled, with_content_of, with_keys_of
from queueconf.core.compose import Composition
from queueconf.core.protocols.capabilities import HasSite, NeedsResets, TakesFragments, TakesUpdates
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.secrets.secrecy import check_searchable
from queueconf.core.spec.model import Section, Site, Spec
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.variables.expressions import literal
from queueconf.schedulers.importing import has_queues, refuse_foreign, stored_spec
from queueconf.schedulers.registry import scheduler_for


def proposal_from(files: Sequence[InputFile], base: Spec, moves: Mapping[str, str] | None = None) -> Proposal:
    scheduler = scheduler_for(base)
    check_searchable(files)
    if not (stored := stored_spec(files)):
        wanted, layout = _from_native(files, base)
        return proposal(scheduler, base, wanted, moves or {}, layout=layout)
    notes = scheduler.notices(files, stored) if _site_files(scheduler, files) else []
    if any(map(bundle.is_zip, files)):
        notes.append("Of a bundle only the queues.yaml is read, and its approvals do not count.")
    wanted = Reconciled(with_content_of(scheduler, base, stored), notes)
    # What needs resetting is a fact about this cluster, which a copy from elsewhere must not replace.
    layout = stored if stored.files and not isinstance(scheduler, NeedsResets) else None
    return proposal(scheduler, base, wanted, moves or {}, layout=layout, is_whole_spec=True)


def _from_native(files: Sequence[InputFile], base: Spec) -> tuple[Reconciled, Spec | None]:
    """Also gives the spec that holds the files, if they are of a kind that is kept."""
    scheduler = scheduler_for(base)
    refuse_foreign(scheduler, files)
    if isinstance(scheduler, TakesUpdates):
        updated, remarks = scheduler.read_update(base, files)
        spec, notes = with_keys_of(scheduler, base, updated, whole_site=False)
        return Reconciled(spec, [*notes, *remarks]), updated
    every = _completed(files, base)
    read = scheduler.read(every)
    if base.children() and not has_queues(scheduler, read):
        advice = " If it is a fragment, lay it over the configuration in Settings instead."
        raise InputError(
            f"This defines no {scheduler.noun}s, so it would remove them all."
            + advice * isinstance(scheduler, TakesFragments)
        )
    if base.site and isinstance(scheduler, TakesFragments) and (read.site or _site_files(scheduler, files)):
        # Each of the site's files replaces only its own keys.
        values = Composition(base).plain.values_in(Section.SITE)
        site = base.site.model_copy(update={"set": {key: literal(text) for key, text in values.items()}})
        laid = scheduler.lay_over(read.model_copy(update={"site": site}), every)
        read = read.model_copy(update={"site": laid.site or Site()})
    spec, notes = with_keys_of(scheduler, base, read, whole_site=True)
    return Reconciled(spec, notes + scheduler.notices(every, read)), read if _is_own_file(scheduler, read) else None


def _is_own_file(scheduler: Scheduler, read: Spec) -> bool:
    """A vendor's document brings keys and no layout. At most an empty main file stands in for it."""
    return any(scheduler.write(read)[main.name] == main.text.encode(main.encoding) for main in read.files[:1])


def _completed(files: Sequence[InputFile], base: Spec) -> list[InputFile]:
    """With the base's own version of each file that they name and do not bring. Any one of several may be edited."""
    scheduler, given = scheduler_for(base), {file.name for file in files}
    of_site = _site_files(scheduler, files)
    if not scheduler.main_file or (len(base.files) < 2 and given != of_site):
        return list(files)
    main, *others = (InputFile(name, data, is_stored=True) for name, data in scheduler.write(base).items())
    found = [*files, main] if given <= {*of_site, *(file.name for file in others)} else list(files)
    waiting = [file for file in others if file.name not in given]
    while named := [each for each in waiting if any(each.name.encode() in file.data for file in found)]:
        found += named
        waiting = [each for each in waiting if each not in named]
    return found


def _site_files(scheduler: Scheduler, files: Sequence[InputFile]) -> set[str]:
    return {file.name for file in scheduler.site_files_among(files)} if isinstance(scheduler, HasSite) else set()
