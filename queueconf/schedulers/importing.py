"""Turns whatever files a user brings into a spec: a scheduler's own files, a queues.yaml or a bundle."""

import io
import re
from collections.abc import Sequence
from itertools import product
from typing import Any

from queueconf.core import bundle
from queueconf.core.bundle.verification import verify_zip
from queueconf.core.edits import SetNodes
from queueconf.core.protocols.capabilities import (
    HasSite,
    MergesFragments,
    ReadsUpdates,
    ReadsUsage,
    Refreshes,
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
from queueconf.schedulers.base.scheduler import unusable_sections
from queueconf.schedulers.registry import SCHEDULERS, detect_scheduler, scheduler_for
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
    """Reads the files, and adds what else was supplied about the cluster.

    The files' keys are merged into `over`, unless they are a queues.yaml or a bundle, which is complete in itself.
    `nodes` replace the files' own nodes in the same partitions. Files of another scheduler than `expected` are refused.
    """
    check_searchable([*files, *site])
    try:
        spec = read_stored_spec(files) or _read_native_files(files, over, expected)
    except InputError as error:
        clearer = diagnose_terminal_text(files[0]) if len(files) == 1 else None
        raise clearer or error from None
    if expected:
        _require_same_scheduler(expected, scheduler_for(spec))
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
    """Returns what to tell the user about the `spec` that `import_spec` made from `files` and `site`."""
    damaged = [notice for file in files if bundle.is_zip(file) and (notice := _manifest_notice(file))]
    scheduler = scheduler_for(spec)
    about_site = require(scheduler, HasSite).site_notices(site, spec) if site else []
    kept = kept_secrets_notices(scheduler, spec)
    return list(dict.fromkeys([*damaged, *scheduler.notices(files, spec), *about_site, *kept]))


def with_version(spec: Spec, version: str) -> Spec:
    """Returns the spec with another version. A full release, such as 3.4.1 or 3.3.6-amzn-2, stands for its line."""
    lines = [line for line in scheduler_for(spec).versions if version.startswith(f"{line}.")]
    changed = spec.model_copy(update={"version": lines[0] if lines else version})
    scheduler_for(changed)  # Refuses a version that is not modelled.
    return changed


def has_queues(scheduler: Scheduler, spec: Spec) -> bool:
    """Tells whether the spec has any queue besides a fixed root."""
    return any(root.children or not spec.paths.is_fixed(root.path) for root in scheduler.resolve(spec).roots)


def refuse_other_schedulers_files(scheduler: Scheduler, files: Sequence[InputFile]) -> None:
    _require_same_scheduler(scheduler, detect_scheduler(files, scheduler))


def _read_native_files(files: Sequence[InputFile], over: Spec | None, expected: Scheduler | None) -> Spec:
    scheduler = scheduler_for(over) if over else expected or detect_scheduler(files)
    if over or expected:
        refuse_other_schedulers_files(scheduler, files)
    if not over:
        return scheduler.read(files)
    if isinstance(scheduler, ReadsUpdates):
        spec, _ = scheduler.read_update(over, files)
        return spec.model_copy(update={"usage": spec.usage or over.usage})
    return require(scheduler, MergesFragments).merge_fragment(over, files)


def _require_same_scheduler(expected: Scheduler, found: Scheduler) -> None:
    if found is not expected:
        raise InputError(f"This is a configuration of {found.title}, and not of {expected.title}.")


def _manifest_notice(file: InputFile) -> str:
    """Returns a sentence if a bundle does not match its manifest, and otherwise ""."""
    try:
        faults = verify_zip(io.BytesIO(file.data), file.name).faults
    except InputError:
        return ""  # Without a manifest it is only a zip, and claims nothing.
    found = format_list([f"{fault.file} {fault.message}" for fault in faults])
    return (
        f"{file.name} does not match its manifest: {found}. Only its {specfile.SPEC_FILE} was read." if faults else ""
    )


def read_stored_spec(files: Sequence[InputFile]) -> Spec | None:
    """Returns the validated spec of a queues.yaml or a bundle among the files, or None if there is neither."""
    stored = [(file.name, spec) for file in files if (spec := _parse_if_spec(file, alone=len(files) == 1))]
    if not stored:
        return None
    name, spec = stored[0]
    if others := [other_name for other_name, other in stored[1:] if other.digest() != spec.digest()]:
        raise InputError(f"{name} and {others[0]} are each a whole configuration, and they differ. Bring one.")
    scheduler = scheduler_for(spec)
    # A hand-written file need not give the path style, and cannot choose another.
    spec = spec.with_paths(scheduler.paths)
    if unusable := unusable_sections(scheduler, spec):
        raise InputError(f"{scheduler.title} has no use for “{unusable[0]}”. Take that out.", file=specfile.SPEC_FILE)
    check_stored_layers(spec.layers)
    scheduler.validate_spec(spec)
    spec = scheduler.expand_spec(spec)
    # An unpacked bundle holds both forms, and either may have been edited since.
    exported = scheduler.write(spec) if len(files) > 1 and not bundle.is_unedited(files) else {}
    for file in files:
        if exported.get(file.name, file.data) != file.data:
            raise InputError(f"{file.name} is not what {name} exports. Bring the one that you mean, without the other.")
    return spec


def _parse_if_spec(file: InputFile, *, alone: bool) -> Spec | None:
    """Returns None for a file that is neither a spec nor a bundle. `alone` says that it is the only file."""
    must_be_spec = file.name == specfile.SPEC_FILE
    if bundle.is_zip(file):
        if not alone and not bundle.is_bundle(file):
            return None
        file, must_be_spec = bundle.extract_spec_file(file), True
        check_searchable([file])
    elif not (must_be_spec or _NAMES_A_SCHEDULER.search(file.data)):
        return None
    try:
        document = yamltext.load(file)
    except InputError:
        if must_be_spec or (alone and _STARTS_A_SPEC.search(file.data)):
            raise
        return None
    if specfile.is_spec(document) or (must_be_spec and specfile.resembles_spec(document)):
        _structured_values_to_text(document)
        return specfile.from_document(document, file.name)
    return None


def _structured_values_to_text(document: Any) -> None:
    """Replaces each list or mapping of a key that the scheduler declares as structured with its YAML text."""
    scheduler = SCHEDULERS.get(str(document.get("scheduler")))
    value_types = scheduler.value_types if scheduler else {}
    names = [name for name, value_type in value_types.items() if value_type.is_structured]
    holders = [document.get("settings"), *_mappings_in(document.get("presets"))]
    holders += [queue.get("set") for queue in _mappings_in(document.get("queues"))]
    for values, name in product(holders, names):
        if isinstance(values, dict) and isinstance(values.get(name), list | dict):
            values[name] = specfile.to_yaml(values[name])


def _mappings_in(section: object) -> list[dict[str, Any]]:
    """Skips whatever has the wrong shape, since the spec's own validation reports that."""
    return [entry for entry in section.values() if isinstance(entry, dict)] if isinstance(section, dict) else []
