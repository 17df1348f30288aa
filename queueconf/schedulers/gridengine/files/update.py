"""Files that replace some queues and host groups of a spec, as qconf would, and leave the rest."""

from collections.abc import Sequence
from itertools import chain, count

from queueconf.core.compose import Composition
from queueconf.core.spec.model import NativeFile, QueueSpec, Spec
from queueconf.core.spec.renames import Renames
from queueconf.core.text.inputs import InputFile
from queueconf.core.text.words import format_list
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.gridengine.files.objects import contents, originals
from queueconf.schedulers.gridengine.files.read import notices, read
from queueconf.schedulers.gridengine.files.validation import validate_spec
from queueconf.schedulers.gridengine.files.write import file_names, write
from queueconf.schedulers.gridengine.keys import Key


def read_update(base: Spec, files: Sequence[InputFile]) -> tuple[Spec, list[str]]:
    given, plain = read(files, base.version), Composition(base).plain
    exported, names = write(base), file_names(base)
    queues = {path: _literal(queue.set) for path, queue in plain.queues.items()}
    for path, queue in given.queues.items():
        if path in queues:
            before = _literal(contents("", exported[names[path]].decode()).objects[0].values)
            queues[path] = _changed(queues[path], before, queue.set)
        else:
            queues[path] = queue.set
    content = {
        "queues": {path: QueueSpec(set=values) for path, values in queues.items()},
        "files": _files_after(base, given, exported),
    }
    spec = given.model_copy(update=content | {"settings": _literal(plain.settings)})
    validate_spec(spec)
    notes = list(notices(files, spec))
    if kept := [path for path in base.queues if path not in given.queues]:
        notes.append(f"What the files do not hold stays as it is: {format_list(kept)}. Remove any on the Queues page.")
    return spec, notes


def _files_after(base: Spec, given: Spec, exported: dict[str, bytes]) -> tuple[NativeFile, ...]:
    """The given files come last, so that they win. One of the base's stays while it is all that some object has."""
    if base.renamed != Renames():
        # They know some queues by former names, and the given files by the present ones.
        earlier = tuple(NativeFile(name=name, text=exported[name].decode()) for name in file_names(base).values())
        base = base.model_copy(update={"files": earlier, "renamed": Renames()})
    needed = {each.file for path, each in originals(base).items() if path not in given.queues}
    files = [file for file in base.files if file.name in needed]
    for file in given.files:
        taken = {each.name for each in files}
        numbered = (f"{file.name[:190]} ({number})" for number in count(2))
        name = next(name for name in chain([file.name], numbered) if name not in taken)
        files.append(file.model_copy(update={"name": name}))
    return tuple(files)


def _changed(held: dict[str, str], exported: dict[str, str], given: dict[str, str]) -> dict[str, str]:
    """An attribute that is as it was exported keeps its keys, so that a default does not become the queue's own."""
    edited = {Key.parse(name).attribute for name, _ in exported.items() ^ given.items()}
    kept = {name: text for name, text in held.items() if Key.parse(name).attribute not in edited or name in given}
    return kept | {name: text for name, text in given.items() if Key.parse(name).attribute in edited}


def _literal(values: dict[str, str]) -> dict[str, str]:
    return {name: escape_jinja(text) for name, text in values.items()}
