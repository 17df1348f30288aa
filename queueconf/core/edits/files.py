"""Edits of the files that a spec keeps."""

from typing import Literal

from queueconf.core.spec.document import Document
from queueconf.core.spec.model import NativeFile, Spec
from queueconf.core.spec.renames import Renames
from queueconf.core.text.inputs import InputError


class SetFile(Document):
    """Replaces the one with the same name, in its place."""

    op: Literal["set-file"] = "set-file"
    file: NativeFile
    # For a spec that has no main file yet, since that has to come first.
    main: NativeFile | None = None

    def apply(self, spec: Spec) -> Spec:
        main = spec.files[0] if spec.files else self.main
        if main is None or main.name == self.file.name:
            raise InputError(f"{self.file.name} has to go beside the main file.")
        files = {each.name: each for each in (main, *spec.files[1:], self.file)}
        return spec.model_copy(update={"files": tuple(files.values())})


class RemoveFile(Document):
    op: Literal["remove-file"] = "remove-file"
    name: str

    def apply(self, spec: Spec) -> Spec:
        kept = (each for each in spec.files[1:] if each.name != self.name)
        return spec.model_copy(update={"files": (*spec.files[:1], *kept)})


class SetLayout(Document):
    """Replaces them all, and so the export's comments, layout and final marks. No value changes."""

    op: Literal["set-files"] = "set-files"
    # None where they stay, and only what they call the queues and keys is set.
    files: tuple[NativeFile, ...] | None = None
    renamed: Renames = Renames()

    def apply(self, spec: Spec) -> Spec:
        files = spec.files if self.files is None else self.files
        return spec.model_copy(update={"files": files, "renamed": self.renamed})


def file_edits(old: Spec, new: Spec) -> list[SetFile | RemoveFile | SetLayout]:
    """File by file where that will do, since each edit is stored with its text."""
    wanted = {each.name for each in new.files}
    found: list[SetFile | RemoveFile | SetLayout] = []
    found += [RemoveFile(name=each.name) for each in old.files[1:] if each.name not in wanted]
    main = old.files[:1] or new.files[:1]
    if main == new.files[:1]:
        added = [each for each in new.files[1:] if each not in old.files and each.name != main[0].name]
        found += [SetFile(file=each, main=None if old.files else main[0]) for each in added]
    edited = old
    for edit in found:
        edited = edit.apply(edited)
    if edited.files != new.files:
        return [SetLayout(files=new.files, renamed=new.renamed)]
    return found if old.renamed == new.renamed else [*found, SetLayout(renamed=new.renamed)]
