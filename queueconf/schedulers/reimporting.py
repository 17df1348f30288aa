"""Turns files that were edited elsewhere into edits of the spec that they came from."""

from collections.abc import Mapping, Sequence

from queueconf.core import bundle
from queueconf.core.changes.reimport import ReimportedSpec, reimport_native_files, reimport_spec
from queueconf.core.changes.uploads import UploadEdits, edits_for_upload
from queueconf.core.compose import Composition
from queueconf.core.protocols.capabilities import HasSite, MergesFragments, NeedsResets, ReadsUpdates
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.secrets.redaction import check_searchable
from queueconf.core.spec.model import Section, Site, Spec
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.importing import has_queues, read_stored_spec, refuse_other_schedulers_files
from queueconf.schedulers.registry import scheduler_for


def proposal_from_files(files: Sequence[InputFile], base: Spec, moves: Mapping[str, str] | None = None) -> UploadEdits:
    scheduler = scheduler_for(base)
    check_searchable(files)
    if not (stored := read_stored_spec(files)):
        wanted, layout = _from_native(files, base)
        return edits_for_upload(scheduler, base, wanted, moves or {}, layout=layout)
    notes = scheduler.notices(files, stored) if _site_files(scheduler, files) else []
    if any(map(bundle.is_zip, files)):
        notes.append("Of a bundle only the queues.yaml is read, and its approvals do not count.")
    wanted = ReimportedSpec(reimport_spec(scheduler, base, stored), notes)
    # What needs resetting is a fact about this cluster, which a copy from elsewhere must not replace.
    layout = stored if stored.files and not isinstance(scheduler, NeedsResets) else None
    return edits_for_upload(scheduler, base, wanted, moves or {}, layout=layout, is_whole_spec=True)


def _from_native(files: Sequence[InputFile], base: Spec) -> tuple[ReimportedSpec, Spec | None]:
    """Also gives the spec that holds the files, if they are of a kind that is kept."""
    scheduler = scheduler_for(base)
    refuse_other_schedulers_files(scheduler, files)
    if isinstance(scheduler, ReadsUpdates):
        updated, remarks = scheduler.read_update(base, files)
        spec, notes = reimport_native_files(scheduler, base, updated, whole_site=False)
        return ReimportedSpec(spec, [*notes, *remarks]), updated
    every = _completed(files, base)
    read = scheduler.read(every)
    if base.children() and not has_queues(scheduler, read):
        advice = " If it is a fragment, lay it over the configuration in Settings instead."
        raise InputError(
            f"This defines no {scheduler.noun}s, so it would remove them all."
            + advice * isinstance(scheduler, MergesFragments)
        )
    if base.site and isinstance(scheduler, MergesFragments) and (read.site or _site_files(scheduler, files)):
        # Each of the site's files replaces only its own keys.
        values = Composition(base).plain.values_in(Section.SITE)
        site = base.site.model_copy(update={"set": {key: escape_jinja(text) for key, text in values.items()}})
        laid = scheduler.merge_fragment(read.model_copy(update={"site": site}), every)
        read = read.model_copy(update={"site": laid.site or Site()})
    spec, notes = reimport_native_files(scheduler, base, read, whole_site=True)
    return ReimportedSpec(spec, notes + scheduler.notices(every, read)), read if _is_own_file(scheduler, read) else None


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
