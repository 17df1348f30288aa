"""Defines the edits of the imported files that a spec keeps for its export."""

from typing import Literal

from queueconf.core.spec.document import Document
from queueconf.core.spec.model import NativeFile, Spec
from queueconf.core.spec.renames import Renames
from queueconf.core.text.inputs import InputError


class SetFile(Document):
    """Adds a file beside the main one, or replaces the file with the same name and keeps its position."""

    op: Literal["set-file"] = "set-file"
    file: NativeFile
    # The main file to add if the spec has none yet, since a spec's first file is always its main one.
    main: NativeFile | None = None

    def apply(self, spec: Spec) -> Spec:
        main = spec.files[0] if spec.files else self.main
        if main is None or main.name == self.file.name:
            raise InputError(f"{self.file.name} has to go beside the main file.")
        files = {file.name: file for file in (main, *spec.files[1:], self.file)}
        return spec.model_copy(update={"files": tuple(files.values())})


class RemoveFile(Document):
    op: Literal["remove-file"] = "remove-file"
    name: str

    def apply(self, spec: Spec) -> Spec:
        kept = (file for file in spec.files[1:] if file.name != self.name)
        return spec.model_copy(update={"files": (*spec.files[:1], *kept)})


class SetLayout(Document):
    """Replaces all the files, and so the export's comments, order and final marks. No value changes."""

    op: Literal["set-files"] = "set-files"
    # None keeps the files, and only sets `renamed`.
    files: tuple[NativeFile, ...] | None = None
    renamed: Renames = Renames()

    def apply(self, spec: Spec) -> Spec:
        files = spec.files if self.files is None else self.files
        return spec.model_copy(update={"files": files, "renamed": self.renamed})


def file_edits(old: Spec, new: Spec) -> list[SetFile | RemoveFile | SetLayout]:
    """Returns the edits that give `old` the files of `new`.

    They go file by file where that gives the right result, since each edit is stored with its files' text.
    """
    wanted = {file.name for file in new.files}
    edits: list[SetFile | RemoveFile | SetLayout] = [
        RemoveFile(name=file.name) for file in old.files[1:] if file.name not in wanted
    ]
    main = old.files[:1] or new.files[:1]
    if main == new.files[:1]:
        added = [file for file in new.files[1:] if file not in old.files and file.name != main[0].name]
        edits += [SetFile(file=file, main=None if old.files else main[0]) for file in added]
    edited = old
    for edit in edits:
        edited = edit.apply(edited)
    if edited.files != new.files:
        return [SetLayout(files=new.files, renamed=new.renamed)]
    return edits if old.renamed == new.renamed else [*edits, SetLayout(renamed=new.renamed)]
