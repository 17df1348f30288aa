"""Turns whatever files a user brings into a spec."""

import io
import re
from collections.abc import Sequence

from queueconf.core import bundle
from queueconf.core.bundle.verification import verify_zip
from queueconf.core.edits import SetNodes
from queueconf.core.protocols.capabilities import (
    HasSite,
    MergesFragments,
    ReadsUpdates,
    ReadsUsage,
    Refreshes,
    SimulatesJobs,
    require,
)
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.secrets.redaction import check_searchable, check_stored_layers
from queueconf.core.secrets.secret_search import kept_secrets_notices
from queueconf.core.spec import specfile
from queueconf.core.spec.model import NodeGroup, Spec
from queueconf.core.text import yamltext
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.text.words import format_list
from queueconf.schedulers.registry import detect_scheduler, scheduler_for
from queueconf.schedulers.terminal_text import diagnose_terminal_text

_NAMES_A_SCHEDULER = re.compile(rb"""scheduler(?<!\wscheduler)["']?\s*:\s*["']?\w""")
_STARTS_A_SPEC = re.compile(rb"""^(\xef\xbb\xbf)?["']?(format|scheduler)["']? *: *["']?\w""", re.M)


def import_spec(
    files: Sequence[InputFile],
    *,
    site: Sequence[InputFile] = (),
    nodes: Sequence[NodeGroup] = (),
    version: str | None = None,
    over: Spec | None = None,
    live: InputFile | None = None,
    usage: Sequence[InputFile] = (),
    expected: Scheduler | None = None,
) -> Spec:
    """`nodes` replace those that the files have for the same partitions.

    The files' keys are laid on top of `over`, unless they are a queues.yaml or a bundle, which is whole.
    Files of another scheduler than the `expected` one are refused.
    """
    check_searchable([*files, *site])
    try:
        spec = read_stored_spec(files) or _native_spec(files, over, expected)
    except InputError as error:
        raise (diagnose_terminal_text(files[0]) if len(files) == 1 else None) or error from None
    if expected:
        _must_be_of(expected, scheduler_for(spec))
    if version:
        spec = with_version(spec, version)
    scheduler = scheduler_for(spec)
    if site:
        spec = spec.model_copy(update={"site": require(scheduler, HasSite).read_site(site, spec)})
    if live:
        spec = spec.model_copy(update={"live": require(scheduler, Refreshes).read_live(live)})
    if usage:
        spec = spec.model_copy(update={"usage": require(scheduler, ReadsUsage).read_usage(usage)})
    if nodes:
        if not scheduler.editors.nodes:
            raise InputError(f"A cluster size has no bearing on {scheduler.title}. Leave it out.")
        kept = [group for group in spec.nodes if all(group.label != given.label for given in nodes)]
        spec = scheduler.prepare(spec, SetNodes(nodes=(*nodes, *kept))).apply(spec)
    return spec


def import_notices(files: Sequence[InputFile], spec: Spec, site: Sequence[InputFile] = ()) -> list[str]:
    """What to tell the user about the `spec` that `import_spec` made of `files` and `site`."""
    damaged = [notice for file in files if bundle.is_zip(file) and (notice := _damage(file))]
    scheduler = scheduler_for(spec)
    about_site = require(scheduler, HasSite).site_notices(site, spec) if site else []
    kept = kept_secrets_notices(scheduler, spec)
    return list(dict.fromkeys([*damaged, *scheduler.notices(files, spec), *about_site, *kept]))


def with_version(spec: Spec, version: str) -> Spec:
    """A full release, such as 3.4.1 or 3.3.6-amzn-2, stands for its line."""
    lines = [line for line in scheduler_for(spec).versions if version.startswith(f"{line}.")]
    changed = spec.model_copy(update={"version": lines[0] if lines else version})
    scheduler_for(changed)
    return changed


def has_queues(scheduler: Scheduler, spec: Spec) -> bool:
    """Besides a root that is always there."""
    return any(root.children or not spec.paths.is_fixed(root.path) for root in scheduler.resolve(spec).roots)


def refuse_other_schedulers_files(scheduler: Scheduler, files: Sequence[InputFile]) -> None:
    _must_be_of(scheduler, detect_scheduler(files, scheduler))


def _native_spec(files: Sequence[InputFile], over: Spec | None, expected: Scheduler | None) -> Spec:
    scheduler = scheduler_for(over) if over else expected or detect_scheduler(files)
    if over or expected:
        refuse_other_schedulers_files(scheduler, files)
    if not over:
        return scheduler.read(files)
    if isinstance(scheduler, ReadsUpdates):
        spec, _ = scheduler.read_update(over, files)
        return spec.model_copy(update={"usage": spec.usage or over.usage})
    return require(scheduler, MergesFragments).merge_fragment(over, files)


def _must_be_of(expected: Scheduler, found: Scheduler) -> None:
    if found is not expected:
        raise InputError(f"This is a configuration of {found.title}, and not of {expected.title}.")


def _refuse_what_it_lacks(scheduler: Scheduler, spec: Spec) -> None:
    is_offered = {
        "scenarios": isinstance(scheduler, SimulatesJobs),
        "live": isinstance(scheduler, Refreshes),
        "site": isinstance(scheduler, HasSite),
        "usage": isinstance(scheduler, ReadsUsage),
        "nodes": bool(scheduler.editors.nodes),
    }
    if unused := [name for name, has in is_offered.items() if getattr(spec, name) and not has]:
        raise InputError(f"{scheduler.title} has no use for “{unused[0]}”. Take that out.", file=specfile.SPEC_FILE)


def _damage(file: InputFile) -> str:
    try:
        faults = verify_zip(io.BytesIO(file.data), file.name).faults
    except InputError:
        return ""  # Without a manifest it is only a zip, and claims nothing.
    found = format_list([f"{each.file} {each.message}" for each in faults])
    return f"{file.name} does not match its manifest: {found}. Only its {specfile.SPEC_FILE} was read." * bool(faults)


def read_stored_spec(files: Sequence[InputFile]) -> Spec | None:
    stored = [(file.name, spec) for file in files if (spec := _spec_in(file, alone=len(files) == 1))]
    if not stored:
        return None
    name, spec = stored[0]
    if others := [other for other, each in stored[1:] if each.digest() != spec.digest()]:
        raise InputError(f"{name} and {others[0]} are each a whole configuration, and they differ. Bring one.")
    scheduler = scheduler_for(spec)
    # People need not write it, and cannot choose it.
    spec = spec.with_paths(scheduler.paths)
    _refuse_what_it_lacks(scheduler, spec)
    check_stored_layers(spec.layers)
    scheduler.validate_spec(spec)
    spec = scheduler.expand_spec(spec)
    # An unpacked bundle holds both forms, and either may have been edited since.
    exported = scheduler.write(spec) if len(files) > 1 and not bundle.is_unedited(files) else {}
    for file in files:
        if exported.get(file.name, file.data) != file.data:
            raise InputError(f"{file.name} is not what {name} exports. Bring the one that you mean, without the other.")
    return spec


def _spec_in(file: InputFile, *, alone: bool) -> Spec | None:
    expected = file.name == specfile.SPEC_FILE
    if bundle.is_zip(file):
        if not alone and not bundle.is_bundle(file):
            return None
        file, expected = bundle.extract_spec_file(file), True
        check_searchable([file])
    elif not (expected or _NAMES_A_SCHEDULER.search(file.data)):
        return None
    try:
        document = yamltext.load(file)
    except InputError:
        if expected or (alone and _STARTS_A_SPEC.search(file.data)):
            raise
        return None
    if specfile.is_spec(document) or (expected and specfile.resembles_spec(document)):
        return specfile.from_document(document, file.name)
    return None
