"""Turns files that were edited elsewhere into edits of the spec that they came from."""

from collections.abc import Sequence
from typing import NamedTuple

from queueconf.core import bundle
from queueconf.core.capabilities import HasSite, TakesFragments, TakesUpdates
from queueconf.core.compose import Composition
from queueconf.core.edits import Edit
from queueconf.core.expressions import literal
from queueconf.core.inputs import InputError, InputFile
from queueconf.core.reconcile import Reconciled, with_content_of, with_keys_of
from queueconf.core.retracing import content_edits
from queueconf.core.scheduler import Scheduler
from queueconf.core.spec import Section, Site, Spec
from queueconf.schedulers.importing import has_queues, refuse_foreign, stored_spec
from queueconf.schedulers.registry import scheduler_for


class Proposal(NamedTuple):
    # In the form to store.
    edits: list[Edit]
    notes: list[str]


def proposal_from(files: Sequence[InputFile], base: Spec) -> Proposal:
    if stored := stored_spec(files):
        scheduler = scheduler_for(base)
        spec, notes = with_content_of(scheduler, base, stored)
        if _site_files(scheduler, files):
            notes += scheduler.notices(files, stored)
        if any(map(bundle.is_zip, files)):
            notes.append("Of a bundle only the queues.yaml is read, and its approvals do not count.")
    else:
        spec, notes = _from_native(files, base)
    return Proposal(content_edits(base, spec), notes)


def _from_native(files: Sequence[InputFile], base: Spec) -> Reconciled:
    scheduler = scheduler_for(base)
    refuse_foreign(scheduler, files)
    if isinstance(scheduler, TakesUpdates):
        updated, remarks = scheduler.read_update(base, files)
        spec, notes = with_keys_of(scheduler, base, updated, whole_site=False)
        return Reconciled(spec, [*notes, *remarks])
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
    return Reconciled(spec, notes + scheduler.notices(every, read))


def _completed(files: Sequence[InputFile], base: Spec) -> list[InputFile]:
    """With the base's own version of each file that they name and do not bring. Any one of several may be edited."""
    scheduler, given = scheduler_for(base), {file.name for file in files}
    of_site = _site_files(scheduler, files)
    if not scheduler.main_file or (len(base.files) < 2 and given != of_site):
        return list(files)
    main, *others = (InputFile(name, data) for name, data in scheduler.write(base).items())
    found = [*files, main] if given <= {*of_site, *(file.name for file in others)} else list(files)
    waiting = [file for file in others if file.name not in given]
    while named := [each for each in waiting if any(each.name.encode() in file.data for file in found)]:
        found += named
        waiting = [each for each in waiting if each not in named]
    return found


def _site_files(scheduler: Scheduler, files: Sequence[InputFile]) -> set[str]:
    return {file.name for file in scheduler.site_files_among(files)} if isinstance(scheduler, HasSite) else set()
