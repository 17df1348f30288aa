"""Tells apart the two kinds of imported file that a spec keeps, and swaps them.

A property file, such as capacity-scheduler.xml, gives the export its comments, layout and final marks, while the spec
gives the values. A verbatim file, such as a JSON file of placement rules, is exported as it is.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from queueconf.core.edits import Edit, SetFile
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import NativeFile, Spec
from queueconf.core.text.inputs import InputError


def set_file_edit(scheduler: Scheduler, spec: Spec, file: NativeFile) -> Edit | None:
    """Returns the edit that adds a verbatim file to the spec, or None if the scheduler would not read such a file."""
    with suppress(InputError):
        return scheduler.prepare(spec, SetFile(file=file))
    return None


def verbatim_files(scheduler: Scheduler, spec: Spec) -> tuple[NativeFile, ...]:
    return tuple(file for file in spec.files[1:] if set_file_edit(scheduler, spec, file))


def with_verbatim_files(scheduler: Scheduler, spec: Spec, files: Iterable[NativeFile]) -> Spec:
    """Returns the spec with those of the files added that the scheduler would read."""
    for file in files:
        if edit := set_file_edit(scheduler, spec, file):
            spec = edit.apply(spec)
    return spec


def property_files(scheduler: Scheduler, spec: Spec) -> tuple[NativeFile, ...]:
    verbatim = verbatim_files(scheduler, spec)
    return tuple(file for file in spec.files if file not in verbatim)


def with_layout_of(scheduler: Scheduler, spec: Spec, other: Spec, new_paths: Mapping[str, str]) -> Spec:
    """Returns `spec` with the property files of `other`, and so with its comments and layout.

    `new_paths` gives the path in `spec` of each of the other's queues.
    """
    files, renamed = property_files(scheduler, other), other.renamed
    if files and any(path != now for path, now in new_paths.items()):
        renamed = renamed.moved(new_paths, spec.paths)
    result = spec.model_copy(update={"files": files, "renamed": renamed})
    return with_verbatim_files(scheduler, result, verbatim_files(scheduler, spec))
