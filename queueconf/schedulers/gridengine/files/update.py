"""Reads files that replace some of a spec's queues and host groups and leave the rest, as qconf would."""

from collections.abc import Sequence
from itertools import chain, count

from queueconf.core.compose import Composition
from queueconf.core.spec.model import NativeFile, QueueSpec, Spec
from queueconf.core.spec.renames import Renames
from queueconf.core.text.inputs import InputFile
from queueconf.core.text.words import format_list
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.gridengine.files.read import notices, read
from queueconf.schedulers.gridengine.files.validation import validate_spec
from queueconf.schedulers.gridengine.files.write import file_names, write
from queueconf.schedulers.gridengine.keys import Key
from queueconf.schedulers.gridengine.qconf_text import imported_objects, parse_objects


def read_update(base: Spec, files: Sequence[InputFile]) -> tuple[Spec, list[str]]:
    given, plain = read(files, base.version), Composition(base).plain
    exported, names = write(base), file_names(base)
    queues = {path: _escape_values(queue.set) for path, queue in plain.queues.items()}
    for path, queue in given.queues.items():
        if path in queues:
            before = _escape_values(parse_objects("", exported[names[path]].decode()).objects[0].values)
            queues[path] = _apply_changes(queues[path], before, queue.set)
        else:
            queues[path] = queue.set
    content = {
        "queues": {path: QueueSpec(set=values) for path, values in queues.items()},
        "files": _updated_files(base, given, exported),
    }
    spec = given.model_copy(update=content | {"settings": _escape_values(plain.settings)})
    validate_spec(spec)
    notes = list(notices(files, spec))
    if kept := [path for path in base.queues if path not in given.queues]:
        notes.append(f"What the files do not hold stays as it is: {format_list(kept)}. Remove any on the Queues page.")
    return spec, notes


def _updated_files(base: Spec, given: Spec, exported: dict[str, bytes]) -> tuple[NativeFile, ...]:
    """Puts the given files last, so that they win. A file of the base stays while it has an object that they lack."""
    if base.renamed != Renames():
        # The base's files use former names, and the given files the present ones. So start from an export.
        earlier = tuple(NativeFile(name=name, text=exported[name].decode()) for name in file_names(base).values())
        base = base.model_copy(update={"files": earlier, "renamed": Renames()})
    needed = {original.file for path, original in imported_objects(base).items() if path not in given.queues}
    files = [file for file in base.files if file.name in needed]
    for file in given.files:
        taken = {kept.name for kept in files}
        numbered = (f"{file.name[:190]} ({number})" for number in count(2))
        name = next(name for name in chain([file.name], numbered) if name not in taken)
        files.append(file.model_copy(update={"name": name}))
    return tuple(files)


def _apply_changes(held: dict[str, str], exported: dict[str, str], given: dict[str, str]) -> dict[str, str]:
    """Applies the attributes that differ from the export. The others stay, so that no default becomes a set value."""
    edited = {Key.parse(name).attribute for name, _ in exported.items() ^ given.items()}
    kept = {name: text for name, text in held.items() if Key.parse(name).attribute not in edited or name in given}
    return kept | {name: text for name, text in given.items() if Key.parse(name).attribute in edited}


def _escape_values(values: dict[str, str]) -> dict[str, str]:
    return {name: escape_jinja(text) for name, text in values.items()}
