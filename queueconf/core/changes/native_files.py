"""The two kinds of file that a spec keeps.

A file of keys gives the export its comments, layout and final marks, and the spec gives the values. Any other, such
as one of placement rules, is exported whole.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from queueconf.core.edits import Edit, SetFile
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import NativeFile, Spec
from queueconf.core.text.inputs import InputError


def set_file_edit(scheduler: Scheduler, spec: Spec, file: NativeFile) -> Edit | None:
    """The edit that puts a whole file into the spec. None if the spec has no use for such a file."""
    with suppress(InputError):
        return scheduler.prepare(spec, SetFile(file=file))
    return None


def verbatim_files(scheduler: Scheduler, spec: Spec) -> tuple[NativeFile, ...]:
    return tuple(file for file in spec.files[1:] if set_file_edit(scheduler, spec, file))


def with_verbatim_files(scheduler: Scheduler, spec: Spec, files: Iterable[NativeFile]) -> Spec:
    """Adds those that the spec has a use for."""
    for file in files:
        if edit := set_file_edit(scheduler, spec, file):
            spec = edit.apply(spec)
    return spec


def property_files(scheduler: Scheduler, spec: Spec) -> tuple[NativeFile, ...]:
    whole = verbatim_files(scheduler, spec)
    return tuple(file for file in spec.files if file not in whole)


def with_layout_of(scheduler: Scheduler, spec: Spec, other: Spec, new_paths: Mapping[str, str]) -> Spec:
    """`spec`, to be exported with the other's files of keys.

    `new_paths` gives the path in `spec` of each of the other's queues.
    """
    of_keys, renamed = property_files(scheduler, other), other.renamed
    if of_keys and any(path != now for path, now in new_paths.items()):
        renamed = renamed.moved(new_paths, spec.paths)
    result = spec.model_copy(update={"files": of_keys, "renamed": renamed})
    return with_verbatim_files(scheduler, result, verbatim_files(scheduler, spec))
