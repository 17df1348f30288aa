"""Turns an upload of files that were edited elsewhere into edits of the spec that they came from."""

from collections.abc import Mapping, Sequence

from queueconf.core import bundle
from queueconf.core.changes.reimport import reimport_native_files, reimport_spec
from queueconf.core.changes.uploads import UploadEdits, edits_for_upload
from queueconf.core.compose import Composition
from queueconf.core.protocols.capabilities import HasSite, MergesFragments, NeedsResets, ReadsUpdates
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.results.reimported import ReimportedSpec
from queueconf.core.secrets.redaction import check_searchable
from queueconf.core.spec.model import Section, Site, Spec
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.importing import has_queues, read_stored_spec, refuse_other_schedulers_files
from queueconf.schedulers.registry import scheduler_for


def proposal_from_files(files: Sequence[InputFile], base: Spec, moves: Mapping[str, str] | None = None) -> UploadEdits:
    """Returns the edits that give `base` the content of the files. `moves` maps old paths to new ones."""
    scheduler = scheduler_for(base)
    check_searchable(files)
    if not (stored := read_stored_spec(files)):
        wanted, layout = _reimport_native(files, base)
        return edits_for_upload(scheduler, base, wanted, moves or {}, layout=layout)
    notes = scheduler.notices(files, stored) if _site_file_names(scheduler, files) else []
    if any(map(bundle.is_zip, files)):
        notes.append("Of a bundle only the queues.yaml is read, and its approvals do not count.")
    wanted = ReimportedSpec(reimport_spec(scheduler, base, stored), notes)
    # Such a scheduler's files list what this cluster must reset, and a copy from elsewhere must not replace them.
    layout = stored if stored.files and not isinstance(scheduler, NeedsResets) else None
    return edits_for_upload(scheduler, base, wanted, moves or {}, layout=layout, is_whole_spec=True)


def _reimport_native(files: Sequence[InputFile], base: Spec) -> tuple[ReimportedSpec, Spec | None]:
    """Reads a scheduler's own files. Also returns the spec that holds them, if their layout is to be kept."""
    scheduler = scheduler_for(base)
    refuse_other_schedulers_files(scheduler, files)
    if isinstance(scheduler, ReadsUpdates):
        updated, remarks = scheduler.read_update(base, files)
        spec, notes = reimport_native_files(scheduler, base, updated, whole_site=False)
        return ReimportedSpec(spec, [*notes, *remarks]), updated
    all_files = _with_missing_files(files, base)
    read = scheduler.read(all_files)
    if base.children() and not has_queues(scheduler, read):
        advice = (
            " If it is a fragment, lay it over the configuration in Settings instead."
            if isinstance(scheduler, MergesFragments)
            else ""
        )
        raise InputError(f"This defines no {scheduler.noun}s, so it would remove them all.{advice}")
    if base.site and isinstance(scheduler, MergesFragments) and (read.site or _site_file_names(scheduler, files)):
        # Each of the site's files replaces only its own keys.
        values = Composition(base).plain.values_in(Section.SITE)
        site = base.site.model_copy(update={"set": {key: escape_jinja(text) for key, text in values.items()}})
        merged = scheduler.merge_fragment(read.model_copy(update={"site": site}), all_files)
        read = read.model_copy(update={"site": merged.site or Site()})
    spec, notes = reimport_native_files(scheduler, base, read, whole_site=True)
    wanted = ReimportedSpec(spec, notes + scheduler.notices(all_files, read))
    # A vendor's document would not be exported as it is, so it brings only keys.
    is_kept = any(scheduler.write(read)[main.name] == main.text.encode(main.encoding) for main in read.files[:1])
    return wanted, read if is_kept else None


def _with_missing_files(files: Sequence[InputFile], base: Spec) -> list[InputFile]:
    """Adds the base's version of each file that the upload refers to and lacks, so that one file can come alone."""
    scheduler, given = scheduler_for(base), {file.name for file in files}
    site_names = _site_file_names(scheduler, files)
    if not scheduler.main_file or (len(base.files) < 2 and given != site_names):
        return list(files)
    main, *others = (InputFile(name, data, is_stored=True) for name, data in scheduler.write(base).items())
    found = [*files, main] if given <= {*site_names, *(file.name for file in others)} else list(files)
    waiting = [file for file in others if file.name not in given]
    while named := [other for other in waiting if any(other.name.encode() in file.data for file in found)]:
        found += named
        waiting = [other for other in waiting if other not in named]
    return found


def _site_file_names(scheduler: Scheduler, files: Sequence[InputFile]) -> set[str]:
    return {file.name for file in scheduler.site_files_among(files)} if isinstance(scheduler, HasSite) else set()
